"""Figures of scores, drawn from finished tables' cells."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.typing import ColorType

from ensue.metrics.metric import Metric, metric_named
from ensue.records.cells import BASELINE, Cell
from ensue.records.jobs import CELLS
from ensue.records.specs import ScoreFigure
from ensue.reporting.figure_files import figure_files
from ensue.reporting.headings import printed, printed_cells
from ensue.reporting.score_plots import write_score_plot
from ensue.reporting.step_plots import write_step_plot
from ensue.reporting.table_files import read_cells, read_table
from ensue.reporting.table_notes import direction_notes, main_metric, one_seed_notes

# A heat map's colours span these shares of the metric's scale, counted from its worst end.
PALEST, DARKEST, WHITE_TEXT = 0.5, 0.85, 0.73


def write_score_figure(path: Path, spec: ScoreFigure, files: Sequence[Path]) -> None:
    """`files` are the cells of each of its tables."""
    stems = {name: str(file).removesuffix(CELLS) for name, file in zip(spec["tables"], files, strict=False)}
    tables = {name: read_table(stem)[1] for name, stem in stems.items()}
    first, *_ = tables.values()
    if spec["kind"] == "intervals":
        headings = spec.get("headings", {})
        write_score_plot(path, printed(spec["title"], headings), printed_cells(first, headings))
        return
    if spec["kind"] == "steps":
        write_step_plot(path, spec["title"], first, spec["lines"])
        return
    metric = metric_named(main_metric(first))
    cells = pd.concat(map(read_cells, stems.values()), keys=list(stems))
    notes = [*direction_notes([metric]), *_setup_notes(cells, metric), *_seed_notes(tables)]
    if spec["kind"] == "heatmap":
        _write_heat_maps(path, spec["title"], cells, metric, notes)
    else:
        _write_bars(path, spec["title"], cells, metric, notes)


def _setup_notes(cells: pd.DataFrame, metric: Metric) -> list[str]:
    setups = cells[(cells["status"] == "substitute") & (cells["metric"] == metric.name)]["setup"]
    clauses = "; ".join(dict.fromkeys(clause for setup in setups for clause in setup.split("; ")))
    opening = "Not the paper's setup" if cells["paper"].notna().any() else "Setup"
    return [f"{opening}: {clauses}."] if clauses else []


def _seed_notes(tables: Mapping[str, Sequence[Cell]]) -> list[str]:
    """A note names its table, unless all tables have the same."""
    by_table = {name: one_seed_notes(cells) for name, cells in tables.items()}
    first, *others = by_table.values()
    if all(notes == first for notes in others):
        return first
    return [f"{name}: {note}" for name, notes in by_table.items() for note in notes]


def _write_heat_maps(path: Path, title: str, cells: pd.DataFrame, metric: Metric, notes: list[str]) -> None:
    if cells["value"].isna().any():
        notes = [*notes, "Languages and rows that are missing altogether are left out."]
    domains = cells.groupby(cells["row"].str.split().str[0], sort=False)
    with figure_files(path, title, (8, 4.2), notes) as figure:
        for place, (domain, own) in enumerate(domains, 1):
            _heat_map(figure.add_subplot(1, len(domains), place), domain, own, metric)


def _write_bars(path: Path, title: str, cells: pd.DataFrame, metric: Metric, notes: list[str]) -> None:
    names = cells.index.unique(level=0)
    with figure_files(path, title, (9, 6), ["Whiskers are 95% intervals.", *notes]) as figure:
        for place, name in enumerate(names, 1):
            _bars(figure.add_subplot(len(names), 1, place), name, cells.loc[name], metric)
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


def _bars(axes: Axes, title: str, cells: pd.DataFrame, metric: Metric) -> None:
    rows, columns = cells["row"].unique(), cells["column"].unique()
    values, low, high = (
        _pivot(cells, metric.name, field).to_numpy() for field in ("value", "ci_low", "ci_high")
    )
    width = 0.85 / len(rows)
    places = np.arange(len(columns)) + width * (np.arange(len(rows))[:, None] - (len(rows) - 1) / 2)
    for row, at, heights in zip(rows, places, values, strict=True):
        axes.bar(at, heights, width, color=_colours(rows)[row])
    axes.vlines(places.ravel(), low.ravel(), high.ravel(), color="0.25", linewidth=0.8)
    baselines = _pivot(cells, BASELINE + metric.name).to_numpy()
    axes.plot(places.ravel(), baselines.ravel(), "_", color="black", markersize=7)
    for index in np.flatnonzero(np.isnan(values).all(0)):
        axes.text(float(index), sum(metric.scale) / 2, "missing", ha="center", color="0.5")
    axes.set(title=title, ylabel=metric.title, ylim=metric.scale, xlim=(-0.5, len(columns) - 0.5))
    axes.set_xticks(range(len(columns)), columns)
    axes.grid(axis="y")


def _heat_map(axes: Axes, title: str, cells: pd.DataFrame, metric: Metric) -> None:
    values = _pivot(cells, metric.name)
    if values.notna().any(axis=None):
        values = values.dropna(how="all").dropna(how="all", axis="columns")
    shares = (values - metric.scale.lowest) / metric.scale.span
    if not metric.is_higher_better:
        shares = 1 - shares
    axes.imshow(shares, cmap="Blues", vmin=PALEST, vmax=DARKEST, aspect="auto")
    for (row, column), value in np.ndenumerate(values):
        if np.isnan(value):
            text, colour = "missing", "0.5"
        else:
            text, colour = (
                metric.printed(value),
                "white" if shares.iloc[row, column] > WHITE_TEXT else "black",
            )
        axes.text(column, row, text, ha="center", va="center", c=colour)
    axes.set(title=title, xlabel="tested on", ylabel="trained on")
    axes.set_xticks(range(values.shape[1]), values.columns)
    axes.set_yticks(range(values.shape[0]), [row.split()[-1] for row in values.index])
