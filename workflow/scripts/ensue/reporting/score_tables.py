"""Measured cells laid out as the papers' tables."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ensue.records.cells import Cell
from ensue.reporting.grids import Grid, Value
from ensue.reporting.measured_cells import measured_cells
from ensue.reporting.table_files import write_table

logger = logging.getLogger(__name__)

_SHORT_NAMES = {"precision": "P", "recall": "R", "f1": "F1"}
_STATUS_LABELS = {"faithful": "Setup", "substitute": "† Not the paper's setup", "missing": "Missing"}


def write_score_table(path: Path, layout: Mapping[str, Any]) -> None:
    cells = measured_cells(layout)
    for note in dict.fromkeys(cell.note for cell in cells if cell.status == "missing"):
        logger.warning("%s has missing cells. %s", path.name, note)
    write_table(path, _data(layout, cells), _readable(layout, cells), cells)


def _data(layout: Mapping[str, Any], cells: Sequence[Cell]) -> Grid:
    metrics = list(dict.fromkeys(cell.metric for cell in cells))
    places = [(column, metric) for column in layout["columns"] for metric in metrics]
    header = [column if len(metrics) == 1 else f"{column}_{metric}" for column, metric in places]
    rows: list[list[Value]] = []
    for label in layout["rows"]:
        own = [cell for cell in cells if cell.row == label]
        values = {(c.column, c.metric): round(c.value, _digits(c)) for c in own if c.value is not None}
        setup = _by_column([(cell, cell.setup or "missing") for cell in own])
        rows.append([label, *map(values.get, places), setup])
    return Grid(layout["title"], [layout["corner"], *header, "setup"], rows)


def _readable(layout: Mapping[str, Any], cells: Sequence[Cell]) -> Grid:
    """A baseline gets a row of its own, under the row that it belongs to."""
    if all(cell.paper is None for cell in cells):
        # There is no paper's setup to depart from.
        cells = [replace(cell, status="faithful") if cell.status == "substitute" else cell for cell in cells]
    by_place = {(cell.row, cell.column, cell.metric): cell for cell in cells}
    metrics = list(dict.fromkeys(cell.metric.removeprefix("baseline_") for cell in cells))
    places = [(column, metric) for column in layout["columns"] for metric in metrics]
    header = [
        column if len(metrics) == 1 else f"{column} {_SHORT_NAMES[metric]}" for column, metric in places
    ]
    rows = []
    for row in layout["rows"]:
        rows.append([row, *(_shown(by_place.get((row, column, metric))) for column, metric in places)])
        baselines = [by_place.get((row, column, f"baseline_{metric}")) for column, metric in places]
        if any(baselines):
            rows.append([f"{row} baseline", *map(_shown, baselines)])
    return Grid(layout["title"], [layout["corner"], *header], rows, _notes(cells))


def _notes(cells: Sequence[Cell]) -> list[str]:
    notes = []
    if any(cell.paper is not None for cell in cells):
        notes.append("The paper's figure is in brackets.")
    if any(cell.std is not None for cell in cells):
        notes.append("± is the standard deviation over seeds.")
    if measured := [
        (c.n, c.ci_high - c.ci_low, c) for c in cells if c.n and c.ci_high and c.ci_low is not None
    ]:
        sizes = " to ".join(
            f"{size:,}" for size in sorted({f(n for n, _, _ in measured) for f in (min, max)})
        )
        _, width, cell = max(measured, key=lambda entry: entry[1])
        notes.append(f"Test items: {sizes}. The widest 95% interval spans {width:.{_digits(cell)}f}.")
    for status, label in _STATUS_LABELS.items():
        if own := [(cell, cell.setup or cell.note) for cell in cells if cell.status == status]:
            notes.append(f"{label}: {_by_column(own)}.")
    return notes


def _digits(cell: Cell) -> int:
    return 1 if cell.metric == "accuracy" else 2


def _shown(cell: Cell | None) -> str:
    if cell is None:
        return "-"
    digits = _digits(cell)
    text = "missing" if cell.value is None else f"{cell.value:.{digits}f}"
    text += "" if cell.std is None else f" ± {cell.std:.{digits}f}"
    text += "†" if cell.status == "substitute" else ""
    return text if cell.paper is None else f"{text} ({cell.paper:.{digits}f})"


def _by_column(remarks: Sequence[tuple[Cell, str]]) -> str:
    """Join what is said of cells, naming columns only where it does not hold for all of them."""
    columns: dict[str, dict[str, None]] = {}
    for cell, text in remarks:
        is_baseline = cell.metric.startswith("baseline_") and cell.setup
        columns.setdefault(("baseline: " if is_baseline else "") + text.removesuffix("."), {})[
            cell.column
        ] = None
    every = {cell.column for cell, _ in remarks}
    return ". ".join(
        text if set(own) == every else f"{', '.join(own)}: {text}" for text, own in columns.items()
    )
