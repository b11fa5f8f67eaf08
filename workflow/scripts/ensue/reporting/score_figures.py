"""Figures of F1 scores, drawn from finished tables' cells."""

import csv
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from ensue.reporting.figure_files import figure_files

Cells = list[dict[str, str]]


def write_score_figure(path: Path, spec: Mapping[str, Any], files: Sequence[Path]) -> None:
    tables = {}
    for name, file in zip(spec["tables"], files, strict=True):
        with file.open(encoding="utf-8", newline="") as stream:
            tables[name] = list(csv.DictReader(stream))
    cells = [cell for table in tables.values() for cell in table]
    substitutes = dict.fromkeys(
        c["setup"] for c in cells if c["status"] == "substitute" and c["metric"] == "f1"
    )
    notes = [f"Not the paper's setup: {' | '.join(substitutes)}."] if substitutes else []
    if spec["kind"] == "heatmap":
        with figure_files(path, spec["title"], (8, 4.2), notes) as figure:
            domains = _labels([{"domain": cell["row"].split()[0]} for cell in cells], "domain")
            for axes, domain in zip(figure.subplots(1, len(domains), squeeze=False)[0], domains, strict=True):
                _heat_map(axes, domain, [cell for cell in cells if cell["row"].split()[0] == domain])
        return
    with figure_files(
        path, spec["title"], (9, 6), ["Whiskers are 95% bootstrap intervals.", *notes]
    ) as figure:
        for axes, (name, table) in zip(
            figure.subplots(len(tables), squeeze=False)[:, 0], tables.items(), strict=True
        ):
            _bars(axes, name, table)
        handles = [Patch(color=colour, label=row) for row, colour in _colours(_labels(cells, "row")).items()]
        dash = Line2D([], [], color="black", marker="_", markersize=9, linestyle="", label="no pretraining")
        figure.legend(handles=[*handles, dash], loc="outside right center", frameon=False)


def _labels(cells: Cells, field: str) -> list[str]:
    return list(dict.fromkeys(cell[field] for cell in cells))


def _grid(cells: Cells, metric: str, field: str = "value") -> Any:
    """Rows by columns, with NaN for a missing cell."""
    values = {(c["row"], c["column"]): float(c[field] or "nan") for c in cells if c["metric"] == metric}
    return np.array(
        [[values[row, column] for column in _labels(cells, "column")] for row in _labels(cells, "row")]
    )


def _colours(rows: Sequence[str]) -> dict[str, Any]:
    """Blues forward and oranges backward, darker for each kind of negative."""
    colours: dict[str, Any] = {}
    for direction, name in (("FW", "Blues"), ("BW", "Oranges")):
        own = [row for row in rows if row.startswith(direction)]
        colours.update(zip(own, colormaps[name](np.linspace(0.25, 0.75, len(own))), strict=True))
    return colours


def _bars(axes: Axes, title: str, cells: Cells) -> None:
    rows, columns = _labels(cells, "row"), _labels(cells, "column")
    values, low, high = (_grid(cells, "f1", field) for field in ("value", "ci_low", "ci_high"))
    width = 0.85 / len(rows)
    places = np.arange(len(columns)) + width * (np.arange(len(rows))[:, None] - (len(rows) - 1) / 2)
    for row, at, heights in zip(rows, places, values, strict=True):
        axes.bar(at, heights, width, color=_colours(rows)[row])
    axes.vlines(places.ravel(), low.ravel(), high.ravel(), color="0.25", linewidth=0.8)
    axes.plot(places.ravel(), _grid(cells, "baseline_f1").ravel(), "_", color="black", markersize=7)
    for index in np.flatnonzero(np.isnan(values).all(0)):
        axes.text(float(index), 0.5, "missing", ha="center", color="0.5")
    axes.set(title=title, ylabel="macro F1", ylim=(0, 1), xlim=(-0.5, len(columns) - 0.5))
    axes.set_xticks(range(len(columns)), columns)
    axes.grid(axis="y")


def _heat_map(axes: Axes, title: str, cells: Cells) -> None:
    values = _grid(cells, "f1")
    axes.imshow(values, cmap="Blues", vmin=0.5, vmax=0.85, aspect="auto")
    for (row, column), value in np.ndenumerate(values):
        colour = "0.5" if np.isnan(value) else "white" if value > 0.73 else "black"
        axes.text(
            column, row, "missing" if np.isnan(value) else f"{value:.2f}", ha="center", va="center", c=colour
        )
    axes.set(title=title, xlabel="tested on", ylabel="trained on")
    axes.set_xticks(range(values.shape[1]), _labels(cells, "column"))
    axes.set_yticks(range(values.shape[0]), [row.split()[-1] for row in _labels(cells, "row")])
