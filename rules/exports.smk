rule export_dataset:
    """Write a dataset for Hugging Face datasets and lm-evaluation-harness."""
    input:
        planned_inputs("export_dataset"),
    output:
        card="results/{preset}{name}/export/README.md",
        data=directory("results/{preset}{name}/export/data"),
        tasks=directory("results/{preset}{name}/export/lm_eval"),
    log:
        "logs/export_dataset/{preset}{name}.log",
    wildcard_constraints:
        preset=f"(?:{plan.preset}/)?",
        name=one_of([*catalogue.datasets, *catalogue.corpora.by_name]),
    localrule: is_local("export_dataset")
    conda:
        "../envs/ensue.yaml"
    resources:
        **quick("export_dataset"),
    params:
        job=planned_job,
    script:
        "../workflow/scripts/export_dataset.py"
