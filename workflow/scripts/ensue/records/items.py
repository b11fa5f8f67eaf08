"""The one question that every study asks: does this sentence belong next to those?"""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

from ensue.records.files import read_json_lines, write_json_lines
from ensue.records.rated import Rated, rated_from
from ensue.tasks import Task, task_of_record

Side = Literal["after", "before"]
SPLITS = ("train", "dev", "test")


@dataclass(frozen=True, slots=True)
class Item:
    """A context and its candidates; `labels` holds 1 for a candidate that belongs and 0 otherwise.

    Its `task` says how the candidates are judged. Stories and pairs need no `stated_task`.
    Where the candidate fills a gap, `context` has the sentences before it and `following` those after it.
    `categories` has the cells of the columns that a user keeps, by header. No model reads them.
    A rated text has no context. It is the lone candidate, and has `rated` in place of a meaningful label.
    A text that Ensue puts together itself has no ratings, and keeps the `sentences` that it was made from.
    """

    id: str
    context: tuple[str, ...]
    candidates: tuple[str, ...]
    labels: tuple[int, ...]
    document: str
    language: str
    side: Side = "after"
    stated_task: str = ""
    following: tuple[str, ...] = ()
    categories: Mapping[str, str] = field(default_factory=dict, compare=False)
    rated: Rated | None = None
    sentences: tuple[str, ...] = ()

    @property
    def whole_context(self) -> tuple[str, ...]:
        """The sentences on both sides of the candidate."""
        return self.context + self.following

    @property
    def task(self) -> Task:
        return task_of_record(self.stated_task, len(self.candidates))


def item_record(item: Item) -> dict[str, Any]:
    """The item as it is stored and exported."""
    record = asdict(item)
    if task := record.pop("stated_task"):
        record["task"] = task
    if not item.following:
        del record["following"]
    if item.rated is None:
        del record["rated"]
    if not item.sentences:
        del record["sentences"]
    # Categories have a file of their own, so that keeping a column makes no feature or run out of date.
    del record["categories"]
    return record


def write_items(path: Path, items: Iterable[Item]) -> None:
    write_json_lines(path, map(item_record, items))


def read_items(*paths: Path) -> list[Item]:
    return [_item(record) for path in paths for record in read_json_lines(path)]


def _item(record: dict[str, Any]) -> Item:
    stated_task = record.pop("task", "")
    for key in ("context", "candidates", "labels", "following", "sentences"):
        record[key] = tuple(record.get(key, ()))
    if "rated" in record:
        record["rated"] = rated_from(record["rated"])
    return Item(**record, stated_task=stated_task)
