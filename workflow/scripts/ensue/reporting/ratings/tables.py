"""A table of ratings, in the paper's shape."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ensue.ratings.answers import read_answers, read_faults
from ensue.records.cells import Cell
from ensue.records.layouts import RatingTable
from ensue.reporting.ratings.kinds import KINDS, examples
from ensue.reporting.ratings.rounds import shown_round
from ensue.reporting.table_files import (
    BRACKETS,
    STATUS_LABELS,
    Row,
    Shown,
    shown,
    warn_of_missing,
    write_grid,
)

logger = logging.getLogger(__name__)


def write_rating_table(path: Path, layout: RatingTable) -> None:
    file = layout["answers"]
    answers, faults = (read_answers(Path(file)), read_faults(Path(file))) if file else ([], [])
    rounds = {label: shown_round(each, answers, faults) for label, each in layout["evaluations"].items()}
    cells = [
        replace(cell, paper=layout["paper"].get(cell.row, {}).get(cell.column))
        for cell in KINDS[layout["kind"]](rounds)
    ]
    warn_of_missing(path, cells)
    for change in _remarks([cell for cell in cells if cell.status != "missing"], "note"):
        logger.warning("%s: %s", path.name, change)
    texts = examples(*rounds.values()) if layout["kind"] == "code_mixing" else {}
    header = [layout["corner"], *dict.fromkeys(cell.column for cell in cells), *texts]
    rows: list[Row] = []
    for row in dict.fromkeys(cell.row for cell in cells):
        own, beside = [cell for cell in cells if cell.row == row], [each[row] for each in texts.values()]
        setup = " ".join(_remarks([replace(cell, setup=_full_setup(cell)) for cell in own], "setup"))
        rows.append([row, *map(_shown, own), *beside, setup.removesuffix(".")])
    notes = [layout["legend"], *_notes(cells)]
    notes += [f"{label}: {note}" if label else note for label, each in rounds.items() for note in each.notes]
    write_grid(path, layout["title"], header, rows, notes, cells)


def _full_setup(cell: Cell) -> str:
    return "missing" if cell.status == "missing" else "; ".join(filter(None, [cell.setup, cell.note]))


def _shown(cell: Cell) -> Shown:
    return shown(cell, 1, paper_format="g") if cell.metric in ("accuracy", "percent") else shown(cell, 2)


def _notes(cells: Sequence[Cell]) -> Iterator[str]:
    if any(cell.paper is not None for cell in cells):
        yield BRACKETS
    for status, label in STATUS_LABELS.items():
        own = [cell for cell in cells if cell.status == status]
        if remarks := _remarks(own, "note" if status == "missing" else "setup", cells):
            yield f"{label}: {' '.join(remarks)}"
    if remarks := _remarks([cell for cell in cells if cell.status != "missing"], "note", cells):
        yield f"Note: {' '.join(remarks)}"


def _remarks(cells: Sequence[Cell], field: str, among: Sequence[Cell] = ()) -> list[str]:
    """Say each thing once, naming its rows or columns unless it holds for all cells."""
    among = among or cells
    by_text: dict[str, list[Cell]] = {}
    for cell in cells:
        if text := getattr(cell, field):
            by_text.setdefault(text.removesuffix("."), []).append(cell)
    return [f"{_places(own, among)}{text}." for text, own in by_text.items()]


def _places(cells: Sequence[Cell], among: Sequence[Cell]) -> str:
    if len(cells) == len(among):
        return ""
    for side in ("row", "column"):
        names = dict.fromkeys(getattr(cell, side) for cell in cells)
        if sum(getattr(cell, side) in names for cell in among) == len(cells):
            return f"{', '.join(names)}: "
    return f"{', '.join(f'{cell.row} {cell.column}' for cell in cells)}: "
