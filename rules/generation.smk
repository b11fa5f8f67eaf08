generation = plan.generation


rule read_rocstories:
    """Draw the English generator's training stories, without any that it is checked or tested on."""
    input:
        stories=lambda wildcards: generation.rocstories.file,
        held_out=lambda wildcards: generation.rocstories.dataset.files(),
    output:
        "results/generators/data/{name}.jsonl",
    log:
        "logs/read_rocstories/{name}.log",
    wildcard_constraints:
        name=one_of([generation.rocstories.stage().folder] if generation.rocstories else []),
    conda:
        "../envs/ensue.yaml"
    params:
        spec=lambda wildcards: generation.rocstories.spec,
        contents=lambda wildcards: content_stamp([generation.rocstories.file]),
        code=fingerprint("read_rocstories"),
    script:
        undated("read_rocstories")


rule train_generator:
    """Fine-tune a pretrained model, or an earlier run, to write a story's ending."""
    input:
        unpack(lambda wildcards: generation.training_inputs(wildcards.run)),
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
        settings=generation.settings["generator"],
        exact_on_cpu=EXACT_ON_CPU,
        code=fingerprint("train_generator"),
    script:
        undated("train_generator")


rule write_endings:
    """Write an ending for each test story."""
    input:
        model="results/generators/{run}/model",
        test="results/datasets/{dataset}/test.jsonl",
        apart=lambda wildcards: generation.leak_checks.get((wildcards.run, wildcards.dataset), []),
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
        decoding=generation.settings["decoding"],
        exact_on_cpu=EXACT_ON_CPU,
        code=fingerprint("write_endings"),
    script:
        undated("write_endings")


rule measure_endings:
    """Score each system's and each baseline's ending of each test story."""
    input:
        lambda wildcards: generation.measured_files(wildcards.comparison),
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
        comparison=lambda wildcards: generation.comparisons[wildcards.comparison],
        code=fingerprint("measure_endings"),
    script:
        undated("measure_endings")


rule generation_table:
    """Sum the endings' scores."""
    input:
        lambda wildcards: generation.shown_files(wildcards.product),
    output:
        multiext(f"results/{plan.preset}/{{product}}", *TABLE_FILES),
    log:
        f"logs/show_endings/{plan.preset}/{{product}}.log",
    wildcard_constraints:
        product=one_of(generation.tables),
    conda:
        "../envs/ensue.yaml"
    params:
        layout=lambda wildcards: generation.layouts[wildcards.product],
        code=lambda wildcards: fingerprint("show_endings", generation.layouts[wildcards.product]["module"]),
    script:
        undated("show_endings")


use rule generation_table as generation_figure with:
    output:
        multiext(f"results/{plan.preset}/{{product}}", *FIGURE_FILES),
    wildcard_constraints:
        product=one_of(generation.figures),
