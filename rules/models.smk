rule encode:
    """Run a frozen encoder over a dataset once, for every run that uses it."""
    input:
        planned_inputs("encode"),
    output:
        "results/features/{encoder}/{dataset}/{part}.npz",
    log:
        "logs/encode/{encoder}/{dataset}/{part}.log",
    wildcard_constraints:
        encoder=planned("encode", "encoder"),
        dataset="[^/]+",
        part="fit|test",
    conda:
        "../envs/ensue.yaml"
    threads: planned_threads("encode")
    resources:
        **planned_resources("encode", "encode"),
    params:
        job=planned_job,
    script:
        "../workflow/scripts/run_stage.py"


rule train:
    """Fit one model to one training set with one seed."""
    input:
        planned_inputs("train"),
    output:
        directory("results/runs/{run}/model"),
    log:
        "logs/train/{run}.log",
    wildcard_constraints:
        run=planned_runs("train", lambda job: not job.is_temporary),
    group:
        group_of_run
    conda:
        "../envs/ensue.yaml"
    threads: planned_threads("train")
    resources:
        **planned_resources("train", "train"),
    params:
        job=planned_job,
    script:
        "../workflow/scripts/run_stage.py"


use rule train as train_temporary with:
    # A fine-tuned model takes a gigabyte, and most are needed for just one test set.
    output:
        temp(directory("results/runs/{run}/model")),
    wildcard_constraints:
        run=planned_runs("train", lambda job: job.is_temporary),
    resources:
        **planned_resources("train_temporary", "train"),


rule predict:
    """Score a test set with a trained run."""
    input:
        planned_inputs("predict"),
    output:
        "results/runs/{run}/predictions/{dataset}.jsonl",
    log:
        "logs/predict/{run}/{dataset}.log",
    wildcard_constraints:
        run=planned_runs("predict", lambda job: not uses_network(job)),
        dataset="[^/]+",
    priority: declared("predict").priority
    group:
        group_of_run
    conda:
        "../envs/ensue.yaml"
    threads: planned_threads("predict")
    resources:
        **planned_resources("predict", "predict"),
    params:
        job=planned_job,
    script:
        "../workflow/scripts/run_stage.py"


use rule predict as predict_by_server with:
    # Compute nodes may have no network.
    wildcard_constraints:
        run=planned_runs("predict", uses_network),
        dataset="[^/]+",
    group:
        None
    localrule: True
    resources:
        **LOCAL,
