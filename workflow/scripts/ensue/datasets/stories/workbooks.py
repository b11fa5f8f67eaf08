"""What a mended workbook says of its split. Each row carries its own, so no rewording can move a story."""

import math
from collections.abc import Sequence

from ensue.corpora import workbook_columns
from ensue.corpora.sheet_files import whole_number
from ensue.corpora.sheets import SheetError, file_and_row
from ensue.corpora.stories import StoryRow
from ensue.datasets.split_files import UNUSED
from ensue.datasets.stories.duplicates import duplicate_key
from ensue.records.items import SPLITS


def stated_split(row: StoryRow) -> str:
    """It is empty for a row that a writer has added, and for any file that is no such workbook."""
    return row.workbook_cell(workbook_columns.SPLIT).lower()


def placed_rows(rows: Sequence[StoryRow]) -> list[StoryRow]:
    """The rows that state their split, in the order that they had there, however the sheet was sorted."""
    placed, splits = list(filter(stated_split, rows)), (*SPLITS, UNUSED)
    faults = [
        f"{each.row.place}: '{workbook_columns.SPLIT}' must be {', '.join(splits)} or empty, "
        f"not {stated_split(each)[:50]!r}."
        for each in placed
        if stated_split(each) not in splits
    ]
    if faults:
        raise SheetError(faults)
    return sorted(placed, key=_place)


def _place(row: StoryRow) -> float:
    number = whole_number(row.workbook_cell(workbook_columns.PLACE))
    return math.inf if number is None else number


def rows_of_split(rows: Sequence[StoryRow], split: str) -> list[StoryRow]:
    """The rows of a file that is named as one split. A workbook of several splits gives only that one."""
    placed, added = placed_rows(rows), [row for row in rows if not stated_split(row)]
    if len(set(map(stated_split, placed))) <= 1:
        return placed + added
    if added:
        advice = "Fill it in, or name the workbook under `path`, where Ensue chooses a split."
        raise SheetError(
            [f"{each.row.place}: '{workbook_columns.SPLIT}' is empty. {advice}" for each in added]
        )
    if own := [row for row in placed if stated_split(row) == split]:
        return own
    file, _ = file_and_row(rows[0].row.place)
    raise SheetError([f"{file}: no row has {split} under '{workbook_columns.SPLIT}'."])


def without_added_copies(rows: Sequence[StoryRow]) -> list[StoryRow]:
    """Of two equal stories, the one that has a split must be kept, or its id and its writer would change."""
    placed = {duplicate_key(row.story) for row in rows if stated_split(row)}
    if not placed:
        return list(rows)
    return [row for row in rows if stated_split(row) or duplicate_key(row.story) not in placed]
