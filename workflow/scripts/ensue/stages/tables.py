"""Tables and figures of scores, and their audits."""

from pathlib import Path

from ensue.records.jobs import Job
from ensue.records.stages import BY_CONTENT, FIGURE, FIGURE_FILES, TABLE, TABLE_FILES, Stage, Version, stage
from ensue.stages.reasons import GATED, GROUPS, INTERVALS, LATEX

_AUDIT_LOG = "logs/audit/<preset>/{product}.log"


@stage(version=Version(5, f"{INTERVALS}, and {LATEX}"), inputs=["files", "code"], outputs=TABLE)
def score_table(job: Job) -> None:
    """Measure a table's cells from saved predictions."""
    from ensue.reporting.score_tables import write_score_table

    write_score_table(job.output, job.settings["layout"])


@stage(
    version=Version(3, f"{GROUPS}, and {LATEX}"),
    inputs=["files", "code"],
    outputs=[
        *("results/<preset>/{product}-groups" + ending for ending in TABLE_FILES),
        *("results/<preset>/{product}-groups-significance" + ending for ending in TABLE_FILES),
    ],
)
def break_down(job: Job) -> None:
    """Score a table's runs in each category of their items, and test their differences there."""
    from ensue.reporting.breakdowns import write_breakdown

    scores, tests = (Path(f"{table}.csv") for table in job.tables)
    write_breakdown(scores, tests, job.settings["layout"])


@stage(version=Version(5, f"{GATED}, and {LATEX}"), inputs=["files"], outputs=TABLE)
def sample_table(job: Job) -> None:
    """Show a few pairs."""
    from ensue.reporting.pair_samples import write_pair_samples

    write_pair_samples(job.output, job.settings["layout"])


@stage(
    version=Version(4, f"plots say when a score is of one seed, and {INTERVALS}"),
    inputs=["files", "code"],
    outputs=FIGURE,
)
def score_figure(job: Job) -> None:
    """Draw the cells of finished tables."""
    from ensue.reporting.score_figures import write_score_figure

    write_score_figure(job.output, job.settings["spec"], job.paths("files"))


@stage(
    version=Version(6, f"no model under test encodes the candidates, all ties are shown, and {GROUPS}"),
    inputs=["files"],
    outputs=TABLE,
    log=_AUDIT_LOG,
    node="compute",
    resources={"mem_mb": 4000, "runtime": 120},
)
def audit_datasets(job: Job) -> None:
    """Look for cues, repeats, overlap and damaged text in datasets."""
    from ensue.reporting.dataset_audits import write_dataset_audits

    write_dataset_audits(job.output, job.settings["layout"])


@stage(
    version=Version(6, f"every cue that the audit finds counts, and {GROUPS}"),
    inputs=["files", "code"],
    outputs=[
        *("results/<preset>/{product}-cues" + ending for ending in TABLE_FILES),
        *("results/<preset>/{product}-significance" + ending for ending in TABLE_FILES),
    ],
    log=_AUDIT_LOG,
    node="compute",
    resources={"mem_mb": 4000, "runtime": 60},
)
def audit_runs(job: Job) -> None:
    """Score a table's runs with and without each cue, and test their differences."""
    from ensue.reporting.run_audits import write_run_audits

    cues, significance = (Path(f"{table}.csv") for table in job.tables)
    write_run_audits(cues, significance, job.settings["layout"])


@stage(
    version=Version(5, f"{INTERVALS}, and {LATEX}"), inputs=["files", "code"], outputs=TABLE, log=_AUDIT_LOG
)
def compare_runs(job: Job) -> None:
    """Test the differences between the runs that `audit.compare` names."""
    from ensue.reporting.run_audits import write_comparisons

    write_comparisons(job.output, job.settings["layout"])


# Gives a result a shorter name. It has no function, as its rules call `cp`, which starts faster than Python.
copy = Stage(
    name="copy",
    function=None,
    version=BY_CONTENT,
    inputs=["files"],
    outputs=lambda plan: {
        "copy_table": ["results/{name}" + ending for ending in TABLE_FILES],
        "copy_figure": ["results/{name}" + ending for ending in FIGURE_FILES],
        "copy_report": ["results/report.html"],
    },
)
