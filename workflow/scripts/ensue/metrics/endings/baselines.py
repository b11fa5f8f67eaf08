"""Endings that need no model, and so show what a metric's score is worth."""

from collections.abc import Sequence

from ensue.records.digests import digest
from ensue.records.endings import right_ending
from ensue.records.items import Item

BASELINES = ("last sentence", "random ending", "wrong ending")
RIGHT = "right ending"


def baseline_endings(stories: Sequence[Item]) -> dict[str, list[str]]:
    """The right endings come last: they show how often a check for faults raises a false alarm."""
    last = [story.context[-1] for story in stories]
    wrong = [story.candidates[story.labels.index(0)] for story in stories]
    baselines = dict(zip(BASELINES, (last, _from_other_stories(stories), wrong), strict=True))
    return {**baselines, RIGHT: list(map(right_ending, stories))}


def _from_other_stories(stories: Sequence[Item]) -> list[str]:
    """Each story takes the right ending of the next in a shuffled ring, and so never its own."""
    ring = sorted(range(len(stories)), key=lambda index: digest(stories[index].id, 16))
    giver = dict(zip(ring, ring[1:] + ring[:1], strict=True))
    return [right_ending(stories[giver[index]]) if len(ring) > 1 else "" for index in range(len(ring))]
