"""Any table of scores as a plot: a dot and an interval for each cell."""

from collections import defaultdict
from collections.abc import Sequence
from math import ceil
from pathlib import Path

from matplotlib.axes import Axes

from ensue.metrics.metric import Metric, metric_named
from ensue.records.cells import Cell
from ensue.reporting.figure_files import COLOUR, figure_files, write_missing_figure
from ensue.reporting.table_notes import main_metric, one_seed_notes

ACROSS = 4
NOTE_INCHES = 0.3

# By the name of a panel, then by that of a line in it: a cell, and perhaps its baseline's.
Panels = dict[str, dict[str, list[Cell]]]


def panels_of(cells: Sequence[Cell]) -> Panels:
    """The main metric, with a panel for each column that has a value. A lone row is one panel instead."""
    main, is_one_row = main_metric(cells), len({cell.row for cell in cells}) == 1
    panels: Panels = defaultdict(lambda: defaultdict(list))
    for cell in cells:
        if cell.metric_name == main and cell.value is not None:
            panel, line = (cell.row, cell.column) if is_one_row else (cell.column, cell.row)
            panels[panel][line].append(cell)
    return {name: dict(lines) for name, lines in panels.items()}


def axis_name(metric: Metric) -> str:
    return metric.title if metric.is_higher_better else f"{metric.title} (lower is better)"


def write_score_plot(path: Path, title: str, cells: Sequence[Cell]) -> None:
    if not (panels := panels_of(cells)):
        write_missing_figure(path, title, next((cell.note for cell in cells), ""))
        return
    order = dict.fromkeys(label for cell in cells for label in (cell.row, cell.column))
    lines = [label for label in order if any(label in own for own in panels.values())]
    down = ceil(len(panels) / ACROSS)
    across, margin = ceil(len(panels) / down), 0.07 * max(map(len, lines))
    width, height = max(4.5, margin + 1.9 * across), 0.9 + down * (0.45 + 0.24 * len(lines))
    metric = metric_named(main_metric(cells))
    notes = one_seed_notes([cell for cell in cells if cell.metric_name == metric.name])
    with figure_files(path, title, (width, height + NOTE_INCHES if notes else height), notes) as figure:
        # A figure has one label at its foot. If the notes take it, the axis gets that of a subfigure.
        area = figure.add_subfigure(figure.add_gridspec()[0]) if notes else figure
        grid = area.subplots(down, across, sharex=True, sharey=True, squeeze=False).ravel()
        for axes, (name, own) in zip(grid, panels.items(), strict=False):
            _draw(axes, [(lines.index(line), cell) for line in own for cell in own[line]])
            axes.set(title=name if len(panels) > 1 else "", ylim=(len(lines) - 0.5, -0.5))
            axes.set_yticks(range(len(lines)), lines)
            axes.tick_params(labelbottom=True)
            axes.grid(axis="x")
        for axes in grid[len(panels) :]:
            axes.set_axis_off()
        area.supxlabel(f"{axis_name(metric)}, with 95% intervals", size=9)
        legend = {
            label: handle
            for axes in grid
            for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
        }
        if len(legend) > 1:
            figure.legend(legend.values(), legend, loc="outside right center", frameon=False)


def _draw(axes: Axes, cells: Sequence[tuple[int, Cell]]) -> None:
    for line, cell in cells:
        if cell.is_baseline:
            at, colour, marker, label = line + 0.25, "0.6", "s", "baseline"
        else:
            at, colour, marker, label = line, COLOUR, "o", "measured"
        if cell.ci_low is not None and cell.ci_high is not None:
            axes.hlines(at, cell.ci_low, cell.ci_high, colour)
        axes.plot([cell.value or 0], [at], marker, color=colour, ms=4.5, label=label)
        if cell.paper is not None and not cell.is_baseline:
            axes.plot([cell.paper], [at], "D", color="black", fillstyle="none", ms=5, label="paper")
