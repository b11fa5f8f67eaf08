"""Rows by column name, from tables as people and spreadsheets save them."""

import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from pathlib import Path

from ensue.corpora import sheet_files
from ensue.corpora.decoding import decode
from ensue.corpora.sheet_files import Cells, Objects
from ensue.errors import EnsueError

logger = logging.getLogger(__name__)

SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".xlsx", ".xlsm", ".jsonl", ".ndjson", ".json", ".parquet")
OTHER_SPREADSHEETS = (".xls", ".xlsb", ".ods", ".numbers", ".gsheet")
HEADER_WITHIN_ROWS = 50
MAX_LISTED_FAULTS = 1000
# NUL, a byte-order mark, a carriage return as Excel escapes it, and terminal colours.
_INVISIBLE = re.compile("[\0\ufeff]|_x000D_|\x1b\\[[0-9;]*m")


@dataclass(frozen=True)
class Columns:
    """One set of headers that a table may have. Case, spaces and punctuation in them do not count.

    A set with a `marker` is tried only on a table that has this header, and then no other set is.
    """

    required: tuple[str, ...]
    optional: tuple[str, ...] = ()
    marker: str = ""

    @property
    def are_numbers(self) -> bool:
        """Numbers name the columns of a table that has no header, from 1."""
        return bool(self.required) and all(map(_is_column_number, self.required))


@dataclass(frozen=True, slots=True)
class Row:
    """`place` names the file and row, `layout` the set of columns. `cells` lacks any missing column.

    `untidied` has them with their line breaks and spaces. A table whose columns go by number has no header.
    `all_headers` and `all_cells` are the whole row, with the columns that the layout does not name.
    """

    place: str
    layout: str
    cells: Mapping[str, str]
    untidied: Mapping[str, str] = field(default_factory=dict)
    has_header: bool = True
    all_headers: Sequence[str] = ()
    all_cells: Sequence[str] = ()


class SheetError(EnsueError):
    """Everything that is wrong with some tables, so that one round of editing mends them."""

    def __init__(self, faults: Sequence[str]) -> None:
        super().__init__(faults)
        self.faults = list(faults)

    def __str__(self) -> str:
        if len(self.faults) == 1:
            return self.faults[0]
        unlisted = len(self.faults) - MAX_LISTED_FAULTS
        lines = self.faults[:MAX_LISTED_FAULTS] + ([f"... and {unlisted} more."] if unlisted > 0 else [])
        return "\n  ".join([f"{len(self.faults)} faults:", *lines])


class NoHeaderError(EnsueError):
    """No row of the file resembles any of the sets of columns."""


def read_sheet(
    path: Path, layouts: Mapping[str, Columns], faults: list[str], language: str = ""
) -> Iterator[Row]:
    """Yield the rows under the header that fits one of `layouts` best, without the blank ones.

    A missing column or an unreadable row is added to `faults`, and reading goes on. The `language` names
    the code page of a file that is not in Unicode.
    """
    if path.suffix.lower() in OTHER_SPREADSHEETS:
        raise EnsueError(f"{path}: {path.suffix} files cannot be read. Save it as .xlsx or CSV.")
    raw = sheet_files.read_bytes(path)
    if not raw:
        raise EnsueError(f"{path}: the file is empty.")
    if raw.startswith(b"PK\x03\x04") or path.suffix.lower() in (".xlsx", ".xlsm"):
        return _workbook(path, sheet_files.workbook_rows(raw, path), layouts, faults)
    if raw.startswith(b"PAR1") or path.suffix.lower() == ".parquet":
        return _records(path, sheet_files.parquet_objects(raw, path), layouts, faults)
    if raw.startswith(b"<?xml") or sheet_files.suffix_of(path) == ".xml":
        return _records(path, sheet_files.xml_objects(raw, path), layouts, faults)
    text = decode(raw, str(path), language)
    if _is_json(path, text):
        return _records(path, sheet_files.json_objects(text), layouts, faults)
    return _delimited(path, text, layouts, faults)


def has_header(path: Path, layouts: Mapping[str, Columns]) -> bool:
    """Tell whether a text file starts like a table in one of `layouts`."""
    try:
        # The known headers are English, and the same in every code page.
        text = decode(sheet_files.read_bytes(path), str(path), "en", warn=logger.debug)
    except EnsueError:
        return False
    if not _is_json(path, text):
        return bool(_headers_by_delimiter(text, layouts))
    keys = (list(record) for _, record in sheet_files.json_objects(text) if isinstance(record, dict))
    return bool(_find_header(keys, layouts))


def file_and_row(place: str) -> tuple[str, int]:
    """The file, with its sheet if it has several, and the row as a spreadsheet numbers it, or the line."""
    file, _, row = place.rpartition(", ")
    return file, int(row.rpartition(" ")[2])


def tidy(text: str) -> str:
    """Undo what cannot be seen in a cell: line breaks, odd spaces, padding and accents stored apart."""
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).strip("\u200b").split())


@lru_cache(maxsize=4096)
def header_key(header: str) -> str:
    folded = unicodedata.normalize("NFKC", header).casefold()
    return "".join(letter for letter in folded if unicodedata.category(letter)[0] in "LMNS") or folded.strip()


@dataclass(frozen=True)
class _Header:
    number: int
    cells: Sequence[str]
    layout: str
    columns: Columns
    positions: Mapping[str, list[int]]

    @property
    def fit(self) -> tuple[bool, int]:
        found = sum(name in self.positions for name in self.columns.required)
        return found == len(self.columns.required), found

    def faults(self, place: str) -> Iterator[str]:
        for name in self.columns.required:
            if name not in self.positions:
                yield f"{place}: the column '{name}' is missing."
            elif len(self.positions[name]) > 1:
                yield f"{place}: the column '{name}' occurs {len(self.positions[name])} times. Keep one."

    def row(self, place: str, cells: Sequence[str]) -> Row:
        values = {name: cells[at] if at < len(cells) else "" for name, (at, *_) in self.positions.items()}
        tidied = {name: tidy(cell) for name, cell in values.items()}
        return Row(place, self.layout, tidied, values, self.number > 0, self.cells, cells)


def _find_header(rows: Iterable[Cells], layouts: Mapping[str, Columns]) -> _Header | None:
    headers = []
    for number, cells in enumerate(islice(rows, HEADER_WITHIN_ROWS), 1):
        if isinstance(cells, ValueError):
            continue
        found: dict[str, list[int]] = {}
        for at, cell in enumerate(cells):
            if len(cell) < 1000:
                found.setdefault(header_key(cell), []).append(at)
        for layout, columns in layouts.items():
            if columns.marker and header_key(columns.marker) not in found:
                continue
            names = (*columns.required, *columns.optional)
            positions = {name: found[header_key(name)] for name in names if header_key(name) in found}
            headers.append(_Header(number, cells, layout, columns, positions))
    marked = [header for header in headers if header.columns.marker]
    best = max(marked or headers, key=lambda header: header.fit, default=None)
    return best if best and (best.fit[0] or best.fit[1] >= 2) else None


def _is_column_number(name: str) -> bool:
    return name.isascii() and name.isdecimal()


def _header_or_numbers(rows: Iterable[Cells], layouts: Mapping[str, Columns]) -> _Header | None:
    """Where no row has all the numbers that name the columns, the table counts as having no header."""
    first_rows = list(islice(rows, HEADER_WITHIN_ROWS))
    header = _find_header(first_rows, layouts)
    numbered = [name for name, columns in layouts.items() if columns.are_numbers]
    if not numbered or (header and (header.fit[0] or header.columns.marker)):
        return header
    widths = Counter(len(cells) for cells in first_rows if isinstance(cells, list) and any(cells))
    if not widths:
        return None
    ((width, _),) = widths.most_common(1)
    columns = layouts[numbered[0]]
    numbers = [str(number) for number in range(1, width + 1)]
    positions = {name: [int(name) - 1] for name in (*columns.required, *columns.optional) if name in numbers}
    return _Header(0, numbers, numbered[0], columns, positions) if width > 1 else None


def _body(
    source: str, rows: Iterable[Cells], header: _Header, faults: list[str], ragged: bool
) -> Iterator[Row]:
    width = len(header.cells)
    if header.number:
        faults.extend(header.faults(f"{source}, row {header.number}"))
    elif absent := [name for name in header.columns.required if name not in header.positions]:
        raise EnsueError(f"{source}: there is no column {absent[0]}. They count from 1 to {width}.")
    named = max(at for at, cell in enumerate(header.cells, 1) if cell.strip())
    for number, cells in enumerate(islice(rows, header.number, None), header.number + 1):
        place = f"{source}, row {number}"
        if isinstance(cells, ValueError):
            faults.append(f"{place}: {cells}")
        elif not ragged and len(cells) > width and any(map(str.strip, cells[named:])):
            usual = f"under {width} headers" if header.number else f"where most rows have {width}"
            faults.append(
                f"{place}: {len(cells)} cells {usual}. "
                "Put quotation marks around any cell that holds the separator."
            )
        elif any(cells):
            row = header.row(place, cells)
            filled = [name for name in header.columns.required if row.cells.get(name)]
            # This leaves out rows that are numbered but not filled in, and the headers of joined files.
            if any(header_key(name) != header_key(row.cells[name]) for name in filled):
                yield row


def _is_json(path: Path, text: str) -> bool:
    return sheet_files.suffix_of(path) in (".jsonl", ".ndjson", ".json") or text.lstrip().startswith('{"')


def _headers_by_delimiter(text: str, layouts: Mapping[str, Columns]) -> dict[str, _Header]:
    return {
        delimiter: header
        for delimiter in sheet_files.DELIMITERS
        if (header := _header_or_numbers(sheet_files.delimited_rows(text[: 2**17], delimiter), layouts))
    }


def _delimited(path: Path, text: str, layouts: Mapping[str, Columns], faults: list[str]) -> Iterator[Row]:
    headers = _headers_by_delimiter(text, layouts)
    if not headers:
        raise _no_header(path, text.lstrip().partition("\n")[0])
    delimiter = max(headers, key=lambda delimiter: _evidence(text, delimiter, headers[delimiter]))
    header, rows = headers[delimiter], sheet_files.delimited_rows(text, delimiter)
    if delimiter == "\t" and _is_unquoted(text, header):
        rows = sheet_files.delimited_rows(text, delimiter, quoted=False)
    return _body(str(path), rows, header, faults, ragged=False)


def _evidence(text: str, delimiter: str, header: _Header) -> tuple[int, ...]:
    """How well a delimiter explains a file. Without a header, the right one gives rows of one width."""
    if header.number:
        return (*header.fit, 1)
    rows = islice(sheet_files.delimited_rows(text[: 2**17], delimiter), HEADER_WITHIN_ROWS)
    even_rows = sum(isinstance(cells, list) and len(cells) == len(header.cells) for cells in rows)
    # Sentences have commas of their own, but no tabs.
    return (*header.fit, 0, delimiter == "\t", even_rows, delimiter != ",")


def _is_unquoted(text: str, header: _Header) -> bool:
    """Excel quotes the cells of a tab-separated file. Google Sheets does not: there, quotes are dialogue."""
    for cells in islice(sheet_files.delimited_rows(text, "\t"), header.number, None):
        if isinstance(cells, ValueError):
            return True
        # Dialogue that runs over several sentences looks like one quoted cell with tabs in it.
        if any("\t" in cell and (len(cells) != len(header.cells) or "\n" in cell) for cell in cells):
            return True
    return False


def _workbook(
    path: Path, sheets: Mapping[str, list[Cells]], layouts: Mapping[str, Columns], faults: list[str]
) -> Iterator[Row]:
    headers = {name: header for name, rows in sheets.items() if (header := _header_or_numbers(rows, layouts))}
    if not headers:
        rows = (cells for rows in sheets.values() for cells in rows if isinstance(cells, list) and any(cells))
        raise _no_header(path, ", ".join(next(rows, [])))
    # The other sheets of a workbook that Ensue wrote hold instructions and counts.
    headers = {name: header for name, header in headers.items() if header.columns.marker} or headers
    if len(headers) > 1:
        logger.warning("%s: the sheets %s are read as one table.", path, ", ".join(map(repr, headers)))
    for name, header in headers.items():
        source = f"{path}, sheet '{name}'" if len(sheets) > 1 else str(path)
        yield from _body(source, sheets[name], header, faults, ragged=True)


def _records(
    path: Path, records: Objects, layouts: Mapping[str, Columns], faults: list[str]
) -> Iterator[Row]:
    headers: dict[tuple[str, ...], _Header | None] = {}
    for where, record in records:
        place = f"{path}, {where}"
        if isinstance(record, ValueError):
            faults.append(f"{place}: {record}")
            continue
        keys = tuple(record)
        if is_first := keys not in headers:
            headers[keys] = _find_header([list(keys)], layouts)
        if header := headers[keys]:
            # As for a table's header, once is enough.
            faults.extend(header.faults(place) if is_first else ())
            yield header.row(place, list(record.values()))
        elif any(record.values()):
            faults.append(f"{place}: none of the expected keys among {', '.join(keys)[:200]}.")
    if headers and not any(headers.values()):
        raise _no_header(path, ", ".join(next(iter(headers))))


def _no_header(path: Path, start: str) -> EnsueError:
    if not start.strip():
        return EnsueError(f"{path}: the file is empty.")
    return NoHeaderError(f"{path}: found no header. The file starts with {start.strip()[:200]!r}.")
