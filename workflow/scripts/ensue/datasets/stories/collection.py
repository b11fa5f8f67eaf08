"""A file of stories, or a folder in which each file is one writer's."""

import logging
import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ensue.corpora import workbook_columns
from ensue.corpora.input_files import existing_path, folder_files
from ensue.corpora.label_files import label_files, tables_among
from ensue.corpora.sheet_files import suffix_of
from ensue.corpora.sheets import OTHER_SPREADSHEETS, SUFFIXES, SheetError
from ensue.corpora.stories import StoryRow, read_story_rows, with_unique_ids
from ensue.datasets.stories.workbooks import without_added_copies
from ensue.errors import EnsueError
from ensue.records.items import Item

logger = logging.getLogger(__name__)


def story_files(path: Path) -> list[Path]:
    """Return the files that `read_collection` reads."""
    path = existing_path(path)
    if not path.is_dir():
        return [path]
    # A spreadsheet that cannot be read is listed too: it is a fault, not something to pass over.
    files = [file for file in folder_files(path) if suffix_of(file) in SUFFIXES + OTHER_SPREADSHEETS]
    if not files:
        raise EnsueError(f"{path} holds no story files (CSV, TSV, XLSX, Parquet or JSON Lines).")
    return files


def read_collection(
    path: Path, language: str, columns: Mapping[str, Any] | None = None
) -> dict[str, list[Item]]:
    """Return each writer's stories, or raise the faults of all files at once."""
    return stories_by_writer(read_collection_rows(path, language, columns))


def stories_by_writer(rows: Mapping[str, Sequence[StoryRow]]) -> dict[str, list[Item]]:
    kept = {each.row.place for each in without_added_copies([each for own in rows.values() for each in own])}
    writers: dict[str, list[Item]] = {}
    for writer, own in rows.items():
        writers[writer] = [each.story for each in own if each.row.place in kept]
    return writers


def read_collection_rows(
    path: Path, language: str, columns: Mapping[str, Any] | None = None
) -> dict[str, list[StoryRow]]:
    """A writer's name is the file's path within the folder, without its suffix.

    The item audit's workbook holds several writers' stories, and names the writer of each.
    """
    path = existing_path(path)
    files, folder = story_files(path), path if path.is_dir() else path.parent
    files = tables_among(files, columns)
    labels = label_files(files, columns)
    if path.is_dir() and (others := sorted(set(folder_files(path)) - {*files, *labels})):
        logger.warning("Left out, as they are not tables: %s.", ", ".join(map(str, others)))
    writers: dict[str, list[StoryRow]] = {}
    faults: list[str] = []
    for file in files:
        writer = unicodedata.normalize("NFC", file.relative_to(folder).with_suffix("").as_posix())
        try:
            for row in read_story_rows(file, language, columns):
                writers.setdefault(row.workbook_cell(workbook_columns.WRITER) or writer, []).append(row)
        except SheetError as error:
            faults += error.faults
        except EnsueError as error:
            faults.append(str(error))
    if faults:
        raise SheetError(list(dict.fromkeys(faults)))
    return writers


def listed_stories(path: Path, language: str, columns: Mapping[str, Any] | None = None) -> list[Item]:
    """In the files' own order, as `ensue inspect` prints them."""
    rows = read_collection_rows(path, language, columns)
    return with_unique_ids([each.story for own in rows.values() for each in own])
