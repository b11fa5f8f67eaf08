"""Stories to train a generator on, which need no wrong endings."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ensue.corpora.stories import read_stories
from ensue.corpora.words import words
from ensue.datasets.derived import sample
from ensue.errors import EnsueError
from ensue.records.items import Item, read_items, write_items

logger = logging.getLogger(__name__)


def draw_stories(path: Path, held_out: Sequence[Path], spec: Mapping[str, Any], output: Path) -> None:
    """Leave out the stories whose premise is in a `held_out` file. A smaller sample is part of a larger."""
    stories = read_stories(path, spec["language"], spec["columns"])
    taken = set(map(_premise_words, read_items(*held_out)))
    kept = [story for story in stories if _premise_words(story) not in taken]
    if not kept:
        raise EnsueError(f"Every story in {path} is an English dev or test story. Name a file of others.")
    if len(kept) < len(stories):
        logger.warning("%s: dev or test stories, left out: %d.", path, len(stories) - len(kept))
    write_items(output, sample(kept, spec["size"]) if spec["size"] else kept)


def _premise_words(story: Item) -> str:
    return " ".join(words(" ".join(story.context)))
