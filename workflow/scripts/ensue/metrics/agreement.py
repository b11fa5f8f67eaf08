"""How far raters agree. A measure is None where it is not defined."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import combinations
from statistics import StatisticsError, correlation, fmean
from typing import Any

Measure = Callable[[Sequence[int], Sequence[int]], float | None]


def cohen_kappa(first: Sequence[int], second: Sequence[int]) -> float | None:
    """Not defined when both raters give one and the same answer throughout."""
    from sklearn.metrics import cohen_kappa_score  # It takes a second, which only ratings should wait for.

    if len({*first, *second}) < 2:
        return None
    return float(cohen_kappa_score(first, second))


def pearson(first: Sequence[int], second: Sequence[int]) -> float | None:
    """Not defined when either rater gives one answer throughout."""
    try:
        return correlation(first, second)
    except StatisticsError:
        return None


def mean_over_pairs(measure: Measure, raters: Iterable[Mapping[Any, int]]) -> float | None:
    """Each pair of raters is compared on the items that both answered. For kappa, this is Light's kappa."""
    values = []
    for first, second in combinations(raters, 2):
        shared = [item for item in first if item in second]
        values.append(measure([first[item] for item in shared], [second[item] for item in shared]))
    defined = [value for value in values if value is not None]
    return fmean(defined) if defined else None
