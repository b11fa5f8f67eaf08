"""Filling planned cells from saved predictions."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import Any

from ensue.metrics.accuracy import is_tie
from ensue.metrics.classification import METRICS, measures, tally
from ensue.metrics.intervals import interval
from ensue.records.cells import Cell
from ensue.records.predictions import read_predictions

FEW_DOCUMENTS = 20


def measured_cells(layout: Mapping[str, Any]) -> list[Cell]:
    """`layout` is what `ensue.studies.tables` planned: each cell with its predictions, a file per seed."""
    measure = cache(_measure)
    cells = []
    for planned in layout["cells"]:
        cell = Cell(**planned["cell"])
        if files := tuple(planned["predictions"]):
            cell = replace(cell, **measure(files)[cell.metric.removeprefix("baseline_")])
        cells.append(cell)
    return cells


def _measure(files: tuple[str, ...]) -> dict[str, dict[str, Any]]:
    runs = [read_predictions(Path(file)) for file in files]
    tallies, documents = tally(runs), [prediction.document for prediction in runs[0]]
    values = measures(tallies.sum(0))
    low, high = interval(tallies, documents, lambda confusions: measures(confusions).mean(-2))
    notes = []
    if ties := fmean(sum(map(is_tie, run)) for run in runs):
        notes.append(f"ties, counted wrong: {ties:.4g}")
    if len(set(documents)) < FEW_DOCUMENTS:
        notes.append(f"only {len(set(documents))} test documents")
    return {
        metric: {
            "value": float(values[:, index].mean()),
            "std": float(values[:, index].std()) if len(runs) > 1 else None,
            "runs": len(runs),
            "n": len(documents),
            "ci_low": float(low[index]),
            "ci_high": float(high[index]),
            "note": "; ".join(notes),
        }
        for index, metric in enumerate(METRICS)
    }
