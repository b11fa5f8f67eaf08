rule score_table:
    """Measure a table's cells from saved predictions."""
    input:
        lambda wildcards: [
            file for cell in plan.score_tables[wildcards.table]["cells"] for file in cell["predictions"]
        ],
    output:
        multiext(f"results/{plan.preset}/{{table}}", *TABLE_FILES),
    log:
        f"logs/score_table/{plan.preset}/{{table}}.log",
    wildcard_constraints:
        table=one_of(plan.score_tables),
    conda:
        "../envs/ensue.yaml"
    params:
        layout=lambda wildcards: plan.score_tables[wildcards.table],
        code=fingerprint("score_table"),
    script:
        undated("score_table")


rule sample_table:
    """Show a few pairs."""
    input:
        lambda wildcards: [row["file"] for row in plan.sample_tables[wildcards.table]["rows"] if row["file"]],
    output:
        multiext(f"results/{plan.preset}/{{table}}", *TABLE_FILES),
    log:
        f"logs/sample_table/{plan.preset}/{{table}}.log",
    wildcard_constraints:
        table=one_of(plan.sample_tables),
    conda:
        "../envs/ensue.yaml"
    params:
        layout=lambda wildcards: plan.sample_tables[wildcards.table],
        code=fingerprint("sample_table"),
    script:
        undated("sample_table")


rule score_figure:
    """Draw the cells of finished tables."""
    input:
        lambda wildcards: [
            f"results/{plan.preset}/{table}.cells.csv"
            for table in plan.score_figures[wildcards.figure]["tables"].values()
        ],
    output:
        multiext(f"results/{plan.preset}/{{figure}}", *FIGURE_FILES),
    log:
        f"logs/score_figure/{plan.preset}/{{figure}}.log",
    wildcard_constraints:
        figure=one_of(plan.score_figures),
    conda:
        "../envs/ensue.yaml"
    params:
        spec=lambda wildcards: plan.score_figures[wildcards.figure],
        code=fingerprint("score_figure"),
    script:
        undated("score_figure")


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
        lambda wildcards: [f"results/{plan.copies(plan.tables)[wildcards.name]}{end}" for end in TABLE_FILES],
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
    input:
        lambda wildcards: [
            f"results/{plan.copies(plan.figures)[wildcards.name]}{end}" for end in FIGURE_FILES
        ],
    output:
        multiext("results/{name}", *FIGURE_FILES),
    wildcard_constraints:
        name=one_of(plan.copies(plan.figures)),
