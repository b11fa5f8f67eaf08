"""Any table of scores as a plot: a dot and an interval for each cell."""

from collections import defaultdict
from collections.abc import Sequence
from math import ceil
from pathlib import Path

from matplotlib.axes import Axes

from ensue.records.cells import Cell
from ensue.reporting.figure_files import COLOUR, figure_files, write_missing_figure
from ensue.reporting.table_notes import BASELINE, main_metric

ACROSS = 4
AXIS_NAMES = {"accuracy": "accuracy (%)", "f1": "macro F1"}

# By the name of a panel, then by that of a line in it: a cell, and perhaps its baseline's.
Panels = dict[str, dict[str, list[Cell]]]


def panels_of(cells: Sequence[Cell]) -> Panels:
    """The main metric, with a panel for each column that has a value. A lone row is one panel instead."""
    main, is_one_row = main_metric(cells), len({cell.row for cell in cells}) == 1
    panels: Panels = defaultdict(lambda: defaultdict(list))
    for cell in cells:
        if cell.metric.removeprefix(BASELINE) == main and cell.value is not None:
            panel, line = (cell.row, cell.column) if is_one_row else (cell.column, cell.row)
            panels[panel][line].append(cell)
    return {name: dict(lines) for name, lines in panels.items()}


def write_score_plot(path: Path, title: str, cells: Sequence[Cell]) -> None:
    if not (panels := panels_of(cells)):
        write_missing_figure(path, title, next((cell.note for cell in cells), ""))
        return
    order = dict.fromkeys(label for cell in cells for label in (cell.row, cell.column))
    lines = [label for label in order if any(label in own for own in panels.values())]
    down = ceil(len(panels) / ACROSS)
    across, margin = ceil(len(panels) / down), 0.07 * max(map(len, lines))
    inches = (max(4.5, margin + 1.9 * across), 0.9 + down * (0.45 + 0.24 * len(lines)))
    with figure_files(path, title, inches) as figure:
        grid = figure.subplots(down, across, sharex=True, sharey=True, squeeze=False).ravel()
        for axes, (name, own) in zip(grid, panels.items(), strict=False):
            _draw(axes, [(lines.index(line), cell) for line in own for cell in own[line]])
            axes.set(title=name if len(panels) > 1 else "", ylim=(len(lines) - 0.5, -0.5))
            axes.set_yticks(range(len(lines)), lines)
            axes.tick_params(labelbottom=True)
            axes.grid(axis="x")
        for axes in grid[len(panels) :]:
            axes.set_axis_off()
        metric = main_metric(cells)
        figure.supxlabel(f"{AXIS_NAMES.get(metric, metric)}, with 95% intervals", size=9)
        legend = {
            label: handle
            for axes in grid
            for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
        }
        if len(legend) > 1:
            figure.legend(legend.values(), legend, loc="outside right center", frameon=False)


def _draw(axes: Axes, cells: Sequence[tuple[int, Cell]]) -> None:
    for line, cell in cells:
        is_baseline = cell.metric.startswith(BASELINE)
        at, colour = line + 0.25 * is_baseline, "0.6" if is_baseline else COLOUR
        if cell.ci_low is not None and cell.ci_high is not None:
            axes.hlines(at, cell.ci_low, cell.ci_high, colour)
        label = "baseline" if is_baseline else "measured"
        axes.plot([cell.value or 0], [at], "s" if is_baseline else "o", color=colour, ms=4.5, label=label)
        if cell.paper is not None and not is_baseline:
            axes.plot([cell.paper], [at], "D", color="black", fillstyle="none", ms=5, label="paper")
