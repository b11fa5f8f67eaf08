rule describe_table:
    """Count what a table says about the stories."""
    input:
        planned_inputs("describe"),
    output:
        product_files(TABLE_FILES),
    log:
        f"logs/describe/{plan.preset}/{{product}}.log",
    wildcard_constraints:
        product=planned("describe", "product", is_table),
    localrule: is_local("describe_table")
    conda:
        "../envs/ensue.yaml"
    resources:
        **quick("describe_table"),
    params:
        job=planned_job,
    script:
        "../workflow/scripts/describe.py"


use rule describe_table as describe_figure with:
    output:
        product_files(FIGURE_FILES),
    wildcard_constraints:
        product=planned("describe", "product", is_figure),
    localrule: is_local("describe_figure")
    resources:
        **quick("describe_figure"),
