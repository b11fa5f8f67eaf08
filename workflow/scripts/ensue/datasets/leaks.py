"""Refusing a test set whose stories, or their translations, were trained on."""

import csv
import logging
from collections.abc import Sequence
from pathlib import Path

from ensue.corpora.words import words
from ensue.errors import EnsueError
from ensue.records.files import write_json
from ensue.records.items import Item, read_items

logger = logging.getLogger(__name__)

# A shorter text may well be written twice.
TELLING_WORDS = 8


def check_leaks(train: Sequence[Path], id_files: Sequence[Path], test: Path, output: Path) -> None:
    """`id_files` name the stories that the training set translates: items, or a CSV with `story_id`."""
    trained, tested = read_items(*train), read_items(test)
    if len(tested[0].candidates) == 1:
        if shared := shared_passages(trained, tested):
            counts = len(shared), len(tested), test.parent.name, train[0].parent.name
            logger.warning("%d of the %d test pairs of %s hold a sentence that %s trains on.", *counts)
    elif shared := shared_stories(trained, tested, {id for file in id_files for id in _ids(file)}):
        raise EnsueError(
            f"{len(shared):,} of the {len(tested):,} test stories of {test.parent.name} have the id or the "
            f"context of a story that {train[0].parent.name} trains on, such as '{shared[0].document}'. "
            "A score would measure memory, in a translation too: XStoryCloze translates the stories of "
            "en and en-to-id. "
            "Take them out of one set. If the stories differ and only their ids agree, rename the ids."
        )
    write_json(output, {"train": len(trained), "test": len(tested), "shared": len(shared)})


def shared_stories(trained: Sequence[Item], tested: Sequence[Item], translated: set[str]) -> list[Item]:
    by_id: dict[str, list[Item]] = {}
    for story in trained:
        by_id.setdefault(story.document, []).append(story)
    contexts = {_wording(story.context) for story in trained}
    return [
        story
        for story in tested
        if story.document in translated
        or (_wording(story.context) in contexts and len(_wording(story.context)) >= TELLING_WORDS)
        or any(not _only_numbered_alike(story, other) for other in by_id.get(story.document, []))
    ]


def shared_passages(trained: Sequence[Item], tested: Sequence[Item]) -> list[Item]:
    """Two corpora may hold the same talk under other ids, and cut it into other prompts."""

    def sentences(item: Item) -> set[tuple[str, ...]]:
        wordings = (_wording([text]) for text in (*item.context, *item.candidates))
        return {wording for wording in wordings if len(wording) >= TELLING_WORDS}

    seen = {sentence for item in trained for sentence in sentences(item)}
    return [item for item in tested if sentences(item) & seen]


def _wording(sentences: Sequence[str]) -> tuple[str, ...]:
    return tuple(words(" ".join(sentences)))


def _only_numbered_alike(story: Item, other: Item) -> bool:
    """Files often number their rows from 1. Within one language, the text tells the stories apart."""
    is_row_number = story.document.isdigit() and story.language == other.language
    return is_row_number and story.context != other.context


def _ids(path: Path) -> list[str]:
    if path.suffix != ".csv":
        return [story.document for story in read_items(path)]
    with path.open(encoding="utf-8", newline="") as file:
        return [row["story_id"] for row in csv.DictReader(file)]
