rule score_table:
    """Measure a table's cells from saved predictions."""
    input:
        planned_inputs("score_table"),
    output:
        multiext(f"results/{plan.preset}/{{product}}", *TABLE_FILES),
    log:
        f"logs/score_table/{plan.preset}/{{product}}.log",
    wildcard_constraints:
        product=planned("score_table", "product"),
    localrule: is_local("score_table", "score_table")
    conda:
        "../envs/ensue.yaml"
    resources:
        **planned_resources("score_table", "score_table"),
    params:
        job=planned_job,
    script:
        "../workflow/scripts/run_stage.py"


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
    localrule: is_local("copy_table", "copy")
    conda:
        "../envs/ensue.yaml"
    resources:
        **planned_resources("copy_table", "copy"),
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
    localrule: is_local("copy_figure", "copy")
    resources:
        **planned_resources("copy_figure", "copy"),
