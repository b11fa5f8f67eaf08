"""From a metric's function to a score with all that its intervals and tests need.

A metric's file has one of these functions:

- `score(predictions)` measures one run. It is called again without each group and each item in turn, so its
  time grows with the square of their number.
- `item_score(prediction)` measures one item, and the metric is the mean.
- `confusion_score(matrices)` measures many confusion matrices at once, and each class counts the same.
- `texts_score(texts)` measures the arrays of rated texts, and raises the cause where it has no value.
  Its file may add `text_weights(texts)` if some texts count more than others, `text_counts(texts)` for a
  table's notes, and `score_without(texts, is_kept, blocks)` if it moves in steps, which a jackknife misses.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ensue.errors import EnsueError
from ensue.metrics.confusion import class_weights, confusion_matrices
from ensue.metrics.correlations import texts_of
from ensue.metrics.intervals import ROUNDING
from ensue.metrics.metric import Metric
from ensue.metrics.scores import (
    Array,
    Score,
    UndefinedScoreError,
    jackknifed_score,
    mean_score,
    tallied_score,
)
from ensue.metrics.text_jackknife import score_of_texts
from ensue.records.predictions import Prediction

Run = Sequence[Prediction]


def score_of(metric: Metric, runs: Sequence[Run], groups: ArrayLike, templates: int = 1) -> Score:
    """`runs` holds each seed of the first template, then of the second, and so on."""
    size = len(runs[0])
    metric.check_fits(runs[0][0].task)
    if hasattr(metric.module, "texts_score"):
        return score_of_texts(metric, runs, groups, templates)
    if hasattr(metric.module, "confusion_score"):
        return score_of_matrices(metric, confusion_matrices(runs).reshape(size, templates, -1, 2, 2), groups)
    if hasattr(metric.module, "item_score"):
        values = np.stack([_item_scores(metric, run) for run in runs], axis=-1)
        return mean_score(values.reshape(size, templates, -1), groups, metric.scale)
    return _score_by_leaving_out(metric, runs, groups, templates)


def score_of_matrices(metric: Metric, matrices: Array, groups: ArrayLike) -> Score:
    """`matrices` has a confusion matrix at `[item, template, seed]`."""
    weights = class_weights(matrices[:, 0, 0])
    return tallied_score(matrices, groups, metric.module.confusion_score, metric.scale, weights)


def value_of(metric: Metric, run: Run) -> float:
    """One run's score, without the work for an interval."""
    if hasattr(metric.module, "texts_score"):
        return float(metric.module.texts_score(texts_of([each for each in run if not each.is_unscored])))
    if hasattr(metric.module, "confusion_score"):
        return float(metric.module.confusion_score(confusion_matrices([run]).sum(axis=(0, 1))))
    if hasattr(metric.module, "item_score"):
        return float(_item_scores(metric, run).mean())
    if not hasattr(metric.module, "score"):
        raise EnsueError(
            f"metrics/{metric.name}.py needs a function `score(predictions)` or `item_score(prediction)`."
        )
    value = _call(metric, metric.module.score, list(run))
    _check_within_scale(metric, np.array([value]))
    return value


def guessing_score(metric: Metric, run: Run) -> float | None:
    """What a fair guess would score on the items of `run`, if that is known."""
    if metric.reads_only_correct:
        # Each item is given every answer once, so its `correct` is the chance of a right guess.
        guesses = [replace(each, rotations=tuple(each.task.possible_answers(each.labels))) for each in run]
        return value_of(metric, guesses)
    return None if metric.chance is None else float(metric.chance)


def _score_by_leaving_out(metric: Metric, runs: Sequence[Run], groups: ArrayLike, templates: int) -> Score:
    whole = np.array([value_of(metric, run) for run in runs]).reshape(templates, -1)
    predictions = np.array(runs, dtype=object)

    def without_each(units: NDArray[np.intp]) -> Array:
        values = [
            [_call(metric, metric.module.score, rest) for rest in predictions[:, units != unit].tolist()]
            for unit in range(units.max() + 1)
        ]
        found = np.array(values).reshape(-1, *whole.shape)
        # If there is no score without some unit, the score is taken to depend on it as much as can be.
        return np.where(np.isfinite(found), found, whole - metric.scale.span / 2)

    return jackknifed_score(whole, without_each, groups, metric.scale)


def _item_scores(metric: Metric, run: Run) -> Array:
    function = metric.module.item_score
    values = np.array([_call(metric, function, each) for each in run])
    _check_within_scale(metric, values)
    return values


def _call(metric: Metric, function: Callable[[Any], Any], argument: object) -> float:
    """Return NaN where the metric is not defined. Its function may say so by None or by dividing by 0."""
    try:
        value = function(argument)
    except ZeroDivisionError:
        return math.nan
    try:
        return math.nan if value is None else float(value)
    except (TypeError, ValueError):
        raise EnsueError(f"The metric {metric.name} must return one number, not {value!r:.60}.") from None


def _check_within_scale(metric: Metric, values: Array) -> None:
    if np.isnan(values).any():
        raise UndefinedScoreError(
            f"The metric {metric.name} is not defined on these predictions: it returned None or NaN, or "
            "divided by 0."
        )
    lowest, highest = metric.scale
    slack = ROUNDING * metric.scale.span
    outside = values[(values < lowest - slack) | (values > highest + slack)]
    if outside.size:
        raise UndefinedScoreError(
            f"The metric {metric.name} gave {outside[0]:g}, which is outside its scale of {lowest:g} to "
            f"{highest:g}."
        )
