from ensue.studies.exports import export_inputs, export_layout


rule export_dataset:
    """Write a dataset for Hugging Face datasets and lm-evaluation-harness."""
    input:
        lambda wildcards: export_inputs(wildcards.name, catalogue),
    output:
        card="results/{preset}{name}/export/README.md",
        data=directory("results/{preset}{name}/export/data"),
        tasks=directory("results/{preset}{name}/export/lm_eval"),
    log:
        "logs/export_dataset/{preset}{name}.log",
    wildcard_constraints:
        preset=f"(?:{plan.preset}/)?",
        name=one_of([*catalogue.datasets, *catalogue.corpora.by_name]),
    conda:
        "../envs/ensue.yaml"
    params:
        layout=lambda wildcards: export_layout(wildcards.name, catalogue),
        code=fingerprint("export_dataset"),
    script:
        undated("export_dataset")
