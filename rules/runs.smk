rule train:
    """Fit one model to one training set with one seed."""
    input:
        unpack(lambda wildcards: run_of(wildcards).training_inputs()),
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
        settings=lambda wildcards: dict(run_of(wildcards).model.settings),
        seed=lambda wildcards: run_of(wildcards).seed,
        submission=same_submission,
        code=lambda wildcards: fingerprint("train", run_of(wildcards).model.module),
    script:
        undated("train")


use rule train as train_temporary with:
    # A fine-tuned model takes a gigabyte, and most are needed for just one test set.
    output:
        temp(directory("results/runs/{run}/model")),
    wildcard_constraints:
        run=one_of(catalogue.run_names(kept=False)),


rule predict:
    """Score a test set with a trained run."""
    input:
        unpack(lambda wildcards: run_of(wildcards).prediction_inputs(catalogue.folders[wildcards.dataset])),
        model="results/runs/{run}/model",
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
        submission=same_submission,
        code=lambda wildcards: fingerprint("train", "predict", run_of(wildcards).model.module),
    script:
        undated("predict")
