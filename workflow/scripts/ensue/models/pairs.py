"""Items taken apart into context-candidate pairs, and put together again."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ensue.records.endings import as_prompt, ends_mid_sentence, with_following
from ensue.records.items import Item, Side
from ensue.records.predictions import Scores


class Pair(NamedTuple):
    """A context that `is_open` ends in the middle of a sentence, which the candidate finishes.

    Where the candidate fills a gap, `following` has the sentences after it.
    """

    context: tuple[str, ...]
    candidate: str
    side: Side
    is_open: bool = False
    following: tuple[str, ...] = ()

    @property
    def whole_context(self) -> tuple[str, ...]:
        return self.context + self.following

    @property
    def continuation(self) -> str:
        """The candidate and any text that follows it."""
        return with_following(self.candidate, self.following)


def in_reading_order(pair: Pair) -> tuple[str, str]:
    """The earlier text and the later one. With no context, the candidate is the later."""
    context = as_prompt(pair.context, pair.is_open)
    if pair.side == "before" and context:
        return pair.candidate, context
    return context, pair.continuation


def pairs_of(items: Iterable[Item]) -> list[Pair]:
    return [
        Pair(item.context, candidate, item.side, ends_mid_sentence(item), item.following)
        for item in items
        for candidate in item.candidates
    ]


def labels_of(items: Iterable[Item]) -> list[int]:
    return [label for item in items for label in item.labels]


def ratings_of(texts: Iterable[Item]) -> list[float]:
    """Each text's mean rating."""
    ratings = []
    for text in texts:
        assert text.rated, "Only rated texts are learnt from."
        ratings.append(text.rated.rating)
    return ratings


def distinct_pairs(items: Iterable[Item]) -> list[Pair]:
    """Scoring each pair once makes equal candidates tie exactly, whatever batch they would fall in."""
    return list(dict.fromkeys(pairs_of(items)))


def scores_by_item(items: Sequence[Item], scores: Iterable[float]) -> Scores:
    """Regroup the scores of `distinct_pairs(items)`."""
    by_pair = dict(zip(distinct_pairs(items), map(float, scores), strict=True))
    return [tuple(by_pair[pair] for pair in pairs_of([item])) for item in items]
