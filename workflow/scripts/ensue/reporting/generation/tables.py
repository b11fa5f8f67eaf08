"""From the measured endings to a row for each system, and a column for each test set and metric."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from ensue.metrics.endings.bleu import bleu
from ensue.metrics.intervals import Array, interval
from ensue.records.cells import Cell, Estimate
from ensue.records.files import read_json_lines
from ensue.records.layouts import CellSource, EndingsTable, GenerationTest, Labels
from ensue.reporting.table_files import STATUS_LABELS, Row, Shown, shown, warn_of_missing, write_grid
from ensue.reporting.table_notes import as_shown

Line = Mapping[str, Any]


def lines_by_place(layout: EndingsTable) -> dict[tuple[str, str], list[Line]]:
    """Return the lines of each system and test set."""
    lines = defaultdict(list)
    for line in read_json_lines(Path(layout["files"]["scores"])) if layout["files"] else []:
        lines[line["system"], line["test"]].append(line)
    return lines


def systems_of(layout: EndingsTable) -> list[str]:
    return list(next(iter(layout["tests"].values()))["systems"])


def labels_of(test: GenerationTest, system: str, *needed: CellSource) -> Labels:
    """Those of the system's source, or of the stories for a baseline, unless a `needed` source is missing."""
    sources = [test["systems"].get(system, test["stories"]), *needed]
    return next((source for source in sources if not source["files"]), sources[0])["labels"]


def measured(lines: Sequence[Line], metric: str) -> Estimate:
    """Return a cell's numbers, on a scale of 0 to 100. The interval resamples the stories."""
    tallies = np.array([_tally(line, metric) for line in lines], dtype=float)
    measure = _corpus_bleu if metric == "corpus_bleu" else _percent
    low, high = interval(tallies, [line["document"] for line in lines], measure)
    value = measure(tallies.sum(0, keepdims=True))[0]
    return {"value": float(value), "runs": 1, "n": len(lines), "ci_low": float(low), "ci_high": float(high)}


def _tally(line: Line, metric: str) -> Sequence[float]:
    if metric == "corpus_bleu":
        return list(line["bleu"])
    return [bleu(line["bleu"], of_sentence=True) / 100 if metric == "bleu" else line[metric], 1]


def _percent(sums: Array) -> Array:
    return 100 * sums[:, 0] / sums[:, 1]


def _corpus_bleu(sums: Array) -> Array:
    return np.array(list(map(bleu, sums.tolist())))


def write_rows(
    path: Path, title: str, names: Mapping[str, str], cells: Sequence[Cell], notes: Sequence[str]
) -> None:
    """`cells` come row by row, and `names` has each metric's heading."""
    warn_of_missing(path, cells)
    groups = [list(own) for _, own in groupby(as_shown(cells), lambda cell: cell.row)]
    header = [Shown(f"{c.column}_{c.metric}", f"{c.column} {names[c.metric]}") for c in groups[0]]
    rows: list[Row] = [
        [own[0].row, *(shown(cell, 1) for cell in own), clauses(cell.setup or "missing" for cell in own)]
        for own in groups
    ]
    write_grid(
        path, title, ["train", *header], rows, [*notes, *_sizes(cells), *_setups(as_shown(cells))], cells
    )


def clauses(texts: Iterable[str]) -> str:
    """Join setups, saying only once what several have in common."""
    return "; ".join(dict.fromkeys(clause for text in texts for clause in text.split("; ")))


def _sizes(cells: Sequence[Cell]) -> list[str]:
    sizes = ", ".join(dict.fromkeys(f"{cell.column} {cell.n:,}" for cell in cells if cell.n))
    spans = [
        cell.ci_high - cell.ci_low for cell in cells if cell.ci_high is not None and cell.ci_low is not None
    ]
    return [f"Test stories: {sizes}. The widest 95% interval spans {max(spans):.1f}."] if spans else []


def _setups(cells: Sequence[Cell]) -> Iterator[str]:
    for status, opening in STATUS_LABELS.items():
        rows: dict[str, dict[str, None]] = defaultdict(dict)
        for cell in (cell for cell in cells if cell.status == status):
            for text in cell.setup.split("; ") if cell.setup else [cell.note]:
                rows[text.removesuffix(".")][cell.row] = None
        texts = defaultdict(list)
        for text, own in rows.items():
            texts[", ".join(own)].append(text)
        if texts:
            yield f"{opening}. " + " ".join(f"{own}: {'; '.join(said)}." for own, said in texts.items())
