"""What a direct call returns, and how it is shown."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from typing import get_args

import pandas as pd

from ensue.metrics.metric import metric_named
from ensue.metrics.rotations import ROTATION_METRICS
from ensue.records.cells import Cell
from ensue.records.predictions import Failure
from ensue.reporting.grids import Grid, Value


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    """`cells` has the scores, `tests` the paired tests, and `predictions` a row for each candidate.

    `tables` are the same numbers as they are shown.
    """

    cells: pd.DataFrame
    predictions: pd.DataFrame
    tests: pd.DataFrame
    tables: Sequence[Grid]

    def __repr__(self) -> str:
        parts = []
        for grid in self.tables:
            parts += [grid.title, _frame(grid).to_string(index=False), *grid.notes, ""]
        return "\n".join(parts).strip()

    def _repr_html_(self) -> str:
        parts = []
        for grid in self.tables:
            parts += [f"<p><b>{escape(grid.title)}</b></p>", _frame(grid).to_html(index=False)]
            parts += [f"<p><small>{escape(note)}</small></p>" for note in grid.notes]
        return "\n".join(parts)


def _frame(grid: Grid) -> pd.DataFrame:
    return pd.DataFrame(list(grid.rows), columns=list(grid.header))


def scores_grid(title: str, cells: Sequence[Cell]) -> Grid:
    """A line for each score, with its interval. The data and the metric are named only if they vary."""
    cells = [cell for cell in cells if cell.value or cell.metric not in get_args(Failure)]
    rows_in_order = list(dict.fromkeys(cell.row for cell in cells))
    cells.sort(key=lambda cell: rows_in_order.index(cell.row))
    labels = {
        "model": [cell.row for cell in cells],
        "data": [cell.column for cell in cells],
        "group": [cell.category for cell in cells],
        "metric": [cell.metric for cell in cells],
    }
    heading = "score"
    if len(set(labels["data"])) == 1:
        del labels["data"]
    if not any(labels["group"]):
        del labels["group"]
    if len(set(labels["metric"])) == 1:
        heading = metric_named(labels.pop("metric")[0]).title
    rows = [[*own, *_numbers(cell)] for cell, *own in zip(cells, *labels.values(), strict=True)]
    return Grid(title, [*labels, heading, "95% interval", "items"], rows, list(_notes(cells)))


def _numbers(cell: Cell) -> list[Value]:
    items = "" if cell.n is None else f"{cell.n:,}"
    if cell.value is None:
        return ["missing", "", items]
    if cell.metric in ROTATION_METRICS:
        return [f"{round(cell.value, 1):g}", "", items]
    printed = metric_named(cell.metric_name).printed
    value = printed(cell.value)
    if cell.std is not None:
        value += f" ± {printed(cell.std)}"
    if cell.ci_low is None or cell.ci_high is None:
        return [value, "", items]
    return [value, f"{printed(cell.ci_low)} to {printed(cell.ci_high)}", items]


def _notes(cells: Sequence[Cell]) -> Iterator[str]:
    """How each score came about, and what was counted on the way, such as ties."""
    has_several_tests = len({cell.column for cell in cells}) > 1
    remarks: dict[str, dict[str, None]] = defaultdict(dict)
    for cell in cells:
        if cell.setup:
            remarks[cell.row][cell.setup] = None
            # Each metric of a row repeats some of the clauses.
            for clause in filter(None, cell.note.removesuffix(".").split("; ")):
                remarks[cell.row][f"{cell.column}: {clause}" if has_several_tests else clause] = None
    for row, own in remarks.items():
        yield f"{row}: {'; '.join(own)}."
