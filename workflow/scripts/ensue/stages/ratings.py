"""Human ratings. Keys and sheets are no job's outputs, because Snakemake deletes outputs."""

from ensue.records.jobs import Job
from ensue.records.stages import TABLE, Version, stage
from ensue.stages.reasons import CODE_PAGE, INTERVALS, LATEX


@stage(version=Version(1), inputs=["files"], outputs=["results/{page}.md"])
def export_sheets(job: Job) -> None:
    """Add a key and a sheet for each rater to the ratings folder, and list them."""
    from ensue.ratings.export import export_sheets

    export_sheets(job.output, job.settings["evaluation"])


@stage(version=Version(2, CODE_PAGE), outputs=["results/ratings/answers.jsonl"])
def collect_answers(job: Job) -> None:
    """Check every sheet in the ratings folder, and match its answers to their key."""
    from ensue.ratings.returned import collect_answers

    collect_answers(job.output, job.settings["settings"], strict=False)


@stage(version=Version(5, f"{INTERVALS}, and {LATEX}"), inputs=["files"], outputs=TABLE)
def rating_table(job: Job) -> None:
    """Measure a table from the raters' answers and the texts frozen in their key."""
    from ensue.reporting.ratings.tables import write_rating_table

    write_rating_table(job.output, job.settings["layout"])
