"""The cells that have no run of their own: a mean over columns, and what guessing would score."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from statistics import fmean

import numpy as np

from ensue.metrics.classification import METRICS, measures, tally
from ensue.metrics.intervals import Array, interval
from ensue.metrics.significance import Runs
from ensue.records.cells import Cell
from ensue.records.layouts import ScoreTable

CHANCE = "chance"
_MEAN_NOTE, _CHANCE_NOTE = "a mean over columns", "a fair guess"


def is_derived(cell: Cell) -> bool:
    return cell.note in (_MEAN_NOTE, _CHANCE_NOTE)


def derived_cells(layout: ScoreTable, cells: Sequence[Cell], runs_of: Callable[[Cell], Runs]) -> list[Cell]:
    guesses = list(_guesses(cells, runs_of)) if layout.get("chance") else []
    means = []
    for name, columns in layout.get("means", {}).items():
        for place in dict.fromkeys((cell.row, cell.metric) for cell in (*cells, *guesses)):
            own = [c for c in (*cells, *guesses) if (c.row, c.metric) == place and c.column in columns]
            if len(own) == len(columns):
                means.append(replace(_mean(own, runs_of), column=name))
    return [*guesses, *means]


def _guesses(cells: Sequence[Cell], runs_of: Callable[[Cell], Runs]) -> Iterator[Cell]:
    measured = {
        (cell.column, cell.metric): cell
        for cell in cells
        if cell.value is not None and cell.metric in METRICS
    }
    for (column, metric), cell in measured.items():
        confusion = np.zeros((2, 2))
        for each in runs_of(cell)[0]:
            truth, right = max(each.labels), 1 / max(2, len(each.labels))
            confusion[truth, [truth, 1 - truth]] += right, 1 - right
        value = float(measures(confusion)[METRICS.index(metric)])
        yield Cell(
            row=CHANCE,
            column=column,
            metric=metric,
            value=value,
            n=cell.n,
            status="faithful",
            note=_CHANCE_NOTE,
        )


def _mean(cells: Sequence[Cell], runs_of: Callable[[Cell], Runs]) -> Cell:
    """Each column counts the same. An item and its translations are drawn together for the interval."""
    if absent := [cell for cell in cells if cell.value is None]:
        return absent[0]
    first = cells[0]
    value, size = fmean(cell.value or 0 for cell in cells), sum(cell.n or 0 for cell in cells)
    setup = "; ".join(dict.fromkeys(clause for cell in cells for clause in cell.setup.split("; ")))
    mean = replace(first, value=value, n=size, setup=setup, paper=None, std=None, note=_MEAN_NOTE)
    if first.note == _CHANCE_NOTE:
        return mean
    columns, metric = list(map(runs_of, cells)), METRICS.index(first.metric.removeprefix("baseline_"))
    tallies, start = np.zeros((size, len(cells), len(columns[0]), 2, 2)), 0
    for at, runs in enumerate(columns):
        tallies[start : (start := start + len(runs[0])), at] = tally(runs)

    def by_seed(sums: Array) -> Array:
        # A small column may be absent from a draw.
        with np.errstate(invalid="ignore"):
            return np.asarray(np.nanmean(measures(sums)[..., metric], -2))

    documents = [each.document for runs in columns for each in runs[0]]
    low, high = interval(tallies, documents, lambda sums: by_seed(sums).mean(-1))
    spread = None if first.std is None else float(by_seed(tallies.sum(0)).std())
    return replace(mean, std=spread, ci_low=float(low), ci_high=float(high))
