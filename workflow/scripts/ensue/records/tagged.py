"""Words with a tag each: a tagger's training data, and its output."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path

from ensue.records.files import read_json_lines, write_json_lines

Words = tuple[str, ...]
Tags = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Tagged:
    words: Words
    tags: Tags


def write_tagged(path: Path, sentences: Iterable[Tagged]) -> None:
    write_json_lines(path, map(asdict, sentences))


def read_tagged(path: Path) -> list[Tagged]:
    return [Tagged(tuple(record["words"]), tuple(record["tags"])) for record in read_json_lines(path)]
