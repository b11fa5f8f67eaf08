"""Tables of scores, from saved predictions."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean, pstdev
from typing import Any

from ensue.metrics.accuracy import accuracy, is_right, is_tie
from ensue.metrics.intervals import mean_interval
from ensue.records.cells import Cell
from ensue.records.predictions import read_predictions
from ensue.reporting.grids import Grid, Value
from ensue.reporting.table_files import write_table

logger = logging.getLogger(__name__)


def write_score_table(path: Path, layout: Mapping[str, Any]) -> None:
    """`layout` is what `ensue.studies.tables` planned: labels, and each cell with its predictions."""
    cells = [measure(Cell(**cell["cell"]), list(map(Path, cell["predictions"]))) for cell in layout["cells"]]
    for note in dict.fromkeys(cell.note for cell in cells if cell.status == "missing"):
        logger.warning("%s has missing cells. %s", path.name, note)
    write_table(path, _data(layout, cells), _readable(layout, cells), cells)


def measure(cell: Cell, files: Sequence[Path]) -> Cell:
    """Fill a cell from its runs' predictions, one file per seed."""
    if not files:
        return cell
    runs = [read_predictions(file) for file in files]
    values = [accuracy(run) for run in runs]
    by_item = [100 * fmean(map(is_right, attempts)) for attempts in zip(*runs, strict=True)]
    low, high = mean_interval(by_item, [prediction.document for prediction in runs[0]])
    ties = fmean(sum(map(is_tie, run)) for run in runs)
    return replace(
        cell,
        value=fmean(values),
        std=pstdev(values) if len(runs) > 1 else None,
        runs=len(runs),
        n=len(by_item),
        ci_low=low,
        ci_high=high,
        note=f"ties, counted wrong: {ties:.4g}" if ties else "",
    )


def _data(layout: Mapping[str, Any], cells: Sequence[Cell]) -> Grid:
    rows: list[list[Value]] = []
    for label in layout["rows"]:
        own = {cell.column: cell for cell in cells if cell.row == label}
        values = [own[column].value if column in own else None for column in layout["columns"]]
        setup = _by_column(list(own.values()))
        rows.append([label, *(value and round(value, 1) for value in values), setup])
    return Grid(layout["title"], [layout["corner"], *layout["columns"], "setup"], rows)


def _readable(layout: Mapping[str, Any], cells: Sequence[Cell]) -> Grid:
    by_place = {(cell.row, cell.column): cell for cell in cells}
    rows = [
        [row, *(_shown(by_place.get((row, column))) for column in layout["columns"])]
        for row in layout["rows"]
    ]
    notes = []
    if any(cell.paper is not None for cell in cells):
        notes.append("The paper's figure is in brackets.")
    if any(cell.std is not None for cell in cells):
        notes.append("± is the standard deviation over seeds.")
    labels = {"faithful": "Setup", "substitute": "† Substitute for the paper's setup", "missing": "Missing"}
    for status, label in labels.items():
        if own := [cell for cell in cells if cell.status == status]:
            notes.append(f"{label}: {_by_column(own, mark_missing=False).removesuffix('.')}.")
    return Grid(layout["title"], [layout["corner"], *layout["columns"]], rows, notes)


def _shown(cell: Cell | None) -> str:
    if cell is None:
        return "-"
    text = "missing" if cell.value is None else f"{cell.value:.1f}"
    text += "" if cell.std is None else f" ± {cell.std:.1f}"
    text += "†" if cell.status == "substitute" else ""
    return text if cell.paper is None else f"{text} ({cell.paper:.1f})"


def _by_column(cells: Sequence[Cell], mark_missing: bool = True) -> str:
    """Say how the cells were made, naming columns only where they differ."""
    columns: dict[str, dict[str, None]] = {}
    for cell in cells:
        text = cell.setup if cell.status != "missing" else "missing" if mark_missing else cell.note
        columns.setdefault(text.removesuffix("."), {})[cell.column] = None
    if len(columns) == 1:
        return next(iter(columns))
    return ". ".join(f"{', '.join(names)}: {text}" for text, names in columns.items())
