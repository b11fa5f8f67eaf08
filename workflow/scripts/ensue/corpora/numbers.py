"""Numbers in the cells of a table, as people and programs in any country write them."""

import math
import re
import unicodedata
from collections.abc import Iterable

# What R, pandas, SPSS, databases, spreadsheets and people put in the place of a missing number.
_BLANK = re.compile(r"[-–—.?]*|[#<]?n[./]?a\.?>?|-?nan|null|none", re.IGNORECASE)
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
_LIKE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")
_SIGNS = str.maketrans({"−": "-", "–": "-", "٫": "."})
# Beside a number as large as this, 1,250 may well mean more than a thousand.
LARGE = 100


def is_blank(cell: str) -> bool:
    return bool(_BLANK.fullmatch(_plain(cell)))


def as_name(cell: str) -> str:
    """Return an id as it was typed. A column that has a blank is often saved with 7.0 for 7."""
    return re.sub(r"^(\d+)[.,]0$", r"\1", cell)


class NumberReader:
    """It is given all the cells that are on one scale, as they show what a comma or a point means."""

    def __init__(self, cells: Iterable[str]) -> None:
        numbers = [cell for cell in map(_plain, cells) if _NUMBER.fullmatch(cell)]
        clear = [cell for cell in numbers if not _LIKE_THOUSANDS.fullmatch(cell)]
        self._decimal_marks = {mark for mark in ".," if any(mark in cell for cell in clear)}
        self._has_large = any(abs(_value(cell)) >= LARGE for cell in clear)

    def read(self, cell: str) -> float | None:
        """Return None for a blank. A ValueError has the words that follow the column's name in a message."""
        if is_blank(cell):
            return None
        text = _plain(cell)
        if not _NUMBER.fullmatch(text) or not math.isfinite(_value(text)):
            raise ValueError(f"must be a number such as 4 or 3.5, or be blank, and not {cell[:50]!r}.")
        grouped = _LIKE_THOUSANDS.fullmatch(text)
        if grouped and self._may_part_thousands(grouped[1]):
            readings = f"{_value(text):g} or {text.replace(grouped[1], '')}"
            raise ValueError(f"is {cell}, which may mean {readings}. Save it without thousands separators.")
        return _value(text)

    def _may_part_thousands(self, mark: str) -> bool:
        if mark in self._decimal_marks:
            return False
        return self._has_large and (mark == "," or "," in self._decimal_marks)


def _plain(cell: str) -> str:
    """An apostrophe before a number only tells a spreadsheet to keep it as text."""
    return unicodedata.normalize("NFKC", cell).translate(_SIGNS).strip().removeprefix("'")


def _value(text: str) -> float:
    return float(text.replace(",", "."))
