"""The report, references and the bundle.

They run on the login node, since a submitted job is not told what else was asked for.
"""

from ensue.records.jobs import Job
from ensue.records.stages import Version, stage
from ensue.stages.reasons import GROUPS


@stage(
    version=Version(6, f"every cue counts under each table, plots can be saved, and {GROUPS}"),
    inputs=["files"],
    outputs=["results/<preset>/report.html", "results/<preset>/report.files/"],
    log="logs/report/<preset>.log",
    node="login",
)
def write_report(job: Job) -> None:
    """Show on one page what this call asks for, and whatever else has been built."""
    from ensue.reporting.report.page import write_report
    from ensue.studies.settings.call_options import CallOptions

    page, files = job.output_paths
    write_report(
        page, files, job.settings["layout"], job.access["gated"], CallOptions(**job.access["options"])
    )


@stage(version=Version(1), outputs=["results/{name}.bib"], node="login")
def cite(job: Job) -> None:
    """Write BibTeX for the data and the models behind a table."""
    from ensue.records.files import write_text

    write_text(job.output, "\n\n".join(job.settings["entries"]) + "\n")


@stage(
    version=Version(2, "it holds the files that scorers used, and no key or gated text"),
    inputs=["files"],
    outputs=["results/study.zip"],
    node="login",
)
def write_bundle(job: Job) -> None:
    """Pack your own tables with all that someone else needs to rebuild them."""
    from ensue.reporting.bundle import write_bundle

    write_bundle(job.output, job.settings["layout"], **job.access)
