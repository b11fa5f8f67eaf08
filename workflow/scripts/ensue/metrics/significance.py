"""Paired tests, and the correction for making many. docs/reference/statistics.md has the method."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr

from ensue.errors import EnsueError
from ensue.metrics.given_runs import GivenRuns, runs_from
from ensue.metrics.intervals import ROUNDING, Uncertainty, degrees_of, with_runs
from ensue.metrics.metric import Metric, metric_named
from ensue.metrics.model_runs import Runs
from ensue.metrics.scores import SHARE, Array, Score, Units, mean_score
from ensue.tasks import GRADED


@dataclass(frozen=True)
class Difference:
    """The first score minus the second, with its 95% interval and two-sided p-value."""

    value: float
    low: float
    high: float
    p: float


def paired_test(first: GivenRuns, second: GivenRuns, metric: str | None = None) -> Difference:
    """Compare two models on the same items.

    Each is a frame from `load_predictions`, a list with a frame for each seed, or a list with such a list
    for each template. The `metric` is accuracy by default, or spearman for rated texts.
    """
    one, other = runs_from(first), runs_from(second)
    if metric is None:
        metric = GRADED.default_metric if one.task == GRADED else "accuracy"
    return compare_runs(one, other, metric_named(metric))


def compare_runs(first: Runs, second: Runs, metric: Metric) -> Difference:
    return difference(*paired_scores(first, second, metric))


def paired_scores(first: Runs, second: Runs, metric: Metric) -> tuple[Score, Score]:
    if first.questions != second.questions:
        raise EnsueError("A paired test needs predictions on the same items, with the same labels.")
    # A prompted model may have given some texts no rating.
    first, second = first.shared_with(second), second.shared_with(first)
    if first.groups != second.groups:
        first, second = first.also_grouped_by(second.groups), second.also_grouped_by(first.groups)
    return first.score(metric), second.score(metric)


def difference(first: Score, second: Score) -> Difference:
    """Both are of the same items, in the same order and groups. The interval and the p-value agree."""
    value, span = first.value - second.value, first.scale.span
    items, groups = paired_units(first, second)
    uncertainty = with_runs(_of_gain(value, items, groups, span), [first, second])
    p = 2 * _p_above_zero(abs(value), uncertainty)
    margin = uncertainty.margin
    return Difference(value, float(max(-span, value - margin)), float(min(span, value + margin)), p)


def paired_units(first: Score, second: Score) -> tuple[Units, Units]:
    """The items and the groups, each with its effect on the difference."""
    items = Units(first.items.weights, first.items.effects - second.items.effects)
    groups = Units(first.groups.weights, first.groups.effects - second.groups.effects)
    return items, groups


def gains_of(units: Units, value: float) -> Array:
    """How much each unit adds to a difference of `value`, or takes from it, as a positive number."""
    return abs(units.effects * np.sqrt(np.maximum(0, 1 - units.weights)) + units.weights * value)


def added_variance(value: float, groups: Units, span: float) -> float:
    """As Bonett and Price do with items, a test adds one group that each side wins.

    That keeps the variance from vanishing where few groups differ, or where all differ alike.
    """
    gains = gains_of(groups, value)
    added = (span / groups.effective_number) ** 2
    if gains.max() > ROUNDING * span:
        typical = float(gains @ gains / gains.sum())
        # The added groups are won outright, until enough groups differ to show how much is usual.
        doubt = 0.5 ** (float(gains.sum()) / typical)
        added = (1 - doubt) * typical**2 + doubt * added
    return 2 * added


def p_above_zero(gains: Array, groups: Sequence[str]) -> float:
    """The one-sided p-value of the items' mean gain. Each gain lies between -1 and 1."""
    score = mean_score(gains, groups, SHARE)
    return _p_above_zero(score.value, _of_gain(score.value, score.items, score.groups, SHARE.span))


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjust p-values so that the chance of any false finding among them stays below the threshold."""
    adjusted, floor = [1.0] * len(p_values), 0.0
    for rank, at in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        # A larger p-value never gets a smaller adjusted one.
        floor = max(floor, min(1.0, (len(p_values) - rank) * p_values[at]))
        adjusted[at] = floor
    return adjusted


def _of_gain(value: float, items: Units, groups: Units, span: float) -> Uncertainty:
    """The uncertainty of a difference between two scores, without that of their seeds and templates."""
    variance = max(groups.variance, items.variance) + added_variance(value, groups, span)
    return Uncertainty(variance, degrees_of(groups))


def _p_above_zero(value: float, uncertainty: Uncertainty) -> float:
    return float(stdtr(uncertainty.degrees, -value / math.sqrt(uncertainty.variance)))
