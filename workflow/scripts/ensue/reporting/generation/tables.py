"""From the measured endings to a row for each system, and a column for each test set and metric."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from types import MappingProxyType
from typing import Any

import numpy as np

from ensue.datasets.grouped_runs import RunReader
from ensue.metrics.endings.bleu import bleu
from ensue.metrics.intervals import estimate
from ensue.metrics.scores import PERCENT, Array, mean_score, tallied_score
from ensue.records.cells import Cell, Estimate
from ensue.records.files import read_json_lines
from ensue.records.specs import CellSource, EndingsTable, GenerationTest, Labels
from ensue.reporting.table_files import Row, Shown, shown, warn_of_missing, write_grid
from ensue.reporting.table_notes import ONE_SEED, STATUS_LABELS, as_shown, one_seed_notes
from ensue.studies.scores.headings import COLUMN_NOTE

COLUMNS = f"{COLUMN_NOTE} a measure on one test set. A model's row says what it was trained on."

Line = Mapping[str, Any]


def lines_by_place(spec: EndingsTable) -> dict[tuple[str, str], list[Line]]:
    """Return the lines of each system and test set, each with its story's `group`."""
    lines: dict[tuple[str, str], list[Line]] = defaultdict(list)
    reader = RunReader()
    for line in read_json_lines(Path(spec["files"]["scores"])) if spec["files"] else []:
        groups = reader.groups(spec["tests"][line["test"]]["stories"]["files"]["test"])
        lines[line["system"], line["test"]].append({**line, "group": groups[line["item"], line["document"]]})
    return lines


def systems_of(spec: EndingsTable) -> list[str]:
    return list(next(iter(spec["tests"].values()))["systems"])


def labels_of(test: GenerationTest, system: str, *needed: CellSource) -> Labels:
    """The labels of the system's source, or of the stories for a baseline.

    If a `needed` source is missing, so is the cell.
    """
    sources = [test["systems"].get(system, test["stories"]), *needed]
    return next((source for source in sources if not source["files"]), sources[0])["labels"]


def measured(lines: Sequence[Line], metric: str) -> Estimate:
    """Return a cell's numbers, on a scale of 0 to 100."""
    groups = [line["group"] for line in lines]
    if metric == "corpus_bleu":
        counts = np.array([line["bleu"] for line in lines], dtype=float).reshape(len(lines), 1, 1, -1)
        return estimate(tallied_score(counts, groups, _corpus_bleu, PERCENT))
    values = [
        bleu(line["bleu"], of_sentence=True) if metric == "bleu" else 100 * line[metric] for line in lines
    ]
    return estimate(mean_score(values, groups, PERCENT))


def noted(test: GenerationTest, system: str, note: str) -> str:
    """A generator is trained once, and a baseline not at all."""
    return f"{ONE_SEED}; {note}" if system in test["systems"] else note


def _corpus_bleu(sums: Array) -> Array:
    return np.apply_along_axis(lambda counts: bleu(counts.tolist()), -1, sums)


def write_rows(
    path: Path,
    title: str,
    names: Mapping[str, str],
    cells: Sequence[Cell],
    notes: Sequence[str],
    digits: Mapping[str, int] = MappingProxyType({}),
) -> None:
    """`cells` come row by row. `names` has each metric's heading, and `digits` its decimals if not one."""
    warn_of_missing(path, cells)
    groups = [list(own) for _, own in groupby(as_shown(cells), lambda cell: cell.row)]
    header = [Shown(f"{c.column}_{c.metric}", f"{c.column} {names[c.metric]}") for c in groups[0]]
    rows: list[Row] = [
        [
            own[0].row,
            *(shown(cell, digits.get(cell.metric, 1)) for cell in own),
            clauses(cell.setup or "missing" for cell in own),
        ]
        for own in groups
    ]
    notes = [COLUMNS, *notes, *_sizes(cells), *one_seed_notes(cells), *_setups(as_shown(cells))]
    write_grid(path, title, ["train", *header], rows, notes, cells)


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
