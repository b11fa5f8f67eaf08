include: "lookahead.smk"


rule fetch:
    """Download all data and models of the preset, or of the other targets given, and build nothing."""
    input:
        files_to_fetch,
    log:
        "logs/fetch.log",
    conda:
        "../envs/ensue.yaml"
    params:
        # A model that has left Hugging Face's cache since it was recorded comes back.
        models=models_to_fetch,
    script:
        "../workflow/scripts/check_models.py"


rule estimate:
    """Print how many jobs, downloads and gigabytes the preset needs, or the other targets given."""
    input:
        lambda wildcards: print_estimate(),
