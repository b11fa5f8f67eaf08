rule train:
    """Fit one model to one training set with one seed."""
    input:
        planned_inputs("train"),
    output:
        directory("results/runs/{run}/model"),
    log:
        "logs/train/{run}.log",
    wildcard_constraints:
        run=planned("train", "run", lambda job: not job.is_temporary),
    group:
        group_of_run
    conda:
        "../envs/ensue.yaml"
    threads: planned_threads("train")
    resources:
        **submitted("train"),
    params:
        job=planned_job,
        submission=same_submission,
    script:
        "../workflow/scripts/train.py"


use rule train as train_temporary with:
    # A fine-tuned model takes a gigabyte, and most are needed for just one test set.
    output:
        temp(directory("results/runs/{run}/model")),
    wildcard_constraints:
        run=planned("train", "run", lambda job: job.is_temporary),
    resources:
        **submitted("train_temporary", "train"),


rule predict:
    """Score a test set with a trained run."""
    input:
        planned_inputs("predict"),
    output:
        "results/runs/{run}/predictions/{dataset}.jsonl",
    log:
        "logs/predict/{run}/{dataset}.log",
    wildcard_constraints:
        run=planned("predict", "run", lambda job: not uses_network(job)),
    # Before the next training, so that temporary models do not pile up.
    priority: 1
    group:
        group_of_run
    conda:
        "../envs/ensue.yaml"
    threads: planned_threads("predict")
    resources:
        **submitted("predict"),
    params:
        job=planned_job,
        submission=same_submission,
    script:
        "../workflow/scripts/predict.py"


use rule predict as predict_by_server with:
    # Compute nodes may have no network.
    wildcard_constraints:
        run=planned("predict", "run", uses_network),
    group:
        None
    localrule: True
    resources:
        **LOCAL,


rule choose:
    """Take the predictions of the settings that score best on dev."""
    input:
        planned_inputs("choose"),
    output:
        predictions="results/runs/{run}/{dataset}.jsonl",
        choice="results/runs/{run}/{dataset}.choice.json",
    log:
        "logs/choose/{run}/{dataset}.log",
    wildcard_constraints:
        run=planned("choose", "run"),
    localrule: is_local("choose")
    conda:
        "../envs/ensue.yaml"
    resources:
        **quick("choose"),
    params:
        job=planned_job,
    script:
        "../workflow/scripts/choose.py"
