rule download:
    """Get a pinned file from the mirror, or else from its address."""
    output:
        "resources/downloads/{file}",
    log:
        "logs/download/{file}.log",
    wildcard_constraints:
        file=planned("download", "file"),
    # First, so that a missing network is reported before any long job starts.
    priority: 10
    localrule: True
    conda:
        "../envs/ensue.yaml"
    resources:
        **LOCAL,
    params:
        job=planned_job,
        places=lambda wildcards: catalogue.sources.places(wildcards.file),
    script:
        "../workflow/scripts/download.py"


rule take_supplied:
    """Copy a gated file that the user brought. The original is never an output, so it is never deleted."""
    output:
        "resources/downloads/{file}",
    log:
        "logs/take_supplied/{file}.log",
    wildcard_constraints:
        file=planned("take_supplied", "file"),
    localrule: True
    conda:
        "../envs/ensue.yaml"
    resources:
        **LOCAL,
    params:
        job=planned_job,
        places=lambda wildcards: catalogue.sources.places(wildcards.file),
    script:
        "../workflow/scripts/take_supplied.py"


rule fetch_model:
    """Get a pretrained model, and record its revision and folder."""
    output:
        "resources/models/{record}.json",
    log:
        "logs/fetch_model/{record}.log",
    wildcard_constraints:
        record=planned("fetch_model", "record"),
    priority: 5
    localrule: True
    conda:
        "../envs/ensue.yaml"
    resources:
        **LOCAL,
    params:
        job=planned_job,
        places=catalogue.sources.places(),
    script:
        "../workflow/scripts/fetch_model.py"


rule fetch_stanza:
    """Get Stanza's sentence splitter for a language."""
    output:
        directory("resources/models/stanza/{language,[A-Za-z0-9_-]+}"),
    log:
        "logs/fetch_stanza/{language}.log",
    priority: 5
    localrule: True
    conda:
        "../envs/ensue.yaml"
    resources:
        **LOCAL,
    params:
        job=planned_job,
        places=catalogue.sources.places(),
    script:
        "../workflow/scripts/fetch_stanza.py"


rule find_dump:
    """Choose a dated Wikipedia dump. The choice stands until this file is deleted."""
    output:
        "resources/downloads/wikipedia/{record}.json",
    log:
        "logs/find_dump/{record}.log",
    wildcard_constraints:
        record=planned("find_dump", "record"),
    priority: 10
    localrule: True
    conda:
        "../envs/ensue.yaml"
    resources:
        **LOCAL,
    params:
        job=planned_job,
    script:
        "../workflow/scripts/find_dump.py"
