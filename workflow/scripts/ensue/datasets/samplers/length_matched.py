"""Negatives that their length does not give away."""

from collections.abc import Sequence
from dataclasses import replace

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
    lenders = {}
    for place, story in enumerate(by_length):
        partner = min(place ^ 1, len(by_length) - 1)
        nearest = (partner + way * step for step in range(len(by_length)) for way in (1, -1))
        others = (by_length[at] for at in nearest if 0 <= at < len(by_length))
        lenders[story] = next((other for other in others if _differs(story, other)), story)
        if lenders[story] is story:
            raise EnsueError("Length-matched endings need two stories with different endings in each split.")
    return [
        replace(story, candidates=(right_ending(story), right_ending(lenders[story])), labels=(1, 0))
        for story in stories
    ]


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
