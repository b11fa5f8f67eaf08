"""Negatives that their length does not give away."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from ensue.datasets.passages.configurations import Configuration
from ensue.datasets.passages.negatives import foreign_targets
from ensue.datasets.passages.prompts import Passage
from ensue.datasets.passages.settings import PassageSettings
from ensue.errors import EnsueError
from ensue.records.digests import digest
from ensue.records.endings import right_ending
from ensue.records.items import Item

SAMPLES = ["stories", "pairs"]


def wrong_endings(stories: Sequence[Item]) -> list[Item]:
    """Stories of like length swap their right endings, so each is as often right as it is wrong."""
    by_length = sorted(stories, key=lambda story: (len(right_ending(story)), digest(story.context, 16)))
    swapped = {}
    for place, story in enumerate(by_length):
        size, partner, lenders = max(2, len(story.candidates)), min(place ^ 1, len(by_length) - 1), [story]
        group = range(place - place % size, place - place % size + size)
        nearest = (partner + way * step for step in range(len(by_length)) for way in (1, -1))
        for other in (by_length[at] for at in chain(group, nearest) if 0 <= at < len(by_length)):
            if all(_differs(each, other) for each in lenders):
                lenders.append(other)
            if len(lenders) == size:
                break
        else:
            count = "two" if size == 2 else size
            raise EnsueError(
                f"Length-matched endings need {count} stories with different endings in each split."
            )
        endings = tuple(map(right_ending, lenders))
        swapped[story] = replace(story, candidates=endings, labels=(1,) + (0,) * (size - 1))
    return [swapped[story] for story in stories]


def wrong_targets(
    negatives: Sequence[Passage],
    split: Sequence[Passage],
    configuration: Configuration,
    settings: PassageSettings,
) -> dict[str, str]:
    side, distance = configuration.side, configuration.distance
    if distance is None:
        return foreign_targets(negatives, split, side, settings, by_length=True)
    return {passage.id: passage.negative(distance, side) for passage in negatives}


def _differs(story: Item, other: Item) -> bool:
    return story.context != other.context and right_ending(story).casefold() != right_ending(other).casefold()
