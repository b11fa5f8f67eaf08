rule score_table:
    """Measure a table's cells from saved predictions."""
    input:
        planned_inputs("score_table"),
    output:
        product_files(TABLE_FILES),
    log:
        f"logs/score_table/{plan.preset}/{{product}}.log",
    wildcard_constraints:
        product=planned("score_table", "product"),
    localrule: is_local("score_table")
    conda:
        "../envs/ensue.yaml"
    resources:
        **quick("score_table"),
    params:
        job=planned_job,
    script:
        "../workflow/scripts/score_table.py"


rule sample_table:
    """Show a few pairs."""
    input:
        planned_inputs("sample_table"),
    output:
        product_files(TABLE_FILES),
    log:
        f"logs/sample_table/{plan.preset}/{{product}}.log",
    wildcard_constraints:
        product=planned("sample_table", "product"),
    localrule: is_local("sample_table")
    conda:
        "../envs/ensue.yaml"
    resources:
        **quick("sample_table"),
    params:
        job=planned_job,
    script:
        "../workflow/scripts/sample_table.py"


rule score_figure:
    """Draw the cells of finished tables."""
    input:
        planned_inputs("score_figure"),
    output:
        product_files(FIGURE_FILES),
    log:
        f"logs/score_figure/{plan.preset}/{{product}}.log",
    wildcard_constraints:
        product=planned("score_figure", "product"),
    localrule: is_local("score_figure")
    conda:
        "../envs/ensue.yaml"
    resources:
        **quick("score_figure"),
    params:
        job=planned_job,
    script:
        "../workflow/scripts/score_figure.py"


rule other_preset:
    """Explain why a name under another preset's folder cannot be built."""
    input:
        refusal(f"The preset is {plan.preset}. Add --config preset={{preset}} to build this."),
    output:
        "results/{preset}/{name}",
    log:
        "logs/other_preset/{preset}/{name}.log",
    wildcard_constraints:
        preset=one_of(plan.other_presets),


rule copy_table:
    """Give the selected preset's table a shorter name."""
    input:
        planned_inputs("copy"),
    output:
        multiext("results/{name}", *TABLE_FILES),
    log:
        "logs/copy/{name}.log",
    wildcard_constraints:
        name=one_of(plan.copies(plan.tables)),
    localrule: is_local("copy_table")
    conda:
        "../envs/ensue.yaml"
    resources:
        **quick("copy_table"),
    params:
        folder=subpath(output[0], parent=True),
        # A table's job leaves this beside its outputs. A figure has none.
        record=lambda wildcards, input: f"{os.path.splitext(input[0])[0]}.provenance.json",
    shell:
        "cp -- {input:q} {params.folder:q} 2> {log:q}; "
        "if [ -f {params.record:q} ]; then cp -- {params.record:q} {params.folder:q} 2>> {log:q}; fi"


use rule copy_table as copy_figure with:
    output:
        multiext("results/{name}", *FIGURE_FILES),
    wildcard_constraints:
        name=one_of(plan.copies(plan.figures)),
    localrule: is_local("copy_figure")
    resources:
        **quick("copy_figure"),
