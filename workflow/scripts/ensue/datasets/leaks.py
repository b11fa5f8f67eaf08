"""Refusing a test set whose stories, or their translations, were trained on."""

import csv
from collections.abc import Sequence
from pathlib import Path

from ensue.errors import EnsueError
from ensue.records.files import write_json
from ensue.records.items import Item, read_items


def check_apart(train: Sequence[Path], id_files: Sequence[Path], test: Path, output: Path) -> None:
    """`id_files` name the stories that the training set translates: items, or a CSV with `story_id`."""
    trained, tested = read_items(*train), read_items(test)
    shared = shared_stories(trained, tested, {id for file in id_files for id in _ids(file)})
    if shared:
        raise EnsueError(
            f"{len(shared):,} of the {len(tested):,} test stories of {test.parent.name} have the id of a "
            f"story that {train[0].parent.name} trains on, such as '{shared[0].document}'. A score would "
            "measure memory, in a translation too: XStoryCloze translates the stories of en and en-to-id. "
            "Take them out of one set. If the stories differ and only their ids agree, rename the ids."
        )
    write_json(output, {"train": len(trained), "test": len(tested), "shared": 0})


def shared_stories(trained: Sequence[Item], tested: Sequence[Item], translated: set[str]) -> list[Item]:
    by_id: dict[str, list[Item]] = {}
    for story in trained:
        by_id.setdefault(story.document, []).append(story)
    return [
        story
        for story in tested
        if story.document in translated
        or any(not _only_numbered_alike(story, other) for other in by_id.get(story.document, []))
    ]


def _only_numbered_alike(story: Item, other: Item) -> bool:
    """Files often number their rows from 1. Within one language, the text tells the stories apart."""
    is_row_number = story.document.isdigit() and story.language == other.language
    return is_row_number and story.context != other.context


def _ids(path: Path) -> list[str]:
    if path.suffix != ".csv":
        return [story.document for story in read_items(path)]
    with path.open(encoding="utf-8", newline="") as file:
        return [row["story_id"] for row in csv.DictReader(file)]
