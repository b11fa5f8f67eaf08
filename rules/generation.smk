generation = plan.generation


rule read_rocstories:
    """Draw the English generator's training stories, without any that it is checked or tested on."""
    input:
        planned_inputs("read_rocstories"),
    output:
        "results/generators/data/{name}.jsonl",
    log:
        "logs/read_rocstories/{name}.log",
    wildcard_constraints:
        name=one_of([generation.rocstories.stage().folder] if generation.rocstories else []),
    conda:
        "../envs/ensue.yaml"
    params:
        job=planned_job,
    script:
        "../workflow/scripts/read_rocstories.py"


rule train_generator:
    """Fine-tune a pretrained model, or an earlier run, to write a story's ending."""
    input:
        planned_inputs("train_generator"),
    output:
        directory("results/generators/{run}/model"),
    log:
        "logs/train_generator/{run}.log",
    wildcard_constraints:
        run=one_of(generation.runs),
    conda:
        "../envs/ensue.yaml"
    threads: catalogue.preset.get("encoding_threads", 8)
    resources:
        gpu=generation.settings.job("train")["gpu"],
        nodes=1,
        mem_mb=generation.settings.job("train")["mem_mb"],
        runtime=generation.settings.job("train")["runtime"],
    params:
        job=planned_job,
    script:
        "../workflow/scripts/train_generator.py"


rule write_endings:
    """Write an ending for each test story."""
    input:
        planned_inputs("write_endings"),
    output:
        f"results/generators/{{run}}/endings-{generation.settings.digest('decoding')}/{{dataset}}.jsonl",
    log:
        "logs/write_endings/{run}/{dataset}.log",
    wildcard_constraints:
        run=one_of(generation.runs),
    conda:
        "../envs/ensue.yaml"
    threads: catalogue.preset.get("encoding_threads", 8)
    resources:
        gpu=generation.settings.job("write")["gpu"],
        mem_mb=generation.settings.job("write")["mem_mb"],
        runtime=generation.settings.job("write")["runtime"],
    params:
        job=planned_job,
    script:
        "../workflow/scripts/write_endings.py"


rule measure_endings:
    """Score each system's and each baseline's ending of each test story."""
    input:
        planned_inputs("measure_endings"),
    output:
        scores=f"results/generators/scores/{plan.preset}/{{comparison}}.jsonl",
        metrics=f"results/generators/scores/{plan.preset}/{{comparison}}.json",
    log:
        f"logs/measure_endings/{plan.preset}/{{comparison}}.log",
    wildcard_constraints:
        comparison=one_of(generation.comparisons),
    conda:
        "../envs/ensue.yaml"
    threads: catalogue.preset.get("encoding_threads", 8)
    resources:
        mem_mb=6000,
        runtime=60,
    params:
        job=planned_job,
    script:
        "../workflow/scripts/measure_endings.py"


rule generation_table:
    """Sum the endings' scores."""
    input:
        planned_inputs("show_endings"),
    output:
        multiext(f"results/{plan.preset}/{{product}}", *TABLE_FILES),
    log:
        f"logs/show_endings/{plan.preset}/{{product}}.log",
    wildcard_constraints:
        product=one_of(generation.tables),
    conda:
        "../envs/ensue.yaml"
    params:
        job=planned_job,
    script:
        "../workflow/scripts/show_endings.py"


use rule generation_table as generation_figure with:
    output:
        multiext(f"results/{plan.preset}/{{product}}", *FIGURE_FILES),
    wildcard_constraints:
        product=one_of(generation.figures),
