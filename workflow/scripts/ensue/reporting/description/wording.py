"""How a description shows its numbers, and says how they were made."""

from collections.abc import Iterable

from ensue.records.cells import Cell
from ensue.reporting.description.parts import Layout

_OPENINGS = {"faithful": "Setup", "substitute": "Substitute for the paper's setup", "missing": "Missing"}
BRACKETS = "The paper's figure is in brackets."


def shown(cell: Cell, decimals: int = 0) -> str:
    text = "missing" if cell.value is None else f"{cell.value:,.{decimals}f}"
    return text if cell.paper is None else f"{text} ({cell.paper:,.{decimals}f})"


def setup_of(cells: Iterable[Cell]) -> str:
    return "; ".join(dict.fromkeys(cell.setup or "missing" for cell in cells))


def setup_notes(layout: Layout) -> list[str]:
    labels = (part["labels"] for part in layout["parts"].values())
    notes = (f"{_OPENINGS[each['status']]}: {each.get('setup') or each['note']}" for each in labels)
    return list(dict.fromkeys(note.removesuffix(".") + "." for note in notes))
