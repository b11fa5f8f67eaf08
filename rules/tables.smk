rule score_table:
    """Measure a table's cells from saved predictions."""
    input:
        planned_inputs("score_table"),
    output:
        multiext(f"results/{plan.preset}/{{product}}", *TABLE_FILES),
    log:
        f"logs/score_table/{plan.preset}/{{product}}.log",
    wildcard_constraints:
        product=one_of(plan.score_tables),
    conda:
        "../envs/ensue.yaml"
    params:
        job=planned_job,
    script:
        "../workflow/scripts/score_table.py"


rule sample_table:
    """Show a few pairs."""
    input:
        planned_inputs("sample_table"),
    output:
        multiext(f"results/{plan.preset}/{{product}}", *TABLE_FILES),
    log:
        f"logs/sample_table/{plan.preset}/{{product}}.log",
    wildcard_constraints:
        product=one_of(plan.sample_tables),
    conda:
        "../envs/ensue.yaml"
    params:
        job=planned_job,
    script:
        "../workflow/scripts/sample_table.py"


rule score_figure:
    """Draw the cells of finished tables."""
    input:
        planned_inputs("score_figure"),
    output:
        multiext(f"results/{plan.preset}/{{product}}", *FIGURE_FILES),
    log:
        f"logs/score_figure/{plan.preset}/{{product}}.log",
    wildcard_constraints:
        product=one_of(plan.score_figures),
    conda:
        "../envs/ensue.yaml"
    params:
        job=planned_job,
    script:
        "../workflow/scripts/score_figure.py"


rule other_preset:
    """Explain why a name under another preset's folder cannot be built."""
    input:
        refuse_other_preset,
    output:
        "results/{preset}/{name}",
    log:
        "logs/other_preset/{preset}/{name}.log",
    wildcard_constraints:
        preset=one_of(set(PRESETS) - {plan.preset}),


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
    conda:
        "../envs/ensue.yaml"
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
