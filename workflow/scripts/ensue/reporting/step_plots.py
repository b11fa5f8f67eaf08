"""A table's scores over the steps of a training: a line for each model, through its checkpoints."""

from collections.abc import Mapping, Sequence
from math import ceil
from pathlib import Path

from matplotlib.axes import Axes

from ensue.metrics.metric import metric_named
from ensue.records.cells import Cell
from ensue.records.specs import StepPoint
from ensue.reporting.figure_files import figure_files, write_missing_figure
from ensue.reporting.score_plots import ACROSS, axis_name
from ensue.reporting.table_notes import main_metric, one_seed_notes

Lines = Mapping[str, Sequence[StepPoint]]
# By the name of a panel, then by the label of a point in it.
Panels = dict[str, dict[str, Cell]]


def panels_of(cells: Sequence[Cell], lines: Lines) -> Panels:
    """The points are a table's rows, with a panel for each column, or the other way round."""
    labels, main = {point["label"] for points in lines.values() for point in points}, main_metric(cells)
    panels: Panels = {}
    for cell in cells:
        point, panel = (cell.row, cell.column) if cell.row in labels else (cell.column, cell.row)
        if point in labels and cell.metric_name == main and not cell.is_baseline and cell.value is not None:
            panels.setdefault(panel, {})[point] = cell
    return panels


def places_of(lines: Lines) -> tuple[dict[str, int], list[str]]:
    """Each point's place along the axis, and the axis's ticks if it shows names rather than steps."""
    points = [point for own in lines.values() for point in own]
    steps = {point["label"]: point["step"] for point in points if point["step"] is not None}
    are_distinct = all(len({point["step"] for point in own}) == len(own) for own in lines.values())
    if len(steps) == len(points) and are_distinct:
        return steps, []
    ticks = list(dict.fromkeys(point["tick"] for point in points))
    return {point["label"]: ticks.index(point["tick"]) for point in points}, ticks


def write_step_plot(path: Path, title: str, cells: Sequence[Cell], lines: Lines) -> None:
    if not (panels := panels_of(cells, lines)):
        write_missing_figure(path, title, next((cell.note for cell in cells), ""))
        return
    places, ticks = places_of(lines)
    down = ceil(len(panels) / ACROSS)
    across = ceil(len(panels) / down)
    shown = [cell for own in panels.values() for cell in own.values()]
    notes = ["Whiskers are 95% intervals.", *one_seed_notes(shown)]
    with figure_files(path, title, (3 + 3 * across, 1 + 2.6 * down), notes) as figure:
        grid = figure.subplots(down, across, sharey=True, squeeze=False).ravel()
        legend = {}
        for axes, (name, own) in zip(grid, panels.items(), strict=False):
            for number, (line, points) in enumerate(lines.items()):
                drawn = {places[each["label"]]: own[each["label"]] for each in points if each["label"] in own}
                _draw(axes, drawn, f"C{number}")
                legend[line] = axes.lines[-1]
            axes.set(title=name, xlabel="checkpoint" if ticks else "training step")
            if ticks:
                axes.set_xticks(range(len(ticks)), ticks, rotation=30, ha="right")
            axes.grid(axis="y")
        for axes in grid[len(panels) :]:
            axes.set_axis_off()
        figure.supylabel(axis_name(metric_named(main_metric(cells))), size=9)
        figure.legend(legend.values(), legend, loc="outside right center", frameon=False)


def _draw(axes: Axes, cells: Mapping[int, Cell], colour: str) -> None:
    places = sorted(cells)
    axes.plot(places, [cells[place].value or 0 for place in places], "o-", color=colour, ms=4)
    for place, cell in cells.items():
        if cell.ci_low is not None and cell.ci_high is not None:
            axes.vlines(place, cell.ci_low, cell.ci_high, colour, linewidth=0.8)
