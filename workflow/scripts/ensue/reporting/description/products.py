"""Finding the module that makes a description, and saying how its numbers were made."""

import logging
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path

from ensue.records.cells import Cell
from ensue.records.specs import DescriptionSpec
from ensue.reporting.table_files import Shown, shown

logger = logging.getLogger(__name__)

_OPENINGS = {"faithful": "Setup", "substitute": "Substitute for the paper's setup", "missing": "Missing"}


def write_product(path: Path, spec: DescriptionSpec) -> None:
    labels = [source["labels"] for source in spec["parts"].values()]
    for note in dict.fromkeys(each["note"] for each in labels if each["status"] == "missing"):
        logger.warning("%s has missing values. %s", path.name, note)
    import_module(spec["module"]).write(path, spec)


def unmarked(cell: Cell | None, decimals: int = 0) -> Shown:
    """A description names its substitutes in a note."""
    return shown(cell, decimals, mark="")


def setup_of(cells: Iterable[Cell]) -> str:
    return "; ".join(dict.fromkeys(cell.setup or "missing" for cell in cells))


def setup_notes(spec: DescriptionSpec) -> list[str]:
    labels = (source["labels"] for source in spec["parts"].values())
    notes = (f"{_OPENINGS[each['status']]}: {each.get('setup') or each['note']}" for each in labels)
    return list(dict.fromkeys(note.removesuffix(".") + "." for note in notes))
