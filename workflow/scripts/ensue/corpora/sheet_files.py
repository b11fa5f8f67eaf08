"""The cells of a CSV, TSV, XLSX or JSON Lines file, before anything is known about its columns."""

import csv
import io
import json
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from ensue.errors import EnsueError

MAX_MEGABYTES = 64
MAX_UNPACKED_MEGABYTES = 256
DELIMITERS = (",", "\t", ";", "|")

# A row's cells, or why it has none.
Cells = list[str] | ValueError


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_MEGABYTES * 2**20 + 1)
    except OSError as error:
        raise EnsueError(f"Could not read {path}: {error.strerror}.") from error
    if len(raw) > MAX_MEGABYTES * 2**20:
        raise EnsueError(f"{path}: larger than the limit of {MAX_MEGABYTES} MB. Split it into several files.")
    return raw


def delimited_rows(text: str, delimiter: str, quoted: bool = True) -> Iterator[Cells]:
    # Unless strict, the reader silently drops stray quotation marks, or swallows rows up to the next one.
    reader = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    while True:
        try:
            yield next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            yield ValueError(
                f"a quotation mark is not closed or not doubled ({error}). "
                'Write a cell that holds one like this: """Stop,"" she said."'
            )


def workbook_rows(raw: bytes, path: Path) -> dict[str, list[Cells]]:
    """Return the rows of each visible worksheet, with a formula's saved result in its place."""
    from openpyxl import load_workbook  # Slow to import, and most files are not workbooks.

    try:
        if (
            sum(part.file_size for part in ZipFile(io.BytesIO(raw)).infolist())
            > MAX_UNPACKED_MEGABYTES * 2**20
        ):
            raise EnsueError(f"{path}: unpacks to more than the limit of {MAX_UNPACKED_MEGABYTES} MB.")
        sheets: dict[str, list[Cells]] = {}
        with warnings.catch_warnings(action="ignore"):  # About styles and drawings, which are not read.
            for sheet in load_workbook(io.BytesIO(raw), read_only=True, data_only=True).worksheets:
                if sheet.sheet_state == "visible":
                    sheet.reset_dimensions()  # type: ignore[attr-defined]  # Some programs save a wrong size.
                    sheets[sheet.title] = [list(map(as_text, row)) for row in sheet.values]
        return sheets
    except EnsueError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML libraries raise.
        raise EnsueError(f"{path}: not a readable Excel workbook. Save it as .xlsx or CSV.") from error


def json_objects(text: str) -> Iterator[tuple[int, dict[str, str] | ValueError]]:
    """Yield each line's number and its object. A list in it stays JSON text, as it would be in a cell."""
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if not line.strip():
            continue
        try:
            value = json.loads(line)
        except (ValueError, RecursionError) as error:
            yield number, ValueError(f"not JSON ({getattr(error, 'msg', error)}). Write one object per line.")
            continue
        if isinstance(value, dict):
            yield number, {key: as_text(cell) for key, cell in value.items()}
        else:
            yield number, ValueError("not a JSON object. Write one object per line.")


def as_text(value: Any) -> str:
    if value is None or value != value:  # pandas writes an empty cell as NaN.
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else str(value)
