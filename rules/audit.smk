rule audit_datasets:
    """Look for cues, repeats, overlap and damaged text in datasets."""
    input:
        planned_inputs("audit_datasets"),
    output:
        product_files(TABLE_FILES),
    log:
        f"logs/audit/{plan.preset}/{{product}}.log",
    wildcard_constraints:
        product=planned("audit_datasets", "product"),
    conda:
        "../envs/ensue.yaml"
    resources:
        **submitted("audit_datasets"),
    params:
        job=planned_job,
    script:
        "../workflow/scripts/audit_datasets.py"


rule audit_runs:
    """Score a table's runs with and without each cue, and test their differences."""
    input:
        planned_inputs("audit_runs"),
    output:
        multiext(f"results/{plan.preset}/{{product}}-cues", *TABLE_FILES),
        multiext(f"results/{plan.preset}/{{product}}-significance", *TABLE_FILES),
    log:
        f"logs/audit/{plan.preset}/{{product}}.log",
    wildcard_constraints:
        product=planned("audit_runs", "product"),
    conda:
        "../envs/ensue.yaml"
    resources:
        **submitted("audit_runs"),
    params:
        job=planned_job,
    script:
        "../workflow/scripts/audit_runs.py"


rule compare_runs:
    """Test the differences between the runs that `audit.compare` names."""
    input:
        planned_inputs("compare_runs"),
    output:
        product_files(TABLE_FILES),
    log:
        f"logs/audit/{plan.preset}/{{product}}.log",
    wildcard_constraints:
        product=planned("compare_runs", "product"),
    localrule: is_local("compare_runs")
    conda:
        "../envs/ensue.yaml"
    resources:
        **quick("compare_runs"),
    params:
        job=planned_job,
    script:
        "../workflow/scripts/compare_runs.py"


rule keep_neutral:
    """Keep the items on which a stack of cues is at chance."""
    input:
        planned_inputs("keep_neutral"),
    output:
        "results/datasets/{dataset}/{split}.jsonl",
        "results/datasets/{dataset}/{split}.kept.md",
    log:
        "logs/keep_neutral/{dataset}/{split}.log",
    wildcard_constraints:
        dataset=planned("keep_neutral", "dataset"),
    conda:
        "../envs/ensue.yaml"
    threads: planned_threads("keep_neutral")
    resources:
        **submitted("keep_neutral"),
    params:
        job=planned_job,
    script:
        "../workflow/scripts/keep_neutral.py"
