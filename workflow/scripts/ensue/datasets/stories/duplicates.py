"""Stories that are the same."""

from ensue.datasets.wording import Wording, wording
from ensue.records.items import Item


def duplicate_key(story: Item) -> tuple[tuple[Wording, ...], tuple[tuple[int, Wording], ...]]:
    """Equal for stories that differ only in case, punctuation, spacing or the order of their endings."""
    endings = sorted(zip(story.labels, map(wording, story.candidates), strict=True))
    return tuple(map(wording, story.whole_context)), tuple(endings)
