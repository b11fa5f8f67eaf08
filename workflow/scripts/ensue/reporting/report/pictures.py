"""A table of scores as panels of dots and intervals. This places the marks, which a template draws."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from math import ceil
from typing import NamedTuple

from matplotlib.ticker import MaxNLocator
from rich.cells import cell_len

from ensue.metrics.metric import Metric, find_metric
from ensue.records.cells import Cell, Estimate
from ensue.reporting.score_plots import axis_name, panels_of
from ensue.reporting.table_notes import main_metric

# In the legend's order. A key is also the mark's class in the style sheet.
KINDS = {
    "all": "all items",
    "neutral": "cue-neutral items",
    "second": "baseline model",
    "paper": "the paper",
    "cue": "best context-free baseline",
}
# These kinds have an interval, so each gets its own lane within a line.
LANES = ("all", "neutral", "second")
# In pixels: a letter's width, the height of a line of text and of a lane, and the width of a panel's axis.
LETTER, TEXT_LINE, LANE, AXIS = 7.4, 14, 9, 260
# In pixels: the space between two lines, beside the axis, and below the last line.
SPACING, MARGIN, FOOT = 13, 16, 38
LABEL_LETTERS, PANELS_ACROSS = 22, 3


class Audited(NamedTuple):
    """A score on the cue-neutral items, and that of the best context-free baseline on all."""

    neutral: Estimate | None = None
    context_free: float | None = None


class Mark(NamedTuple):
    kind: str
    value: float
    low: float | None = None
    high: float | None = None


class Line(NamedTuple):
    """`label` is wrapped. `top` and `height` are in pixels."""

    label: list[str]
    marks: list[Mark]
    top: float
    height: float

    def y(self, mark: Mark) -> float:
        """The paper's figure shares the lane of all items, as it was measured on those."""
        lanes = _lanes(self.marks)
        lane = lanes.index(mark.kind) if mark.kind in lanes else 0
        return self.top + self.height / 2 + LANE * (lane - (len(lanes) - 1) / 2)


class Panel(NamedTuple):
    title: list[str]
    lines: list[Line]

    @property
    def bottom(self) -> float:
        return self.lines[-1].top + self.lines[-1].height

    @property
    def height(self) -> float:
        return self.bottom + FOOT


class Picture(NamedTuple):
    """`left` is where each panel's axis starts, after the labels."""

    panels: list[Panel]
    ticks: list[float]
    legend: dict[str, str]
    metric: Metric
    left: float

    @property
    def panel_width(self) -> float:
        return self.left + AXIS + MARGIN

    @property
    def axis_name(self) -> str:
        return axis_name(self.metric)

    def x(self, value: float) -> float:
        return round(self.left + AXIS * (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0]), 1)

    def told(self, mark: Mark) -> str:
        text = f"{KINDS[mark.kind]}: {self.metric.printed(mark.value)}"
        if mark.low is None or mark.high is None:
            return text
        return f"{text} ({self.metric.printed(mark.low)} to {self.metric.printed(mark.high)})"


class Sheet(NamedTuple):
    """A picture as one file: its title, where each panel lies, and where the legend starts."""

    title: list[str]
    places: list[tuple[float, float]]
    width: float
    legend_top: float


def picture_of(cells: Sequence[Cell], audited: Mapping[tuple[str, str], Audited]) -> Picture | None:
    """`audited` is keyed by row and column."""
    panels = [
        _panel(name, {label: list(_marks(own, audited)) for label, own in lines.items()})
        for name, lines in panels_of(cells).items()
    ]
    lines = [line for panel in panels for line in panel.lines]
    marks = [mark for line in lines for mark in line.marks]
    # A stale table may have a metric that the study no longer has.
    metric = find_metric(main_metric(cells))
    if not marks or not metric:
        return None
    numbers = [number for mark in marks for number in mark[1:] if number is not None]
    # Scores that are all alike still need an axis.
    low, high = min(*numbers, max(numbers) - metric.scale.span / 10), max(numbers)
    ticks = [round(float(tick), 6) for tick in MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(low, high)]
    legend = {kind: name for kind, name in KINDS.items() if any(mark.kind == kind for mark in marks)}
    left = ceil(LETTER * max(cell_len(text) for line in lines for text in line.label)) + MARGIN
    return Picture(panels, ticks, legend, metric, left)


def sheet_of(picture: Picture, title: str) -> Sheet:
    across = min(len(picture.panels), PANELS_ACROSS)
    width = across * picture.panel_width + MARGIN
    wrapped = textwrap.wrap(title, int(width / LETTER) - 4)
    places, top = [], TEXT_LINE * (len(wrapped) + 1.0)
    for start in range(0, len(picture.panels), across):
        row = picture.panels[start : start + across]
        places += [(number * picture.panel_width, top) for number in range(len(row))]
        top += max(panel.height for panel in row)
    return Sheet(wrapped, places, width, top + TEXT_LINE)


def _panel(name: str, marks_by_label: Mapping[str, list[Mark]]) -> Panel:
    title = textwrap.wrap(name, int(AXIS / LETTER) - 2)
    lines, top = [], TEXT_LINE * (len(title) + 0.5)
    for label, marks in marks_by_label.items():
        wrapped = textwrap.wrap(label, LABEL_LETTERS) or [""]
        height = SPACING + max(LANE * len(_lanes(marks)), TEXT_LINE * len(wrapped) - 4)
        lines.append(Line(wrapped, marks, top, height))
        top += height
    return Panel(title, lines)


def _lanes(marks: Sequence[Mark]) -> list[str]:
    return [kind for kind in LANES if any(mark.kind == kind for mark in marks)]


def _marks(cells: Sequence[Cell], audited: Mapping[tuple[str, str], Audited]) -> Iterator[Mark]:
    for cell in cells:
        yield Mark("second" if cell.is_baseline else "all", cell.value or 0, cell.ci_low, cell.ci_high)
        if cell.is_baseline:
            continue
        neutral, context_free = audited.get((cell.row, cell.column), Audited())
        if neutral and neutral["n"]:
            yield Mark("neutral", neutral["value"], neutral["ci_low"], neutral["ci_high"])
        for kind, value in (("paper", cell.paper), ("cue", context_free)):
            if value is not None:
                yield Mark(kind, value)
