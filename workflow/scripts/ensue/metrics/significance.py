"""Paired tests that treat a document's items as one unit, and the correction for making many."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ensue.errors import EnsueError
from ensue.metrics.classification import METRICS, measures, tally
from ensue.metrics.intervals import RESAMPLES, Array, by_document, interval
from ensue.records.predictions import Prediction

Runs = Sequence[Sequence[Prediction]]


@dataclass(frozen=True)
class Difference:
    """The first score minus the second, with its 95% interval and two-sided p-value."""

    value: float
    low: float
    high: float
    p: float


def paired_test(
    first: Runs, second: Runs, metric: str = "accuracy", resamples: int = RESAMPLES
) -> Difference:
    """Compare two models, each given as its seeds' predictions on the same items.

    The p-value comes from swapping the two models' answers in randomly chosen documents.
    """
    items = [[(each.item, each.labels) for each in run] for run in (*first, *second)]
    if any(run != items[0] for run in items):
        raise EnsueError("A paired test needs predictions on the same items, with the same labels.")
    # Repeating a model's seeds leaves its mean as it is, and gives every run one to swap with.
    seeds = math.lcm(len(first), len(second))
    both = np.stack([np.tile(tally(runs), (1, seeds // len(runs), 1, 1)) for runs in (first, second)], 1)
    documents, index = [each.document for each in first[0]], METRICS.index(metric)

    def difference(confusions: Array) -> Array:
        scores: Array = measures(confusions)[..., index].mean(-1)
        return scores[..., 0] - scores[..., 1]

    low, high = interval(both, documents, difference)
    total = both.sum(0)
    p = _p_value(both[:, ::-1] - both, documents, lambda moved: abs(difference(total + moved)), resamples)
    return Difference(float(difference(total)), float(low), float(high), p)


def p_above_zero(gains: Array, documents: Sequence[str]) -> float:
    """One-sided: how often would items gain as much if each document's gain were as likely a loss?"""
    return _p_value(-2 * gains, documents, lambda moved: gains.sum() + moved, RESAMPLES)


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjust p-values so that the chance of any false finding among them stays below the threshold."""
    adjusted, floor = [1.0] * len(p_values), 0.0
    for rank, at in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        adjusted[at] = floor = max(floor, min(1.0, (len(p_values) - rank) * p_values[at]))
    return adjusted


def resamples_for(tests: int, alpha: float) -> int:
    """Enough that the smallest possible p-value stays well below `alpha` once it is corrected."""
    return max(RESAMPLES, math.ceil(5 * tests / alpha))


def _p_value(
    moves: Array, documents: Sequence[str], statistic: Callable[[Array], Array], resamples: int
) -> float:
    """`moves` holds what swapping each item would add to the totals."""
    # Equal documents are interchangeable, so it is enough to draw how many of each are swapped.
    distinct, counts = np.unique(by_document(moves, documents), axis=0, return_counts=True)
    observed, rng, as_extreme = statistic(np.zeros(moves.shape[1:])), np.random.default_rng(0), 0
    for done in range(0, resamples, RESAMPLES):
        swapped = rng.binomial(counts, 0.5, (min(RESAMPLES, resamples - done), len(counts)))
        as_extreme += int((statistic(np.tensordot(swapped, distinct, axes=1)) >= observed - 1e-9).sum())
    return (as_extreme + 1) / (resamples + 1)
