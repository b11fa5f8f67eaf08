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


rule check_apart:
    """Refuse a test set that shares stories with a training set."""
    input:
        unpack(lambda wildcards: catalogue.leak_inputs(wildcards.train, wildcards.dataset)),
    output:
        "results/datasets/{dataset}/apart/{train}.json",
    log:
        "logs/check_apart/{dataset}/{train}.log",
    # Before any training.
    priority: 8
    conda:
        "../envs/ensue.yaml"
    params:
        code=fingerprint("check_apart"),
    script:
        undated("check_apart")


include: "scheduling.smk"
