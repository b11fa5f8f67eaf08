"""A story file as one split of a dataset."""

import csv
import random
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ensue.corpora.stories import read_story_rows, with_unique_ids
from ensue.datasets.samplers import SAMPLERS
from ensue.datasets.stories.workbooks import rows_of_split
from ensue.errors import EnsueError
from ensue.records.digests import digest
from ensue.records.items import Item, write_items

_REPLACE = "It is a copy of the file that you supplied. Replace that with the Spring 2016 release."


def build_split(path: Path, ids: Sequence[Path], split: str, spec: Mapping[str, Any], output: Path) -> None:
    """`ids` is empty, or names a CSV of `story_id,split` that picks this split's stories in order."""
    rows = rows_of_split(read_story_rows(path, spec["language"], spec.get("columns")), split)
    stories = with_unique_ids([each.story for each in rows])
    if ids:
        stories = _listed(stories, ids[0], split, path)
    if spec.get("ids_digest") not in (None, digest(sorted(story.id for story in stories), 16)):
        raise EnsueError(
            f"The {len(stories):,} stories in {path} are not those of the released {split} set. {_REPLACE}"
        )
    write_stories(output, stories, path, spec.get("length_matched", False), spec.get("negatives", "given"))


def write_stories(
    output: Path,
    stories: Sequence[Item],
    origin: Path,
    length_matched: bool = False,
    negatives: str = "given",
) -> None:
    stories = SAMPLERS.load("length_matched" if length_matched else negatives).wrong_endings(stories)
    if any(len(story.candidates) < 2 for story in stories):
        raise EnsueError(
            f"{origin} has no wrong endings, which a cloze dataset needs. "
            "`negatives: length_matched` borrows them from other stories."
        )
    write_items(output, map(shuffle_candidates, stories))


def shuffle_candidates(story: Item) -> Item:
    """Most files put the right ending first, where a model that favours a position would find it."""
    pairs = sorted(zip(story.candidates, story.labels, strict=True))
    # Minimal pairs have no context, and must not all be shuffled alike.
    random.Random(" ".join(story.whole_context or sorted(story.candidates))).shuffle(pairs)
    candidates, labels = zip(*pairs, strict=True)
    return replace(story, candidates=candidates, labels=labels)


def _listed(stories: Sequence[Item], ids: Path, split: str, path: Path) -> list[Item]:
    with ids.open(encoding="utf-8", newline="") as file:
        wanted = [row["story_id"] for row in csv.DictReader(file) if row["split"] == split]
    by_id = {story.id: story for story in stories}
    if absent := [story_id for story_id in wanted if story_id not in by_id]:
        raise EnsueError(
            f"{path} lacks {len(absent):,} of the {len(wanted):,} {split} stories, such as {absent[0]}. "
            + _REPLACE
        )
    return [by_id[story_id] for story_id in wanted]
