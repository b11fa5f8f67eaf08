"""Sentences in reading order, with the gaps between them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from ensue.records.files import read_json_lines, write_json_lines


@dataclass(frozen=True, slots=True)
class Document:
    """An article or a talk.

    A run is usable sentences with no paragraph break, heading or dropped sentence between them.
    `starts` gives the position of each run among all sentences of the document, dropped ones too.
    `is_numbered` says that the document had no id, and was given its position in its file as one.
    """

    id: str
    title: str
    runs: tuple[tuple[str, ...], ...]
    starts: tuple[int, ...]
    is_numbered: bool = field(default=False, compare=False)

    @classmethod
    def from_paragraphs(cls, id: str, title: str, paragraphs: Iterable[Iterable[str | None]]) -> "Document":
        """Build a document from paragraphs of sentences, where None stands for a dropped sentence."""
        runs, starts, position = [], [], 0
        for paragraph in paragraphs:
            for dropped, group in groupby(paragraph, key=lambda sentence: sentence is None):
                sentences = tuple(sentence or "" for sentence in group)
                if not dropped:
                    runs.append(sentences)
                    starts.append(position)
                position += len(sentences)
        return cls(id, title, tuple(runs), tuple(starts))


def write_documents(path: Path, documents: Iterable[Document]) -> None:
    records = (
        {"id": each.id, "title": each.title, "runs": each.runs, "starts": each.starts} for each in documents
    )
    write_json_lines(path, records)


def read_documents(path: Path) -> Iterator[Document]:
    for record in read_json_lines(path):
        runs = tuple(map(tuple, record["runs"]))
        yield Document(record["id"], record["title"], runs, tuple(record["starts"]))
