# The targets that look at what a call would do, and build no result.


rule fetch:
    """Download all data and models of the preset, or of the other targets given, and build nothing."""
    input:
        files_to_fetch,
    log:
        "logs/fetch.log",
    localrule: True
    conda:
        "../envs/ensue.yaml"
    resources:
        **LOCAL,
    params:
        step="restore_models",
        models=models_to_fetch,
    script:
        "../workflow/scripts/run_survey.py"


rule estimate:
    """Print how many jobs, downloads and gigabytes the preset needs, or the other targets given."""
    input:
        lambda wildcards: print_estimate(),


rule count_requests:
    """Read the test sets of prompted models, to count the requests and tokens that they will take."""
    input:
        prompted_data,
    output:
        temp(touch("logs/estimate/requests")),
    log:
        "logs/estimate/requests.log",
    localrule: True
    conda:
        "../envs/ensue.yaml"
    resources:
        **LOCAL,
    params:
        step="count_requests",
        prompted=prompted_jobs,
    script:
        "../workflow/scripts/run_survey.py"


rule check:
    """Try every model of the preset, or of the other targets given, and say how long they will take."""
    input:
        lambda wildcards: [trial.file for trial in planned_checks().trials.values()],
        lambda wildcards: planned_checks().data,
    log:
        "logs/check.log",
    localrule: True
    conda:
        "../envs/ensue.yaml"
    resources:
        **LOCAL,
    params:
        step="report_trials",
        checks=checks_to_report,
    script:
        "../workflow/scripts/run_survey.py"


rule try_download:
    """Get a pretrained model, or note why it cannot be had."""
    output:
        f"{TRIALS}/models/{{record}}.check",
    log:
        f"{TRIALS}/models/{{record}}.check.log",
    localrule: True
    conda:
        "../envs/ensue.yaml"
    resources:
        **LOCAL,
    params:
        step="try_download",
        download=download_to_try,
    script:
        "../workflow/scripts/run_survey.py"


rule try_model:
    """Load, train, save, reopen and use a model on a few items, where its jobs would run."""
    input:
        lambda wildcards: planned_trial(wildcards).data,
        lambda wildcards: list(map(outcome_file, planned_trial(wildcards).downloads)),
    output:
        f"{TRIALS}/{{result}}.check",
    log:
        f"{TRIALS}/{{result}}.check.log",
    wildcard_constraints:
        result="(?!models/).+",
    conda:
        "../envs/ensue.yaml"
    threads: lambda wildcards: threads_of(planned_trial(wildcards).heaviest)
    resources:
        **resource_functions(rule_and_job),
    params:
        step="try_model",
        trial=planned_trial,
    script:
        "../workflow/scripts/run_survey.py"
