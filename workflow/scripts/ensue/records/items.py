"""The one question that every study asks: does this sentence belong next to those?"""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

from ensue.records.files import read_json_lines, write_json_lines

Side = Literal["after", "before"]
SPLITS = ("train", "dev", "test")


@dataclass(frozen=True, slots=True)
class Item:
    """A context and its candidates; `labels` holds 1 for a candidate that belongs and 0 otherwise.

    Several candidates (a story) are judged by rank, a single one (a coherence pair) by threshold.
    """

    id: str
    context: tuple[str, ...]
    candidates: tuple[str, ...]
    labels: tuple[int, ...]
    document: str
    language: str
    side: Side = "after"


def write_items(path: Path, items: Iterable[Item]) -> None:
    write_json_lines(path, map(asdict, items))


def read_items(*paths: Path) -> list[Item]:
    return [
        Item(**record | {key: tuple(record[key]) for key in ("context", "candidates", "labels")})
        for path in paths
        for record in read_json_lines(path)
    ]
