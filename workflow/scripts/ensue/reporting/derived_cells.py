"""The cells that have no run of their own: a mean over columns, and what guessing would score."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from statistics import fmean

from ensue.metrics.computation import guessing_score
from ensue.metrics.intervals import estimate
from ensue.metrics.metric import Metric
from ensue.metrics.model_runs import Runs
from ensue.metrics.scores import mean_of_scores
from ensue.records.cells import Cell
from ensue.records.specs import ScoreTable
from ensue.reporting.table_notes import ONE_SEED

CHANCE = "chance"
_MEAN_NOTE, _CHANCE_NOTE = "a mean over columns", "a fair guess"


def is_derived(cell: Cell) -> bool:
    return cell.note.startswith((_MEAN_NOTE, _CHANCE_NOTE))


def derived_cells(
    spec: ScoreTable, cells: Sequence[Cell], runs_of: Mapping[Cell, Runs], metrics: Mapping[str, Metric]
) -> list[Cell]:
    guesses = list(_guesses(cells, runs_of, metrics)) if spec.get("chance") else []
    every, means = [*cells, *guesses], []
    for name, columns in spec.get("means", {}).items():
        for place in dict.fromkeys((cell.row, cell.metric) for cell in every):
            own = [cell for cell in every if (cell.row, cell.metric) == place and cell.column in columns]
            if len(own) == len(columns):
                means.append(replace(_mean(own, runs_of, metrics[own[0].metric_name]), column=name))
    return [*guesses, *means]


def _guesses(
    cells: Sequence[Cell], runs_of: Mapping[Cell, Runs], metrics: Mapping[str, Metric]
) -> Iterator[Cell]:
    measured = {
        (cell.column, cell.metric): cell for cell in cells if cell.value is not None and not cell.is_baseline
    }
    for (column, name), cell in measured.items():
        value = guessing_score(metrics[name], runs_of[cell].predictions[0])
        if value is not None:
            yield Cell(
                row=CHANCE,
                column=column,
                metric=name,
                value=value,
                n=cell.n,
                status="faithful",
                note=_CHANCE_NOTE,
            )


def _mean(cells: Sequence[Cell], runs_of: Mapping[Cell, Runs], metric: Metric) -> Cell:
    """Each column counts the same. An item and its translations are one unit in the interval."""
    if absent := [cell for cell in cells if cell.value is None]:
        return absent[0]
    first = cells[0]
    value, size = fmean(cell.value or 0 for cell in cells), sum(cell.n or 0 for cell in cells)
    setup = "; ".join(dict.fromkeys(clause for cell in cells for clause in cell.setup.split("; ")))
    mean = replace(first, value=value, n=size, setup=setup, paper=None, std=None, note=_MEAN_NOTE)
    if first.note == _CHANCE_NOTE:
        return mean
    score = mean_of_scores([runs_of[cell].score(metric) for cell in cells])
    found = estimate(score)
    note = f"{_MEAN_NOTE}; {ONE_SEED}" if any(ONE_SEED in cell.note for cell in cells) else _MEAN_NOTE
    return replace(mean, std=found["std"], ci_low=found["ci_low"], ci_high=found["ci_high"], note=note)
