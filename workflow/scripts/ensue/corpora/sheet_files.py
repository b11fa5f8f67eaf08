"""The cells of a CSV, TSV, XLSX, Parquet, XML or JSON Lines file, before its columns are known."""

import ast
import csv
import io
import json
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from zipfile import ZipFile

from ensue.corpora.input_files import DECOMPRESSORS, explaining_damage
from ensue.corpora.limits import MAX_MEGABYTES
from ensue.errors import EnsueError

MAX_UNPACKED_MEGABYTES = 256
MAX_COLUMNS = 256  # A worksheet may be formatted all the way to its 16,384th.
DELIMITERS = (",", "\t", ";", "|")
_PYTHON_TEXT = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""

# A row's cells, or why it has none.
Cells = list[str] | ValueError
# The place of each record, and its cells by name or why it has none.
Objects = Iterator[tuple[str, dict[str, str] | ValueError]]


def suffix_of(path: Path) -> str:
    """Return a file's suffix or, if it is compressed, the suffix of the file inside."""
    return (path.with_suffix("") if path.suffix.lower() in DECOMPRESSORS else path).suffix.lower()


def is_json_name(path: Path) -> bool:
    return suffix_of(path) in (".jsonl", ".ndjson", ".json")


def read_bytes(path: Path) -> bytes:
    with explaining_damage(str(path)), DECOMPRESSORS.get(path.suffix.lower(), open)(path, "rb") as file:
        raw: bytes = file.read(MAX_MEGABYTES * 2**20 + 1)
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
        _check_unpacked(sum(part.file_size for part in ZipFile(io.BytesIO(raw)).infolist()), path)
        sheets: dict[str, list[Cells]] = {}
        with warnings.catch_warnings(action="ignore"):  # About styles and drawings, which are not read.
            for sheet in load_workbook(io.BytesIO(raw), read_only=True, data_only=True).worksheets:
                if sheet.sheet_state == "visible":
                    sheet.reset_dimensions()  # Some programs save a wrong size.
                    sheets[sheet.title] = [list(map(as_text, row[:MAX_COLUMNS])) for row in sheet.values]
        return sheets
    except EnsueError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML libraries raise.
        raise EnsueError(f"{path}: not a readable Excel workbook. Save it as .xlsx or CSV.") from error


def _check_unpacked(size: int, path: Path) -> None:
    if size > MAX_UNPACKED_MEGABYTES * 2**20:
        raise EnsueError(f"{path}: unpacks to more than the limit of {MAX_UNPACKED_MEGABYTES} MB.")


def parquet_objects(raw: bytes, path: Path) -> Objects:
    from pyarrow import ArrowException

    from ensue.corpora.parquet_files import parquet_batches, stored_bytes

    try:
        file, size = io.BytesIO(raw), 0
        _check_unpacked(stored_bytes(file), path)
        rows: list[dict[str, Any]] = []
        for batch in parquet_batches(file):
            size += batch.nbytes
            _check_unpacked(size, path)
            rows += batch.to_pylist()
    except (ArrowException, OSError) as error:
        raise EnsueError(f"{path}: not a readable Parquet file. It may be cut short.") from error
    for number, row in enumerate(rows, 1):
        yield f"row {number}", {key: as_text(cell) for key, cell in row.items()}


def xml_objects(raw: bytes, path: Path) -> Objects:
    """Each element under the root is a record. Its attributes and its own elements are the cells."""
    try:
        parent = ElementTree.fromstring(raw.lstrip())
    except (ElementTree.ParseError, LookupError, ValueError) as error:  # The last two: an unknown encoding.
        raise EnsueError(f"{path} is cut short or is not well-formed XML ({error}).") from error
    for number, element in enumerate(parent, 1):
        found = {_local_name(name): [value] for name, value in element.attrib.items()}
        for child in element:
            found.setdefault(_local_name(child.tag), []).append("".join(child.itertext()))
        # An element that is repeated gives a list.
        cells = {name: texts[0] if len(texts) == 1 else as_text(texts) for name, texts in found.items()}
        yield f"element {number}", cells


def _local_name(tag: str) -> str:
    """ElementTree puts a namespace before the name, in braces."""
    return tag.rpartition("}")[2]


def json_objects(text: str) -> Objects:
    """Yield the place and cells of each object, on its own line, in an array, or by key in an object.

    Lists and objects within them stay JSON text.
    """
    whole = _parsed(text)
    if isinstance(whole, dict) and whole and all(isinstance(each, dict) for each in whole.values()):
        whole = list(whole.values())
    if isinstance(whole, list):
        values = ((f"record {number}", value) for number, value in enumerate(whole, 1))
    else:
        lines = enumerate(io.StringIO(text, newline=None), 1)
        values = ((f"line {number}", _parsed(line)) for number, line in lines if line.strip())
    for place, value in values:
        if isinstance(value, dict):
            yield place, {key: as_text(cell) for key, cell in value.items()}
        else:
            reason = f" ({value})" if isinstance(value, ValueError) else ""
            yield place, ValueError(f"not a JSON object{reason}. Write one object per line.")


def _parsed(text: str) -> Any:
    try:
        return json.loads(text.lstrip("\ufeff"))
    except (ValueError, RecursionError) as error:
        return ValueError(getattr(error, "msg", error))


def whole_number(cell: str) -> int | None:
    """A spreadsheet may show 2 as 2.0, 2,00 or 2.00E+00."""
    match = re.fullmatch(r"(\d{1,9})(?:[.,]0+)?(?:[eE]\+0+)?", cell)
    return int(match[1]) if match else None


def texts_in(cell: str) -> list[str] | None:
    """The texts of a cell that holds a list, as JSON or as pandas writes one into a CSV file."""
    if not re.fullmatch(r"""\[\s*(['"].*)?\]""", cell, re.S):
        return None
    value = _parsed(cell)
    if not isinstance(value, list):
        # NumPy leaves out the commas, and Python would then join the texts.
        texts = re.findall(_PYTHON_TEXT, cell)
        with suppress(ValueError, SyntaxError), warnings.catch_warnings(action="ignore"):
            if not re.sub(_PYTHON_TEXT, "", cell).strip("[], \r\n"):
                value = list(map(ast.literal_eval, texts))
    return value if isinstance(value, list) and all(isinstance(each, str) for each in value) else None


def as_text(value: Any) -> str:
    if value is None or value != value:  # pandas writes an empty cell as NaN.
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return (
        json.dumps(value, ensure_ascii=False, default=str) if isinstance(value, list | dict) else str(value)
    )
