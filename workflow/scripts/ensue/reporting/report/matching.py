"""Which planned runs are really those behind a table on disk.

The table may have been built with other settings, or from data that has changed since.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from ensue.audit.runs import predictions_in
from ensue.metrics.classification import estimate
from ensue.records.cells import Cell
from ensue.records.files import read_json_lines
from ensue.records.items import read_items
from ensue.records.layouts import AuditedDataset, AuditedRun, RunAudit


def on_disk(dataset: AuditedDataset) -> AuditedDataset:
    files = {split: file for split, file in dataset["files"].items() if Path(file).is_file()}
    return {**dataset, "files": files}


def matched_runs(layout: RunAudit, cells: Sequence[Cell]) -> tuple[RunAudit, int]:
    """Return `layout` with just those runs, and the number of measured cells that none stands behind."""
    metric, answers = layout["metric"], cache(_answers)
    measured = {
        (cell.row, cell.column, cell.metric != metric): cell
        for cell in cells
        if cell.value is not None and cell.metric.removeprefix("baseline_") == metric
    }

    def is_behind(run: AuditedRun, cell: Cell | None) -> bool:
        if cell is None or not run["predictions"] or run["labels"]["setup"] != cell.setup:
            return False
        tests = [run["test"], layout["datasets"][run["dataset"]]["files"]["test"]]
        if not all(Path(file).is_file() for file in (*tests, *run["predictions"])):
            return False
        sheets = [*map(answers, tests), *map(_answered, run["predictions"])]
        if any(sheet != sheets[0] for sheet in sheets):
            return False
        return abs(estimate(predictions_in(run["predictions"]), metric)["value"] - (cell.value or 0)) < 1e-3

    runs = [
        r for r in layout["runs"] if is_behind(r, measured.get((r["row"], r["column"], r["is_baseline"])))
    ]
    tested = {run["dataset"] for run in runs}
    datasets = {folder: on_disk(each) for folder, each in layout["datasets"].items() if folder in tested}
    return {**layout, "runs": runs, "datasets": datasets}, len(measured) - len(runs)


def _answers(file: str) -> list[tuple[str, str, int]]:
    items = read_items(Path(file))
    return [(item.id, *pair) for item in items for pair in zip(item.candidates, item.labels, strict=True)]


def _answered(file: str) -> list[tuple[str, str, int]]:
    return [(line["item"], line["candidate"], line["label"]) for line in read_json_lines(Path(file))]
