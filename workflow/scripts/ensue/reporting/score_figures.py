"""Figures of F1 scores, drawn from finished tables' cells."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.typing import ColorType

from ensue.records.jobs import CELLS
from ensue.records.specs import ScoreFigure
from ensue.reporting.figure_files import figure_files
from ensue.reporting.headings import printed, printed_cells
from ensue.reporting.score_plots import write_score_plot
from ensue.reporting.table_files import read_cells, read_table


def write_score_figure(path: Path, spec: ScoreFigure, files: Sequence[Path]) -> None:
    if spec["kind"] == "intervals":
        headings = spec.get("headings", {})
        _, scores = read_table(str(files[0]).removesuffix(CELLS))
        write_score_plot(path, printed(spec["title"], headings), printed_cells(scores, headings))
        return
    tables = [read_cells(str(file).removesuffix(CELLS)) for file in files]
    cells = pd.concat(tables, keys=list(spec["tables"]))
    setups = cells.query("status == 'substitute' and metric == 'f1'")["setup"]
    clauses = "; ".join(dict.fromkeys(clause for setup in setups for clause in setup.split("; ")))
    opening = "Not the paper's setup" if cells["paper"].notna().any() else "Setup"
    notes = [f"{opening}: {clauses}."] if clauses else []
    if spec["kind"] == "heatmap":
        if cells["value"].isna().any():
            notes.append("Languages and rows that are missing altogether are left out.")
        domains = cells.groupby(cells["row"].str.split().str[0], sort=False)
        with figure_files(path, spec["title"], (8, 4.2), notes) as figure:
            for place, (domain, own) in enumerate(domains, 1):
                _heat_map(figure.add_subplot(1, len(domains), place), domain, own)
        return
    notes.insert(0, "Whiskers are 95% intervals.")
    with figure_files(path, spec["title"], (9, 6), notes) as figure:
        for place, name in enumerate(spec["tables"], 1):
            _bars(figure.add_subplot(len(tables), 1, place), name, cells.loc[name])
        handles = [Patch(color=colour, label=row) for row, colour in _colours(cells["row"].unique()).items()]
        dash = Line2D([], [], color="black", marker="_", markersize=9, linestyle="", label="no pretraining")
        figure.legend(handles=[*handles, dash], loc="outside right center", frameon=False)


def _pivot(cells: pd.DataFrame, metric: str, field: str = "value") -> pd.DataFrame:
    """In the table's order, with NaN for a missing cell."""
    values = cells[cells["metric"] == metric].pivot(index="row", columns="column", values=field)
    return values.reindex(index=cells["row"].unique(), columns=cells["column"].unique())


def _colours(rows: Sequence[str]) -> dict[str, ColorType]:
    """Blues forward and oranges backward, darker for each kind of negative."""
    colours: dict[str, ColorType] = {}
    for direction, name in (("FW", "Blues"), ("BW", "Oranges")):
        own = [row for row in rows if row.startswith(direction)]
        colours.update(zip(own, colormaps[name](np.linspace(0.25, 0.75, len(own))), strict=True))
    return colours


def _bars(axes: Axes, title: str, cells: pd.DataFrame) -> None:
    rows, columns = cells["row"].unique(), cells["column"].unique()
    values, low, high = (_pivot(cells, "f1", field).to_numpy() for field in ("value", "ci_low", "ci_high"))
    width = 0.85 / len(rows)
    places = np.arange(len(columns)) + width * (np.arange(len(rows))[:, None] - (len(rows) - 1) / 2)
    for row, at, heights in zip(rows, places, values, strict=True):
        axes.bar(at, heights, width, color=_colours(rows)[row])
    axes.vlines(places.ravel(), low.ravel(), high.ravel(), color="0.25", linewidth=0.8)
    axes.plot(
        places.ravel(), _pivot(cells, "baseline_f1").to_numpy().ravel(), "_", color="black", markersize=7
    )
    for index in np.flatnonzero(np.isnan(values).all(0)):
        axes.text(float(index), 0.5, "missing", ha="center", color="0.5")
    axes.set(title=title, ylabel="macro F1", ylim=(0, 1), xlim=(-0.5, len(columns) - 0.5))
    axes.set_xticks(range(len(columns)), columns)
    axes.grid(axis="y")


def _heat_map(axes: Axes, title: str, cells: pd.DataFrame) -> None:
    values = _pivot(cells, "f1")
    if values.notna().any(axis=None):
        values = values.dropna(how="all").dropna(how="all", axis="columns")
    axes.imshow(values, cmap="Blues", vmin=0.5, vmax=0.85, aspect="auto")
    for (row, column), value in np.ndenumerate(values):
        colour = "0.5" if np.isnan(value) else "white" if value > 0.73 else "black"
        text = "missing" if np.isnan(value) else f"{value:.2f}"
        axes.text(column, row, text, ha="center", va="center", c=colour)
    axes.set(title=title, xlabel="tested on", ylabel="trained on")
    axes.set_xticks(range(values.shape[1]), values.columns)
    axes.set_yticks(range(values.shape[0]), [row.split()[-1] for row in values.index])
