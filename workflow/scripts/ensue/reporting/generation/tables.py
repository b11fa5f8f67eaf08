"""A row for each system, and a column for each test set and metric."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from pathlib import Path

from ensue.records.cells import Cell
from ensue.reporting.grids import Grid, Value
from ensue.reporting.table_files import write_table

logger = logging.getLogger(__name__)

_OPENINGS = {"faithful": "Setup", "substitute": "† Not the paper's setup", "missing": "Missing"}


def write_rows(
    path: Path, title: str, names: Mapping[str, str], cells: Sequence[Cell], notes: Sequence[str]
) -> None:
    """`cells` come row by row, and `names` has each metric's heading."""
    for note in dict.fromkeys(cell.note for cell in cells if cell.status == "missing"):
        logger.warning("%s has missing cells. %s", path.name, note)
    rows = {row: list(own) for row, own in groupby(cells, lambda cell: cell.row)}
    first = next(iter(rows.values()))
    data: list[list[Value]] = [
        [row, *(cell.value and round(cell.value, 1) for cell in own), _setup(own)]
        for row, own in rows.items()
    ]
    readable = [[row, *map(_shown, own)] for row, own in rows.items()]
    write_table(
        path,
        Grid(title, ["train", *(f"{cell.column}_{cell.metric}" for cell in first), "setup"], data),
        Grid(
            title,
            ["train", *(f"{cell.column} {names[cell.metric]}" for cell in first)],
            readable,
            [*notes, *_sizes(cells), *_setups(cells)],
        ),
        cells,
    )


def _shown(cell: Cell) -> str:
    text = "missing" if cell.value is None else f"{cell.value:.1f}" + "†" * (cell.status == "substitute")
    return text if cell.paper is None else f"{text} ({cell.paper:.1f})"


def clauses(texts: Iterable[str]) -> str:
    """Join setups, saying only once what several have in common."""
    return "; ".join(dict.fromkeys(clause for text in texts for clause in text.split("; ")))


def _setup(cells: Sequence[Cell]) -> str:
    return clauses(cell.setup or "missing" for cell in cells)


def _sizes(cells: Sequence[Cell]) -> list[str]:
    sizes = ", ".join(dict.fromkeys(f"{cell.column} {cell.n:,}" for cell in cells if cell.n))
    spans = [
        cell.ci_high - cell.ci_low for cell in cells if cell.ci_high is not None and cell.ci_low is not None
    ]
    return [f"Test stories: {sizes}. The widest 95% interval spans {max(spans):.1f}."] if spans else []


def _setups(cells: Sequence[Cell]) -> list[str]:
    notes = []
    for status, opening in _OPENINGS.items():
        rows: dict[str, dict[str, None]] = {}
        for cell in (cell for cell in cells if cell.status == status):
            for text in cell.setup.split("; ") if cell.setup else [cell.note]:
                rows.setdefault(text.removesuffix("."), {})[cell.row] = None
        texts: dict[str, list[str]] = {}
        for text, own in rows.items():
            texts.setdefault(", ".join(own), []).append(text)
        if texts:
            notes.append(
                f"{opening}. " + " ".join(f"{own}: {'; '.join(said)}." for own, said in texts.items())
            )
    return notes
