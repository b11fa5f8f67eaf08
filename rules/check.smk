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
        checks=checks_to_report,
    script:
        "../workflow/scripts/check.py"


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
        job=lambda wildcards: planned_jobs().making(f"resources/models/{wildcards.record}"),
        places=catalogue.sources.places(),
    script:
        "../workflow/scripts/try_download.py"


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
        **resources_of(rule_and_job),
    params:
        trial=planned_trial,
    script:
        "../workflow/scripts/try_model.py"
