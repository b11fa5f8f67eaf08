# Keys and sheets are deliberately no rule's input or output: Snakemake deletes outputs, and trusts dates.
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
        lambda wildcards: plan.ratings.sheet_inputs(wildcards.page),
    output:
        "results/{page}.md",
    log:
        "logs/export_sheets/{page}.log",
    wildcard_constraints:
        page=one_of(plan.ratings.evaluations),
    conda:
        "../envs/ensue.yaml"
    params:
        evaluation=lambda wildcards: plan.ratings.evaluations[wildcards.page],
        lost=lambda wildcards: plan.ratings.lost_files(wildcards.page),
        code=fingerprint("export_sheets"),
    script:
        undated("export_sheets")


rule collect_answers:
    """Check every sheet in the ratings folder, and match its answers to their key."""
    output:
        ANSWERS,
    log:
        "logs/collect_answers.log",
    conda:
        "../envs/ensue.yaml"
    params:
        settings=lambda wildcards: plan.ratings.reading(),
        code=fingerprint("collect_answers"),
    script:
        undated("collect_answers")


rule rating_table:
    """Measure a table from the raters' answers and the texts frozen in their key."""
    input:
        lambda wildcards: plan.ratings.table_inputs(wildcards.product),
    output:
        multiext(f"results/{plan.preset}/{{product}}", *TABLE_FILES),
    log:
        f"logs/rating_table/{plan.preset}/{{product}}.log",
    wildcard_constraints:
        product=one_of(plan.ratings.tables),
    conda:
        "../envs/ensue.yaml"
    params:
        layout=lambda wildcards: plan.ratings.layout(wildcards.product),
        code=fingerprint("rating_table"),
    script:
        undated("rating_table")
