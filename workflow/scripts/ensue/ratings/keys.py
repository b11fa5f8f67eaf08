"""A key: the frozen texts of a round's sheets, and what the raters were not told about them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from ensue.errors import EnsueError
from ensue.records.digests import digest
from ensue.records.files import read_json, write_json
from ensue.records.specs import CellSource

FORMAT = 1
# Without digits or vowels, a round's name is never taken for a number, a date or a word.
_LETTERS = "bcdfghjkmnpqrstv"
ROW_ID = re.compile(r"([a-z]{6})-([0-9]{1,3})-([0-9]{3,6})", re.ASCII | re.IGNORECASE)


@dataclass(frozen=True)
class Entry:
    """One row of a sheet. Raters see only `shown`, by header.

    `part` names the source of the texts, such as a system. `truth` is the number of the right ending, or
    whether a model was right. `most` is the largest number that answers a question about the row.
    """

    part: str
    item: str
    shown: Mapping[str, str]
    truth: int | None = None
    most: int | None = None

    @property
    def identity(self) -> str:
        return digest(asdict(self), 16)


@dataclass(frozen=True)
class Key:
    """`data` names the stories, and `parts` holds each source's files and labels as they were at export."""

    evaluation: str
    task: str
    data: str
    instructions: str
    entries: Sequence[Entry]
    parts: Mapping[str, CellSource]
    created: str

    @property
    def round(self) -> str:
        """Named by its contents, so the same texts always get the same ids, and other texts never do."""
        entries = [entry.identity for entry in self.entries]
        code = digest([self.evaluation, self.task, self.data, self.instructions, entries], 6)
        return "".join(_LETTERS[int(digit, 16)] for digit in code)

    @property
    def headers(self) -> list[str]:
        return list(dict.fromkeys(header for entry in self.entries for header in entry.shown))


def row_id(round: str, rater: int, number: int) -> str:
    """`number` counts the key's entries from 1."""
    return f"{round}-{rater}-{number:03}"


def write_key(path: Path, key: Key) -> None:
    write_json(path, {"format": FORMAT, **asdict(key)})


def read_key(path: Path) -> Key:
    damaged = f"{path}: this key is damaged, edited or renamed. Restore it from a copy."
    try:
        record = read_json(path)
        if record.pop("format") > FORMAT:
            raise EnsueError(f"{path}: this key was made by a later release of Ensue. Upgrade to read it.")
        key = Key(**record | {"entries": [Entry(**entry) for entry in record["entries"]]})
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise EnsueError(damaged) from error
    if key.round != path.stem:
        raise EnsueError(damaged)
    return key
