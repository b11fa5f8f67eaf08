include: "tagging.smk"


rule describe_table:
    """Count what a table says about the stories."""
    input:
        planned_inputs("describe"),
    output:
        multiext(f"results/{plan.preset}/{{product}}", *TABLE_FILES),
    log:
        f"logs/describe/{plan.preset}/{{product}}.log",
    wildcard_constraints:
        product=one_of(plan.description.tables),
    conda:
        "../envs/ensue.yaml"
    params:
        job=planned_job,
    script:
        "../workflow/scripts/describe.py"


use rule describe_table as describe_figure with:
    output:
        multiext(f"results/{plan.preset}/{{product}}", *FIGURE_FILES),
    wildcard_constraints:
        product=one_of(plan.description.figures),
