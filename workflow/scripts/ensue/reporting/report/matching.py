"""Which planned runs are really those behind a table on disk.

The table may have been built with other settings, or from data that has changed since.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from ensue.metrics.classification import METRICS, measures, tally
from ensue.records.cells import Cell
from ensue.records.files import read_json_lines
from ensue.records.items import read_items
from ensue.records.predictions import read_predictions

Layout = Mapping[str, Any]


def on_disk(dataset: Layout) -> dict[str, Any]:
    return {
        **dataset,
        "files": {split: file for split, file in dataset["files"].items() if Path(file).is_file()},
    }


def matched_runs(layout: Layout, cells: Sequence[Cell]) -> tuple[dict[str, Any], int]:
    """Return `layout` with just those runs, and the number of measured cells that none stands behind."""
    metric, answers = layout["metric"], cache(_answers)
    measured = {
        (cell.row, cell.column, cell.metric != metric): cell
        for cell in cells
        if cell.value is not None and cell.metric.removeprefix("baseline_") == metric
    }

    def is_behind(run: Layout, cell: Cell | None) -> bool:
        if cell is None or not run["predictions"] or run["labels"]["setup"] != cell.setup:
            return False
        tests = [run["test"], layout["datasets"][run["dataset"]]["files"]["test"]]
        if not all(Path(file).is_file() for file in (*tests, *run["predictions"])):
            return False
        sheets = [*map(answers, tests), *map(_answered, run["predictions"])]
        return (
            all(sheet == sheets[0] for sheet in sheets)
            and abs(_score(run, metric) - (cell.value or 0)) < 1e-3
        )

    runs = [
        r for r in layout["runs"] if is_behind(r, measured.get((r["row"], r["column"], r["is_baseline"])))
    ]
    tested = {run["dataset"] for run in runs}
    datasets = {
        folder: on_disk(dataset) for folder, dataset in layout["datasets"].items() if folder in tested
    }
    return {**layout, "runs": runs, "datasets": datasets}, len(measured) - len(runs)


def _answers(file: str) -> list[tuple[str, str, int]]:
    items = read_items(Path(file))
    return [(item.id, *pair) for item in items for pair in zip(item.candidates, item.labels, strict=True)]


def _answered(file: str) -> list[tuple[str, str, int]]:
    return [(line["item"], line["candidate"], line["label"]) for line in read_json_lines(Path(file))]


def _score(run: Layout, metric: str) -> float:
    confusions = tally([read_predictions(Path(file)) for file in run["predictions"]]).sum(0)
    return float(measures(confusions)[:, METRICS.index(metric)].mean())
