"""The scores that another program gave to rated texts."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from ensue.corpora.numbers import NumberReader, as_name
from ensue.corpora.sheets import Columns, NoHeaderError, SheetError, read_sheet, tidy
from ensue.errors import EnsueError
from ensue.records.categories import read_categories
from ensue.records.items import Item

USUAL_COLUMN = "score"
# A row names its text under the first of these that the file has. Ensue's own predictions have `item`.
_KEYS = ("id", "item", "text")
NAMED_IDS = 10


def scores_in_column(listing: Path, column: str, items: Sequence[Item]) -> list[float]:
    """`listing` has that column of the texts' own table."""
    cells = read_categories(listing)
    return _numbers({item.id: [cells[item.id][column]] for item in items}, f"The column '{column}'")


def scores_in_file(path: Path, column: str, items: Sequence[Item]) -> list[float]:
    """The file may score other texts too, such as those of another split."""
    faults: list[str] = []
    layouts = {key: Columns((key, column)) for key in _KEYS}
    try:
        rows = list(read_sheet(path, layouts, faults, items[0].language))
    except NoHeaderError as error:
        raise EnsueError(f"{error} It needs the columns `id` and `{column}`, or `text` for `id`.") from error
    if faults:
        raise SheetError(faults)
    by_id, by_text = defaultdict(list), defaultdict(list)
    for row in rows:
        if row.layout == "text":
            by_text[row.cells["text"]].append(row.cells[column])
        else:
            by_id[as_name(row.cells[row.layout])].append(row.cells[column])
    cells = {item.id: by_id[item.id] or by_text[tidy(item.candidates[0])] for item in items}
    return _numbers(cells, f"{path}: '{column}'")


def _numbers(cells: Mapping[str, Sequence[str]], place: str) -> list[float]:
    """A text that has no score is refused, as a measure could gain by passing over the hard ones."""
    reader = NumberReader(cell for own in cells.values() for cell in own)
    scores: list[float] = []
    faults = []
    ids_by_fault = defaultdict(list)
    for id, own in cells.items():
        try:
            found = [score for score in dict.fromkeys(map(reader.read, own)) if score is not None]
        except ValueError as error:
            faults.append(f"{place}, for the text '{id}', {error}")
            continue
        if len(found) != 1:
            ids_by_fault["several scores" if found else "no score"].append(id)
        scores += found
    for fault, ids in ids_by_fault.items():
        named = ", ".join(id[:80] for id in ids[:NAMED_IDS]) + (", …" if len(ids) > NAMED_IDS else "")
        faults.append(f"{place} has {fault} for {len(ids):,} of the {len(cells):,} texts: {named}.")
    if faults:
        raise SheetError(faults)
    return scores
