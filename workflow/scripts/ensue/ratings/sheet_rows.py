"""The rows of a file in the ratings folder, before they are matched to a key."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from ensue.corpora import sheet_files
from ensue.corpora.sheets import OTHER_SPREADSHEETS, Columns, NoHeaderError, Row, read_sheet
from ensue.errors import EnsueError
from ensue.ratings.keys import ROW_ID
from ensue.ratings.store import READABLE
from ensue.ratings.tasks import COMMENT, ID, TASKS

logger = logging.getLogger(__name__)


def sheet_rows(path: Path, texts: Sequence[str], faults: list[str], language: str) -> list[Row]:
    """A row's `layout` is its task, and its answers are under their questions' names.

    `texts` are the headers of what raters were shown. Whatever is wrong with the file is added to `faults`.
    """
    if path.suffix.lower() not in (*READABLE, *OTHER_SPREADSHEETS):
        logger.warning("%s is not read: only .xlsx and CSV files are.", path)
        return []
    layouts = {
        f"{name} {style}": Columns((ID, *(getattr(q, style) for q in task.questions)), (*texts, COMMENT))
        for name, task in TASKS.items()
        for style in ("header", "name")
    }
    known = len(faults)
    try:
        rows = list(map(_by_question, read_sheet(path, layouts, faults, language)))
    except NoHeaderError:
        if path.suffix.lower() == ".txt" and not ids_in(path):
            logger.warning("%s is not read: it is no rating sheet.", path)
        else:
            faults.append(
                f"{path}: found no header with `{ID}` and the questions. Put the exported headers in the "
                "first row. If this is no rating sheet, move it out of the folder."
            )
        return []
    except EnsueError as error:
        faults.append(str(error))
        return []
    # Rows above the header are not read, and a careless sort puts the header among them.
    read = _ids(cell for row in rows for cell in row.cells.values())
    if len(faults) == known and (unread := ids_in(path) - read):
        faults.append(
            f"{path}: {len(unread)} rows, such as {min(unread)}, are not under the header. "
            "Move the header to the first row."
        )
    return [row for row in rows if ID in row.cells]


def _by_question(row: Row) -> Row:
    task = row.layout.split()[0]
    names = {question.header: question.name for question in TASKS[task].questions}
    return replace(row, layout=task, cells={names.get(name, name): text for name, text in row.cells.items()})


def ids_in(path: Path) -> set[str]:
    raw = sheet_files.read_bytes(path)
    if not raw.startswith(b"PK\x03\x04"):
        # Ids are ASCII, which differs among the encodings only by the zero bytes of UTF-16.
        return _ids([raw.replace(b"\0", b"").decode("ascii", "replace")])
    rows = (row for sheet in sheet_files.workbook_rows(raw, path).values() for row in sheet)
    return _ids(cell for row in rows if isinstance(row, list) for cell in row)


def _ids(texts: Iterable[str]) -> set[str]:
    return {match[0].lower() for text in texts for match in ROW_ID.finditer(text)}
