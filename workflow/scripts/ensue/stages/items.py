"""The audit of each item, the workbook in which writers mend them, and datasets without the flagged ones."""

from ensue.records.jobs import Job
from ensue.records.stages import Version, stage
from ensue.stages.reasons import GROUPS


@stage(
    version=Version(2, GROUPS),
    inputs=["files", "tables", "predictions"],
    outputs=[
        "results/{name}/items.csv",
        "results/{name}/writers.csv",
        "results/{name}/items.md",
        "results/audits/items/{name}.jsonl",
        "results/audits/items/{name}.json",
    ],
    node="compute",
    resources={"mem_mb": 4000, "runtime": 120},
)
def audit_items(job: Job) -> None:
    """Say what is wrong with each item of a dataset, and what has improved since its last audit."""
    from ensue.reporting.items.files import write_item_audit

    write_item_audit(job.output_paths, job.settings["layout"])


@stage(version=Version(1), inputs=["items"], outputs=["results/{name}/items.xlsx"])
def item_workbook(job: Job) -> None:
    """Write a dataset's stories for their writers to mend, with each flag beside its story."""
    from ensue.reporting.items.workbook import write_workbook

    write_workbook(job.output, job.path("items"))


@stage(
    version=Version(2, GROUPS),
    inputs=["splits"],
    outputs=["results/datasets/{dataset}/{split}.jsonl", "results/datasets/{dataset}/{split}.kept.md"],
    node="compute",
    resources={"mem_mb": 4000, "runtime": 30},
)
def keep_items(job: Job) -> None:
    """Drop the duplicates of a split, or its items with equal endings or damaged text."""
    from ensue.audit.items.filters import keep_items

    items, card = job.output_paths
    keep_items(job.paths("splits"), job.wildcards["split"], job.settings["filters"], items, card)
