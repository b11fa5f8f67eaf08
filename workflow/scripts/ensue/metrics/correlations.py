"""Scores and ratings of texts as arrays, and the correlations that the metrics of rated texts share."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ensue.metrics.scores import Array, UndefinedScoreError
from ensue.records.predictions import Prediction

Numbers = NDArray[np.intp]
# The number of a source or a system that the data does not name.
UNNAMED = -1
# Two values always correlate perfectly.
FEWEST_VALUES = 3


class Texts(NamedTuple):
    """Each array has a place for each text. Sources and systems are numbered from 0, or are `UNNAMED`."""

    scores: Array
    ratings: Array
    words: Array
    sources: Numbers
    systems: Numbers

    def only(self, is_kept: NDArray[np.bool_]) -> "Texts":
        return Texts._make(column[is_kept] for column in self)


def texts_of(run: Sequence[Prediction]) -> Texts:
    rated = [each.rated for each in run if each.rated]
    return Texts(
        scores=np.array([each.scores[0] for each in run], dtype=float),
        ratings=np.array([each.rating for each in rated], dtype=float),
        words=np.array([each.words for each in rated], dtype=float),
        sources=_numbered([each.source for each in rated]),
        systems=_numbered([each.system for each in rated]),
    )


def _numbered(names: Sequence[str]) -> Numbers:
    numbers = {name: number for number, name in enumerate(sorted(set(names) - {""}))}
    return np.array([numbers.get(name, UNNAMED) for name in names], dtype=np.intp)


def check_varying(scores: Array, ratings: Array, unit: str = "text") -> None:
    """Refuse values that have no correlation. `unit` is what they are the values of."""
    if len(scores) < FEWEST_VALUES:
        raise UndefinedScoreError(f"A correlation needs at least {FEWEST_VALUES} {unit}s.")
    if ratings.min() == ratings.max():
        raise UndefinedScoreError(f"Every {unit} has the same rating, so there is no correlation.")
    if scores.min() == scores.max():
        raise UndefinedScoreError(f"Every {unit} has the same score, so there is no correlation.")


def ranks(values: NDArray[Any]) -> Array:
    """Values that tie share the mean of their ranks."""
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    mean_ranks: Array = np.cumsum(counts) - (counts - 1) / 2
    return mean_ranks[places]


def correlation(first: Array, second: Array) -> float:
    """Pearson's correlation of values that vary."""
    first, second = _unit_vector(first), _unit_vector(second)
    return float(np.clip(first @ second, -1, 1))


def _unit_vector(values: Array) -> Array:
    # The squares of very small scores, such as a text's probability, would be rounded to 0.
    scaled = values / abs(values).max()
    centred = scaled - scaled.mean()
    unit: Array = centred / np.linalg.norm(centred)
    return unit


def varies_within(values: Array, parts: Numbers) -> NDArray[np.bool_]:
    """For each part, such as a source, whether its values differ. No part may be `UNNAMED`."""
    one_of_each = np.zeros(parts.max(initial=0) + 1)
    one_of_each[parts] = values
    return np.bincount(parts, values != one_of_each[parts], len(one_of_each)) > 0


def in_ordered_parts(ratings: Array, parts: Numbers) -> NDArray[np.bool_]:
    """For each text, whether it is in a part whose ratings differ. Any other part has no order to find."""
    is_named = parts != UNNAMED
    is_ordered = np.zeros(len(parts), dtype=bool)
    is_ordered[is_named] = varies_within(ratings[is_named], parts[is_named])[parts[is_named]]
    return is_ordered


def check_named(parts: Numbers, unit: str) -> None:
    if (parts == UNNAMED).all():
        raise UndefinedScoreError(f"The texts have no {unit}. Name its column as `{unit}` under `columns`.")


def mean_spearman_within(texts: Texts, parts: Numbers, unit: str) -> float:
    """The mean over the parts whose ratings differ. One in which all scores tie counts as 0.

    Leaving that part out would reward a measure for giving no order where the order is hard to find.
    """
    check_named(parts, unit)
    is_kept = in_ordered_parts(texts.ratings, parts)
    if not is_kept.any():
        raise UndefinedScoreError(f"No {unit} has two texts with different ratings.")
    _, parts = np.unique(parts[is_kept], return_inverse=True)
    scores = _centred_ranks(texts.scores[is_kept], parts)
    ratings = _centred_ranks(texts.ratings[is_kept], parts)
    if not scores.any():
        raise UndefinedScoreError(f"Within each {unit}, every text has the same score.")
    spreads = np.sqrt(np.bincount(parts, scores**2) * np.bincount(parts, ratings**2))
    products = np.bincount(parts, scores * ratings)
    return float(np.divide(products, spreads, out=np.zeros_like(spreads), where=spreads > 0).mean())


def _centred_ranks(values: Array, parts: Numbers) -> Array:
    """Each value's rank within its part, less that part's mean rank."""
    _, places = np.unique(values, return_inverse=True)
    in_order = ranks(parts * len(values) + places)
    centred: Array = in_order - (np.bincount(parts, in_order) / np.bincount(parts))[parts]
    return centred


def weights_within(texts: Texts, parts: Numbers) -> Array:
    """Each text's weight in `mean_spearman_within`, where each part that has an order counts the same."""
    is_kept = in_ordered_parts(texts.ratings, parts)
    weights = np.zeros(len(parts))
    weights[is_kept] = 1 / np.bincount(parts[is_kept])[parts[is_kept]]
    normalised: Array = weights / weights.sum()
    return normalised


def remarks_within(texts: Texts, parts: Numbers, unit: str) -> dict[str, int]:
    """How often `mean_spearman_within` applied each of its rules."""
    named = texts.only(parts != UNNAMED)
    _, own_parts = np.unique(parts[parts != UNNAMED], return_inverse=True)
    has_order, has_scores = varies_within(named.ratings, own_parts), varies_within(named.scores, own_parts)
    return {
        f"texts with no {unit}, left out": len(parts) - len(own_parts),
        f"{unit}s with one text or with equal ratings, left out": int((~has_order).sum()),
        f"{unit}s in which all scores tie, counted as 0": int((has_order & ~has_scores).sum()),
    }
