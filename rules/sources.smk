rule download:
    """Get a pinned file from the mirror, or else from its address."""
    output:
        "resources/downloads/{file}",
    log:
        "logs/download/{file}.log",
    wildcard_constraints:
        file=planned("download", "file"),
    priority: declared("download").priority
    localrule: True
    conda:
        "../envs/ensue.yaml"
    resources:
        **LOCAL,
    params:
        job=planned_job,
    script:
        "../workflow/scripts/run_stage.py"
