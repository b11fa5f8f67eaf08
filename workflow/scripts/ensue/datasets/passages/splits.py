"""Dividing documents between train and test, and drawing each split's prompts from them."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, chain, islice, zip_longest

from ensue.datasets.passages.prompts import Passage
from ensue.datasets.passages.settings import SMALLEST_SPLIT, TEST_SHARE, PassageSettings


@dataclass(frozen=True, slots=True)
class Division:
    """The first `test_documents` documents give `test` pairs, and the others give `train` pairs."""

    test_documents: int
    train: int
    test: int


def divide(
    prompts: Sequence[int], settings: PassageSettings, test_documents: int | None = None
) -> Division | None:
    """Divide documents that have these numbers of prompts, or return None if they have too few.

    A frozen split says how many of them are `test_documents`.
    """
    train, test = settings.split_sizes
    heads, tails = _capacities(prompts), _capacities(prompts[::-1])[::-1]
    cuts = range(len(prompts) + 1) if test_documents is None else [test_documents]
    possible = [
        Division(cut, train or tails[cut], test or heads[cut])
        for cut in cuts
        if tails[cut] >= (train or SMALLEST_SPLIT) and heads[cut] >= (test or SMALLEST_SPLIT)
    ]
    if not possible:
        return None
    if train and test:
        # Both splits should need about as many pairs from each of their documents.
        usual = list(accumulate((min(count, settings.quota) for count in prompts), initial=0))
        return min(
            possible, key=lambda way: abs(usual[way.test_documents] / usual[-1] - test / (train + test))
        )
    if test:
        return possible[0]
    return min(possible, key=lambda way: abs(way.test / (way.train + way.test) - TEST_SHARE))


def largest_size(prompts: Sequence[int], settings: PassageSettings) -> int | None:
    """The largest number that `size` can be with the other settings unchanged."""
    sizes = range(SMALLEST_SPLIT + (settings.test_size or SMALLEST_SPLIT), sum(prompts) + 1, 2)
    fitting = bisect_left(sizes, True, key=lambda size: divide(prompts, replace(settings, size=size)) is None)
    return sizes[fitting - 1] if fitting else None


def _capacities(prompts: Sequence[int]) -> list[int]:
    """The pairs that the first 0, 1, 2… documents can give: an even number, at most half from any one."""
    totals, longest = accumulate(prompts, initial=0), accumulate(prompts, max, initial=0)
    return [min(total - total % 2, 2 * (total - most)) for total, most in zip(totals, longest, strict=True)]


def draw(documents: Sequence[Sequence[Passage]], pairs: int) -> list[Passage]:
    """Take a passage from each document in turn, so that long ones give more only when short ones run out."""
    return list(islice(filter(None, chain.from_iterable(zip_longest(*documents))), pairs))
