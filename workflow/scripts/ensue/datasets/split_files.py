"""A split as a file of ids, which a user is given and may hand back to freeze it."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from ensue.corpora.sheets import Columns, NoHeaderError, SheetError, read_sheet
from ensue.errors import EnsueError
from ensue.records.escaping import not_a_formula
from ensue.records.files import atomic

UNUSED = "unused"
_COLUMNS = {"ids": Columns(("id", "split"), ("fingerprint",))}


class SplitRow(NamedTuple):
    """A `fingerprint` recognises a text whose id has changed. A file made by hand needs none."""

    id: str
    split: str
    fingerprint: str = ""


def write_split_file(path: Path, rows: Iterable[SplitRow]) -> None:
    with atomic(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(SplitRow._fields)
        writer.writerows(map(not_a_formula, row) for row in rows)


def read_split_file(path: Path, splits: Sequence[str], language: str) -> list[SplitRow]:
    rows: dict[str, SplitRow] = {}
    faults: list[str] = []
    try:
        for row in read_sheet(path.expanduser(), _COLUMNS, faults, language):
            id, split = _without_apostrophe(row.cells.get("id", "")), row.cells.get("split", "").lower()
            if not id:
                faults.append(f"{row.place}: the id is empty.")
            elif split not in splits:
                faults.append(f"{row.place}: the split must be {' or '.join(splits)}, not {split[:50]!r}.")
            elif id in rows:
                faults.append(f"{row.place}: the id {id[:80]!r} is listed twice.")
            else:
                rows[id] = SplitRow(id, split, row.cells.get("fingerprint", ""))
    except NoHeaderError as error:
        raise EnsueError(f"{error} A file of ids has the headers id and split.") from error
    if faults:
        raise SheetError(faults)
    return list(rows.values())


def _without_apostrophe(id: str) -> str:
    """Undo `not_a_formula`."""
    return id[1:] if not_a_formula(id[1:]) == id else id
