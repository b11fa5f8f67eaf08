"""Answers that are published in a file of their own, with a line for each item."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from ensue.corpora.decoding import decode
from ensue.corpora.input_files import DECOMPRESSORS
from ensue.corpora.sheet_files import read_bytes
from ensue.corpora.sheets import tidy
from ensue.errors import EnsueError


def label_file(table: Path, columns: Mapping[str, Any] | None) -> Path | None:
    """The file that `answer` names, or None if it names a column.

    It is looked for beside the table, and then in the working folder. A `*` stands for the table's name.
    """
    answer = columns.get("answer") if isinstance(columns, Mapping) else None
    if not isinstance(answer, str) or not Path(answer).suffix:
        return None
    unpacked = table.with_suffix("") if table.suffix.lower() in DECOMPRESSORS else table
    name = Path(answer.replace("*", unpacked.stem)).expanduser()
    for path in (table.parent / name, name):
        if path.is_file():
            return path
    if answer.startswith("*") or name.suffix == ".lst":
        raise EnsueError(f"columns: there is no file of answers {table.parent / name}.")
    return None


def label_files(tables: Sequence[Path], columns: Mapping[str, Any] | None) -> list[Path]:
    """The files of answers of several tables, no two of which may share one."""
    owners: dict[Path, Path] = {}
    for table in tables:
        file = label_file(table, columns)
        if file and owners.setdefault(file, table) != table:
            raise EnsueError(
                f"columns: {file} cannot hold the answers of both {owners[file]} and {table}. "
                "Write * for each table's name, as in `answer: '*-labels.lst'`."
            )
    return list(owners)


def tables_among(files: Sequence[Path], columns: Mapping[str, Any] | None) -> list[Path]:
    """The files of a folder that are not the answers of another."""
    labels = set()
    for file in files:
        with suppress(EnsueError):
            labels.add(label_file(file, columns))
    return [file for file in files if file not in labels]


def read_labels(path: Path, language: str) -> list[str]:
    lines = decode(read_bytes(path), str(path), language).rstrip().splitlines()
    return list(map(tidy, lines))
