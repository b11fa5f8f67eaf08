rule read_rocstories:
    """Draw the English generator's training stories, without any that it is checked or tested on."""
    input:
        planned_inputs("read_rocstories"),
    output:
        "results/generators/data/{name}.jsonl",
    log:
        "logs/read_rocstories/{name}.log",
    wildcard_constraints:
        name=planned("read_rocstories", "name"),
    localrule: is_local("read_rocstories")
    conda:
        "../envs/ensue.yaml"
    resources:
        **quick("read_rocstories"),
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
        run=planned("train_generator", "run"),
    conda:
        "../envs/ensue.yaml"
    threads: planned_threads("train_generator")
    resources:
        **submitted("train_generator"),
    params:
        job=planned_job,
    script:
        "../workflow/scripts/train_generator.py"


rule write_endings:
    """Write an ending for each test story."""
    input:
        planned_inputs("write_endings"),
    output:
        f"results/generators/{{run}}/endings-{plan.generation.settings.digest('decoding')}/{{dataset}}.jsonl",
    log:
        "logs/write_endings/{run}/{dataset}.log",
    wildcard_constraints:
        run=planned("write_endings", "run"),
    conda:
        "../envs/ensue.yaml"
    threads: planned_threads("write_endings")
    resources:
        **submitted("write_endings"),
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
        comparison=planned("measure_endings", "comparison"),
    conda:
        "../envs/ensue.yaml"
    threads: planned_threads("measure_endings")
    resources:
        **submitted("measure_endings"),
    params:
        job=planned_job,
    script:
        "../workflow/scripts/measure_endings.py"


rule generation_table:
    """Sum the endings' scores."""
    input:
        planned_inputs("show_endings"),
    output:
        product_files(TABLE_FILES),
    log:
        f"logs/show_endings/{plan.preset}/{{product}}.log",
    wildcard_constraints:
        product=planned("show_endings", "product", is_table),
    localrule: is_local("generation_table")
    conda:
        "../envs/ensue.yaml"
    resources:
        **quick("generation_table"),
    params:
        job=planned_job,
    script:
        "../workflow/scripts/show_endings.py"


use rule generation_table as generation_figure with:
    output:
        product_files(FIGURE_FILES),
    wildcard_constraints:
        product=planned("show_endings", "product", is_figure),
    localrule: is_local("generation_figure")
    resources:
        **quick("generation_figure"),
