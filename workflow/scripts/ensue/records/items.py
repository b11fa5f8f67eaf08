"""The one question that every study asks: does this sentence belong next to those?"""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal

from ensue.records.files import read_json_lines, write_json_lines
from ensue.tasks import Task, task_of_record

Side = Literal["after", "before"]
SPLITS = ("train", "dev", "test")


@dataclass(frozen=True, slots=True)
class Item:
    """A context and its candidates; `labels` holds 1 for a candidate that belongs and 0 otherwise.

    Its `task` says how the candidates are judged. Stories and pairs need no `stated_task`.
    """

    id: str
    context: tuple[str, ...]
    candidates: tuple[str, ...]
    labels: tuple[int, ...]
    document: str
    language: str
    side: Side = "after"
    stated_task: str = ""

    @property
    def task(self) -> Task:
        return task_of_record(self.stated_task, len(self.candidates))


def item_record(item: Item) -> dict[str, Any]:
    """The item as it is stored and exported."""
    record = asdict(item)
    if task := record.pop("stated_task"):
        record["task"] = task
    return record


def write_items(path: Path, items: Iterable[Item]) -> None:
    write_json_lines(path, map(item_record, items))


def read_items(*paths: Path) -> list[Item]:
    return [_item(record) for path in paths for record in read_json_lines(path)]


def _item(record: dict[str, Any]) -> Item:
    stated_task = record.pop("task", "")
    for key in ("context", "candidates", "labels"):
        record[key] = tuple(record[key])
    return Item(**record, stated_task=stated_task)
