# Keys and sheets are deliberately no rule's input or output: Snakemake deletes outputs.
from ensue.studies.ratings import ANSWERS


rule sheets:
    """Export the sheets of the story paper's human evaluations."""
    input:
        plan.ratings.paper_sheets(),
    message:
        plan.ratings.paper_sheets_message().replace("{", "{{").replace("}", "}}")


rule export_sheets:
    """Add a key and a sheet for each rater to the ratings folder, and list them."""
    input:
        planned_inputs("export_sheets"),
    output:
        "results/{page}.md",
    log:
        "logs/export_sheets/{page}.log",
    wildcard_constraints:
        page=planned("export_sheets", "page"),
    localrule: is_local("export_sheets")
    conda:
        "../envs/ensue.yaml"
    resources:
        **quick("export_sheets"),
    params:
        job=planned_job,
    script:
        "../workflow/scripts/export_sheets.py"


rule collect_answers:
    """Check every sheet in the ratings folder, and match its answers to their key."""
    output:
        ANSWERS,
    log:
        "logs/collect_answers.log",
    localrule: is_local("collect_answers")
    conda:
        "../envs/ensue.yaml"
    resources:
        **quick("collect_answers"),
    params:
        job=planned_job,
    script:
        "../workflow/scripts/collect_answers.py"


rule rating_table:
    """Measure a table from the raters' answers and the texts frozen in their key."""
    input:
        planned_inputs("rating_table"),
    output:
        product_files(TABLE_FILES),
    log:
        f"logs/rating_table/{plan.preset}/{{product}}.log",
    wildcard_constraints:
        product=one_of(plan.ratings.tables),
    localrule: is_local("rating_table")
    conda:
        "../envs/ensue.yaml"
    resources:
        **quick("rating_table"),
    params:
        job=planned_job,
    script:
        "../workflow/scripts/rating_table.py"
