"""A table of scores as rows of dots and intervals, each placed by its share of the page's width."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from matplotlib.ticker import MaxNLocator

from ensue.metrics.metric import find_metric
from ensue.records.cells import Cell, Estimate
from ensue.reporting.score_plots import panels_of
from ensue.reporting.table_notes import main_metric

# In the legend's order. A key is also the mark's class in the style sheet.
KINDS = {
    "all": "all items",
    "neutral": "cue-neutral items",
    "second": "baseline model",
    "paper": "the paper",
    "cue": "best context-free baseline",
}


class Audited(NamedTuple):
    """A run's score on the cue-neutral items, and that of the best context-free baseline on all."""

    neutral: Estimate | None = None
    context_free: float | None = None


class Mark(NamedTuple):
    kind: str
    value: float
    low: float | None = None
    high: float | None = None


class Picture(NamedTuple):
    panels: dict[str, dict[str, list[Mark]]]
    ticks: list[float]
    legend: dict[str, str]
    digits: int

    def percent(self, value: float) -> str:
        return f"{100 * (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0]):.1f}%"

    def told(self, mark: Mark) -> str:
        form = f".{self.digits}f"
        interval = "" if mark.low is None else f" ({mark.low:{form}} to {mark.high:{form}})"
        return f"{KINDS[mark.kind]}: {mark.value:{form}}{interval}"


def picture_of(cells: Sequence[Cell], audited: Mapping[tuple[str, str], Audited]) -> Picture | None:
    """`audited` is keyed by row and column."""
    panels = {
        name: {line: [mark for cell in own for mark in _marks(cell, audited)] for line, own in lines.items()}
        for name, lines in panels_of(cells).items()
    }
    marks = [mark for lines in panels.values() for own in lines.values() for mark in own]
    # A stale table may have a metric that the study no longer has.
    metric = find_metric(main_metric(cells))
    if not marks or not metric:
        return None
    numbers = [number for mark in marks for number in mark[1:] if number is not None]
    # Scores that are all alike still need an axis.
    low, high = min(*numbers, max(numbers) - metric.scale.span / 10), max(numbers)
    ticks = MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(low, high)
    legend = {kind: name for kind, name in KINDS.items() if any(mark.kind == kind for mark in marks)}
    return Picture(panels, [round(float(tick), 6) for tick in ticks], legend, metric.digits)


def _marks(cell: Cell, audited: Mapping[tuple[str, str], Audited]) -> Iterator[Mark]:
    yield Mark("second" if cell.is_baseline else "all", cell.value or 0, cell.ci_low, cell.ci_high)
    if cell.is_baseline:
        return
    neutral, context_free = audited.get((cell.row, cell.column), Audited())
    if neutral and neutral["n"]:
        yield Mark("neutral", neutral["value"], neutral["ci_low"], neutral["ci_high"])
    for kind, value in (("paper", cell.paper), ("cue", context_free)):
        if value is not None:
            yield Mark(kind, value)
