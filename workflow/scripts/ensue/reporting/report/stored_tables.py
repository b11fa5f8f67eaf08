"""Reading a finished table's files back."""

import csv
import re
from pathlib import Path
from typing import Any

from ensue.errors import EnsueError
from ensue.records.cells import Cell
from ensue.reporting.grids import Grid

_NUMBERS = ("value", "std", "runs", "n", "ci_low", "ci_high", "paper")
_TEXTS = ("row", "column", "metric", "status", "setup", "note")


def read_table(stem: str) -> tuple[Grid, list[Cell]]:
    """Return a table as it is shown to readers, and its cells."""
    try:
        with Path(f"{stem}.cells.csv").open(encoding="utf-8-sig", newline="") as file:
            cells = list(map(_cell, csv.DictReader(file)))
        return _grid(Path(f"{stem}.md").read_text("utf-8")), cells
    except (ValueError, KeyError, TypeError, csv.Error) as error:
        raise EnsueError(
            f"{stem}.cells.csv or {stem}.md was changed after Ensue wrote it. "
            f"Delete both, and ask for {stem}.csv again."
        ) from error


def _cell(row: dict[str, str]) -> Cell:
    fields: dict[str, Any] = {name: float(row[name]) if row[name] else None for name in _NUMBERS}
    # The quotation mark only kept a spreadsheet from reading a formula.
    fields |= {name: re.sub(r"^'(?=\s*[=+\-@])", "", row[name]) for name in _TEXTS}
    return Cell(**fields)


def _grid(markdown: str) -> Grid:
    title, table, *notes = markdown.strip().split("\n\n")
    header, _, *rows = (re.findall(r"\|((?:\\.|[^\\|])*)(?=\|)", line) for line in table.split("\n"))
    return Grid(
        _plain(title[2:-2]),
        list(map(_plain, header)),
        [list(map(_plain, row)) for row in rows],
        list(map(_plain, notes)),
    )


def _plain(markdown: str) -> str:
    return re.sub(r"\\(.)", r"\1", markdown).strip()
