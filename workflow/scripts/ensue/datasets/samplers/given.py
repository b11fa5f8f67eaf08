"""The wrong endings that the stories came with."""

from collections.abc import Sequence

from ensue.records.items import Item

SAMPLES = ["stories"]


def wrong_endings(stories: Sequence[Item]) -> list[Item]:
    return list(stories)
