"""Wrong endings that their length does not give away."""

from collections.abc import Sequence
from dataclasses import replace

from ensue.errors import EnsueError
from ensue.records.digests import digest
from ensue.records.endings import right_ending
from ensue.records.items import Item


def with_matched_endings(stories: Sequence[Item]) -> list[Item]:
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


def _differs(story: Item, other: Item) -> bool:
    return story.context != other.context and right_ending(story).casefold() != right_ending(other).casefold()
