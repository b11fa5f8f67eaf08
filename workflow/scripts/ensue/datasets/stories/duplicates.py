"""Stories that are the same, or nearly so."""

from collections.abc import Sequence

from ensue.datasets.similar_sets import similar_sets
from ensue.datasets.wording import Wording, wording
from ensue.records.items import Item


def duplicate_key(story: Item) -> tuple[tuple[Wording, ...], tuple[tuple[int, Wording], ...]]:
    """Equal for stories that differ only in case, punctuation, spacing or the order of their endings."""
    endings = sorted(zip(story.labels, map(wording, story.candidates), strict=True))
    return tuple(map(wording, story.context)), tuple(endings)


def similar_groups(stories: Sequence[Item], threshold: float) -> list[list[int]]:
    """Partition the stories' positions so that near-duplicates, and chains of them, lie in one group.

    Two stories are near-duplicates when the words that their contexts share make up at least `threshold`
    of all the distinct words of the two.
    """
    return similar_sets([tuple(set(wording(" ".join(story.context)))) for story in stories], threshold)
