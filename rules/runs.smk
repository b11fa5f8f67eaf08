rule train:
    """Fit one model to one training set with one seed."""
    input:
        planned_inputs("train"),
    output:
        directory("results/runs/{run}/model"),
    log:
        "logs/train/{run}.log",
    wildcard_constraints:
        run=one_of(catalogue.run_names(kept=True)),
    group:
        group_of_run
    conda:
        "../envs/ensue.yaml"
    threads: job_setting("threads", 1)
    resources:
        gpu=job_setting("gpu", 0),
        mem_mb=job_setting("mem_mb", 2000),
        runtime=job_setting("runtime", 20),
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
        run=one_of(catalogue.run_names(kept=False)),


rule predict:
    """Score a test set with a trained run."""
    input:
        planned_inputs("predict"),
    output:
        "results/runs/{run}/predictions/{dataset}.jsonl",
    log:
        "logs/predict/{run}/{dataset}.log",
    wildcard_constraints:
        run=one_of(catalogue.runs),
    # Before the next training, so that temporary models do not pile up.
    priority: 1
    group:
        group_of_run
    conda:
        "../envs/ensue.yaml"
    threads: job_setting("threads", 1)
    resources:
        gpu=job_setting("gpu", 0),
        mem_mb=job_setting("mem_mb", 2000),
        runtime=30,
    params:
        job=planned_job,
        submission=same_submission,
    script:
        "../workflow/scripts/predict.py"
