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
        # A model that has left Hugging Face's cache since it was recorded comes back.
        models=lambda wildcards, input: [
            file for file in input if planned_jobs().making(file).script == "fetch_model"
        ],
    script:
        "../workflow/scripts/check_models.py"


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
        prompted=prompted_jobs,
    script:
        "../workflow/scripts/count_requests.py"
