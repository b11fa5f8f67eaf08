"""The papers' tables of scores, measured from saved predictions."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import fmean

from ensue.metrics.accuracy import is_tie
from ensue.metrics.classification import estimates
from ensue.records.cells import Cell, Estimate
from ensue.records.layouts import ScoreTable
from ensue.records.predictions import read_predictions
from ensue.reporting.grids import Grid
from ensue.reporting.table_files import BRACKETS, Shown, shown, warn_of_missing, write_table
from ensue.reporting.table_notes import as_shown, setup_notes, tie_notes, with_ties
from ensue.reporting.typeset_scores import typeset

FEW_DOCUMENTS = 20
_SHORT_NAMES = {"precision": "P", "recall": "R", "f1": "F1"}


def write_score_table(path: Path, layout: ScoreTable) -> None:
    cells = measured_cells(layout)
    warn_of_missing(path, cells)
    printed = typeset(
        layout["title"], layout["corner"], cells, [each["predictions"] for each in layout["cells"]]
    )
    write_table(path, _data(layout, cells), _readable(layout, cells), cells, printed)


def measured_cells(layout: ScoreTable) -> list[Cell]:
    measure, cells = cache(_measure), []
    for planned in layout["cells"]:
        cell = Cell(**planned["cell"])
        if planned["predictions"]:
            found, note = measure(*planned["predictions"])
            cell = replace(cell, **found[cell.metric.removeprefix("baseline_")], note=note)
        cells.append(cell)
    return cells


def _measure(*files: str) -> tuple[dict[str, Estimate], str]:
    runs, notes = [read_predictions(Path(file)) for file in files], []
    if ties := fmean(sum(map(is_tie, run)) for run in runs):
        notes.append(f"ties, counted wrong: {ties:.4g}")
    if (documents := len({each.document for each in runs[0]})) < FEW_DOCUMENTS:
        notes.append(f"only {documents} test documents")
    return estimates(runs), "; ".join(notes)


def _data(layout: ScoreTable, cells: Sequence[Cell]) -> Grid:
    metrics = list(dict.fromkeys(cell.metric for cell in cells))
    places = [(column, metric) for column in layout["columns"] for metric in metrics]
    header = [column if len(metrics) == 1 else f"{column}_{metric}" for column, metric in places]
    rows = []
    for label in layout["rows"]:
        own = {(cell.column, cell.metric): cell for cell in cells if cell.row == label}
        setup = _by_column([(cell, with_ties(cell)) for cell in own.values()])
        rows.append([label, *(_shown(own.get(place)).data for place in places), setup])
    return Grid(layout["title"], [layout["corner"], *header, "setup"], rows)


def _readable(layout: ScoreTable, cells: Sequence[Cell]) -> Grid:
    """A baseline gets a row of its own, under the row that it belongs to."""
    cells = as_shown(cells)
    by_place = {(cell.row, cell.column, cell.metric): cell for cell in cells}
    metrics = list(dict.fromkeys(cell.metric.removeprefix("baseline_") for cell in cells))
    places = [(column, metric) for column in layout["columns"] for metric in metrics]
    header = [
        column if len(metrics) == 1 else f"{column} {_SHORT_NAMES[metric]}" for column, metric in places
    ]
    rows = []
    for row in layout["rows"]:
        for label, prefix in ((row, ""), (f"{row} baseline", "baseline_")):
            own = [by_place.get((row, column, prefix + metric)) for column, metric in places]
            if any(own) or not prefix:
                rows.append([label, *(_shown(cell).text for cell in own)])
    return Grid(layout["title"], [layout["corner"], *header], rows, _notes(cells))


def _notes(cells: Sequence[Cell]) -> list[str]:
    notes = []
    if any(cell.paper is not None for cell in cells):
        notes.append(BRACKETS)
    if any(cell.std is not None for cell in cells):
        notes.append("± is the standard deviation over seeds.")
    if spans := {c: c.ci_high - c.ci_low for c in cells if c.ci_high and c.ci_low is not None}:
        sizes = sorted({pick(cell.n or 0 for cell in spans) for pick in (min, max)})
        widest = max(spans, key=spans.__getitem__)
        items, width = " to ".join(f"{size:,}" for size in sizes), f"{spans[widest]:.{_digits(widest)}f}"
        notes.append(f"Test items: {items}. The widest 95% interval spans {width}.")
    return [*notes, *tie_notes(cells), *setup_notes(cells)]


def _digits(cell: Cell) -> int:
    return 1 if cell.metric == "accuracy" else 2


def _shown(cell: Cell | None) -> Shown:
    return shown(cell, _digits(cell) if cell else 0)


def _by_column(remarks: Sequence[tuple[Cell, str]]) -> str:
    """Join what is said of cells, naming columns only where it does not hold for all of them."""
    columns: dict[str, dict[str, None]] = defaultdict(dict)
    for cell, text in remarks:
        prefix = "baseline: " if cell.metric.startswith("baseline_") and cell.setup else ""
        columns[prefix + text.removesuffix(".")][cell.column] = None
    every = {cell.column for cell, _ in remarks}
    return ". ".join(
        text if set(own) == every else f"{', '.join(own)}: {text}" for text, own in columns.items()
    )
