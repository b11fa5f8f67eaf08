rule audit_datasets:
    """Look for cues, repeats, overlap and damaged text in datasets."""
    input:
        lambda wildcards: plan.audit.dataset_inputs(wildcards.product),
    output:
        multiext(f"results/{plan.preset}/{{product}}", *TABLE_FILES),
    log:
        f"logs/audit/{plan.preset}/{{product}}.log",
    wildcard_constraints:
        product=one_of(plan.audit.of_datasets),
    conda:
        "../envs/ensue.yaml"
    resources:
        mem_mb=4000,
        runtime=120,
    params:
        layout=lambda wildcards: plan.audit.of_datasets[wildcards.product],
        code=fingerprint("audit_datasets"),
    script:
        undated("audit_datasets")


rule audit_runs:
    """Score a table's runs with and without each cue, and test their differences."""
    input:
        lambda wildcards: plan.audit.run_inputs(wildcards.table),
    output:
        multiext(f"results/{plan.preset}/{{table}}-cues", *TABLE_FILES),
        multiext(f"results/{plan.preset}/{{table}}-significance", *TABLE_FILES),
    log:
        f"logs/audit/{plan.preset}/{{table}}.log",
    wildcard_constraints:
        table=one_of(plan.audit.of_runs),
    conda:
        "../envs/ensue.yaml"
    resources:
        mem_mb=4000,
        runtime=60,
    params:
        layout=lambda wildcards: plan.audit.of_runs[wildcards.table],
        code=fingerprint("audit_runs"),
    script:
        undated("audit_runs")


rule compare_runs:
    """Test the differences between the runs that `audit.compare` names."""
    input:
        lambda wildcards: plan.audit.comparison_inputs(wildcards.product),
    output:
        multiext(f"results/{plan.preset}/{{product}}", *TABLE_FILES),
    log:
        f"logs/audit/{plan.preset}/{{product}}.log",
    wildcard_constraints:
        product=one_of(plan.audit.comparisons),
    conda:
        "../envs/ensue.yaml"
    params:
        layout=lambda wildcards: plan.audit.comparisons[wildcards.product],
        contents=lambda wildcards: content_stamp(plan.audit.comparison_inputs(wildcards.product)),
        code=fingerprint("compare_runs"),
    script:
        undated("compare_runs")
