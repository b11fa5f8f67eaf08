"""How likely Ensue's paired test is to find a difference, on this test set or on a larger one of its kind.

The test estimates each variance from the groups and runs at hand, and is cautious where those are few. So its
own margin is worked out here for many estimates that it might get, and the power is the mean over those.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from scipy.special import chdtri, ndtr, stdtrit

from ensue.metrics.intervals import FEWEST_DEGREES, ROUNDING, Spread, Uncertainty, spreads_of, with_spreads
from ensue.metrics.metric import Metric, Scale
from ensue.metrics.scores import Array, Score
from ensue.metrics.significance import added_variance, gains_of, paired_units

POWER = 0.8
ESTIMATES = 256
# If so many items or runs are too few, no number is taken to be enough.
MOST_ITEMS, MOST_LEVELS = 10**8, 100
# Differences and large numbers of items are found to within this share.
PRECISION = 0.002


def point_of(scale: Scale) -> float:
    """A point is 1 of a percentage, and 0.01 of F1 or of a correlation."""
    return max(abs(scale.lowest), abs(scale.highest)) / 100


@dataclass(frozen=True)
class Design:
    """What the power of a test between two models depends on. Differences are in the metric's own unit.

    `disagreement` is the variance that one item would give to a difference between equally good models.
    `groups` is Kish's effective number, and `design_effect` how many times the groups raise the variance.
    `added` is what the test adds to the variance out of caution.

    Where items are right or wrong, a difference is made of the items that one model wins. `win` is then how
    much one such item usually counts, and `balance` is the items' effective number over their number.
    """

    span: float
    items: float
    groups: float
    disagreement: float
    design_effect: float
    added: float
    spreads: Sequence[Spread] = ()
    win: float | None = None
    balance: float = 1.0

    def with_items(self, items: float) -> "Design":
        """The same models on a test set with more or fewer groups of the same sizes."""
        growth = items / self.items
        spreads = [
            each._replace(observed=_of_runs(each) + each.noise / growth, noise=each.noise / growth)
            for each in self.spreads
        ]
        groups, added = self.groups * growth, self.added / growth**2
        return replace(self, items=items, groups=groups, added=added, spreads=spreads)

    def with_levels(self, name: str, levels: int) -> "Design":
        """The same models with this many seeds or templates, where they have several but fewer."""
        spreads, lost_noise = [], 0.0
        for each in self.spreads:
            if each.name == name and each.levels < levels:
                kept = each.levels / levels
                lost_noise += each.noise * (1 - kept)
                each = each._replace(levels=levels, observed=each.observed * kept, noise=each.noise * kept)
            spreads.append(each)
        # A mean over more runs is also less noisy on each item.
        disagreement = max(0.0, self.disagreement - lost_noise * self.items / self.design_effect)
        return replace(self, disagreement=disagreement, spreads=spreads)

    def levels(self, name: str) -> int:
        """The fewest seeds or templates of a model that has several, or else 1."""
        return min((each.levels for each in self.spreads if each.name == name), default=1)

    @property
    def variance(self) -> float:
        """The variance of the measured difference, if the models are equally good."""
        return self.variance_of_items(0) * self.design_effect + sum(map(_of_runs, self.spreads))

    def variance_of_items(self, difference: float) -> float:
        """The variance of the measured difference if all items were independent."""
        if self.win is None:
            return self.disagreement / self.items
        # Models that are this far apart disagree on at least as many items as that takes.
        squares = max(self.disagreement, difference * self.win / self.balance)
        return max(0.0, squares - difference**2 / self.balance) / self.items


def observed_design(first: Score, second: Score, metric: Metric) -> Design:
    """Both scores are of the same items, in the same order and groups."""
    items, groups = paired_units(first, second)
    value, span, size = first.value - second.value, metric.scale.span, len(items.weights)
    varies = items.variance > (ROUNDING * span) ** 2
    design = Design(
        span=span,
        items=size,
        groups=groups.effective_number,
        disagreement=items.variance * size,
        design_effect=max(1.0, groups.variance / items.variance) if varies else size / len(groups.weights),
        added=added_variance(value, groups, span),
        spreads=spreads_of([first, second]),
    )
    if not metric.reads_only_correct:
        return design
    balance, gains = items.effective_number / size, gains_of(items, value)
    differs = gains.max() > ROUNDING * span
    win = float(gains @ gains / gains.sum()) * items.effective_number if differs else span
    disagreement = design.disagreement + value**2 / balance
    return replace(design, disagreement=disagreement, win=min(win, span), balance=balance)


def assumed_design(groups: Sequence[str], share: float) -> Design:
    """For accuracy, if two runs disagree on this `share` of the groups, and on all items of each."""
    _, sizes = np.unique(groups, return_counts=True)
    effective = float(sizes.sum() ** 2 / (sizes @ sizes))
    return Design(
        span=100,
        items=len(groups),
        groups=effective,
        disagreement=share * 100**2,
        design_effect=len(groups) / effective,
        added=2 * (100 / effective) ** 2,
        win=100,
    )


def power(design: Design, difference: float, alpha: float) -> float:
    """The chance that a two-sided test finds that the better model is better."""
    independent = design.variance_of_items(difference)
    of_groups, degrees = independent * design.design_effect, max(FEWEST_DEGREES, design.groups - 1)
    estimated = np.maximum(of_groups * _luck(degrees, 0), independent) + design.added
    spreads = [
        [
            each._replace(observed=observed)
            for observed in ((_of_runs(each) + each.noise) * _luck(each.levels - 1, number)).tolist()
        ]
        for number, each in enumerate(design.spreads, 1)
    ]
    outcomes = zip(estimated.tolist(), *spreads, strict=True)
    found = [with_spreads(Uncertainty(variance, degrees), own) for variance, *own in outcomes]
    variances, test_degrees = np.array(found).T
    margins = stdtrit(test_degrees, 1 - alpha / 2) * np.sqrt(variances)
    error = math.sqrt(of_groups + sum(map(_of_runs, design.spreads)))
    return float(ndtr((difference - margins) / max(error, ROUNDING * design.span)).mean())


def detectable(design: Design, alpha: float) -> float | None:
    """The smallest difference that is found with `POWER`, or None if none on the scale is."""
    smallest = design.span / MOST_ITEMS
    return _least(lambda difference: power(design, difference, alpha) >= POWER, smallest, design.span)


def needed_items(design: Design, difference: float, alpha: float) -> int | None:
    """None says that no number is enough, as the runs differ too much."""
    if difference > design.span:
        return None
    items = _least(lambda items: power(design.with_items(items), difference, alpha) >= POWER, 1, MOST_ITEMS)
    return None if items is None else math.ceil(items)


def needed_levels(design: Design, name: str, difference: float, alpha: float) -> int | None:
    """How many seeds or templates would do with the items at hand, or None if `MOST_LEVELS` would not."""

    def is_enough(levels: int) -> bool:
        return power(design.with_levels(name, levels), difference, alpha) >= POWER

    if not is_enough(MOST_LEVELS):
        return None
    return next(filter(is_enough, range(design.levels(name), MOST_LEVELS + 1)), design.levels(name))


def _of_runs(spread: Spread) -> float:
    """The variance that comes from the runs themselves, which more items do not lessen."""
    return max(0.0, spread.observed - spread.noise)


@lru_cache(maxsize=256)
def _luck(degrees: float, stream: int) -> Array:
    """Evenly spaced quantiles of an estimated variance over the true one. Each stream has its own order."""
    ranks = np.random.default_rng(stream).permutation(ESTIMATES)
    quantiles: Array = chdtri(degrees, (ranks + 0.5) / ESTIMATES) / degrees
    return quantiles


def _least(is_enough: Callable[[float], bool], low: float, high: float) -> float | None:
    if not is_enough(high):
        return None
    while high > low * (1 + PRECISION):
        middle = math.sqrt(low * high)
        if is_enough(middle):
            high = middle
        else:
            low = middle
    return high
