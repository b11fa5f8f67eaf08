"""A score, with how it varies between groups of items, templates and seeds. See docs/reference/statistics.md.

Nothing here knows a metric. One is given as a function of summed tallies, or by its leave-one-out values.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ensue.errors import EnsueError
from ensue.metrics.metric import Scale

Array = NDArray[np.float64]
PERCENT, SHARE = Scale(0, 100), Scale(0, 1)


class UndefinedScoreError(EnsueError):
    """A metric has no value within its scale on some predictions, such as those of one label alone."""


class Units(NamedTuple):
    """The items of a test set, or its groups.

    `weights` add up to 1. An effect is how far a unit moves the score, and their squares add up to the
    jackknife's variance.
    """

    weights: Array
    effects: Array

    @property
    def variance(self) -> float:
        return float(self.effects @ self.effects)

    @property
    def effective_number(self) -> float:
        """Kish's effective number: how many units of equal weight would tell as much as these do."""
        return 1 / float(self.weights @ self.weights)


class Factor(NamedTuple):
    """The templates or the seeds: the mean score of each, and `effects[group, level]` on those."""

    name: str
    levels: Array
    effects: Array

    @property
    def variance(self) -> float:
        """The variance of the mean over the levels."""
        return float(self.levels.var(ddof=1)) / len(self.levels)

    @property
    def noise(self) -> float:
        """The part of `variance` that comes from the choice of items. The groups' variance counts it too."""
        return float(self.effects.var(axis=1, ddof=1).sum()) / len(self.levels)


@dataclass(frozen=True)
class Score:
    """`runs[template, seed]` is each run's score, and `names` are those of the `groups`, in order.

    A score that `moves_in_steps` has few possible values, and its true one may well be an end of the scale.
    """

    value: float
    scale: Scale
    runs: Array
    items: Units
    groups: Units
    names: NDArray[Any]
    factors: Sequence[Factor]
    moves_in_steps: bool = False


def mean_score(values: ArrayLike, groups: ArrayLike, scale: Scale) -> Score:
    """The mean of `values[item]`, or of `values[item, template, seed]`."""
    values = np.asarray(values, dtype=np.float64)
    if values.ndim == 1:
        values = values.reshape(-1, 1, 1)
    tallies = np.stack([values, np.ones_like(values)], axis=-1)
    return tallied_score(tallies, groups, lambda sums: sums[..., 0] / sums[..., 1], scale)


def tallied_score(
    tallies: Array,
    groups: ArrayLike,
    measure: Callable[[Array], Array],
    scale: Scale,
    weights: Array | None = None,
) -> Score:
    """The score that `measure` makes of `tallies[item, template, seed, ...]`, summed over the items."""
    total = tallies.sum(axis=0)

    def without_each(units: NDArray[np.intp]) -> Array:
        order = np.argsort(units, kind="stable")
        starts = np.flatnonzero(np.diff(units[order], prepend=-1))
        return measure(total - np.add.reduceat(tallies[order], starts))

    return jackknifed_score(measure(total), without_each, groups, scale, weights)


def jackknifed_score(
    runs: Array,
    without_each: Callable[[NDArray[np.intp]], Array],
    groups: ArrayLike,
    scale: Scale,
    weights: Array | None = None,
) -> Score:
    """`without_each` is given each item's unit, numbered from 0, and returns `runs` with each unit left out.

    `weights` are for a metric in which some items count more than others. They add up to 1.
    """
    names, group_of_item = np.unique(np.asarray(groups), return_inverse=True)
    size = len(group_of_item)
    if weights is None:
        weights = np.full(size, 1 / size)

    def effects_of(units: NDArray[np.intp], shares: Array) -> Array:
        if len(shares) == 1:
            # Nothing shows how far a lone unit is from others, so it is taken to be as far as can be.
            return np.full((1, *runs.shape), scale.span / 2)
        return np.sqrt(1 - shares).reshape(-1, 1, 1) * (runs - without_each(units))

    group_weights = np.bincount(group_of_item, weights).astype(np.float64)
    by_group = effects_of(group_of_item, group_weights)
    by_item = by_group[group_of_item] if len(names) == size else effects_of(np.arange(size), weights)
    factors = [
        Factor("templates", runs.mean(axis=1), by_group.mean(axis=2)),
        Factor("seeds", runs.mean(axis=0), by_group.mean(axis=1)),
    ]
    return Score(
        value=float(runs.mean()),
        scale=scale,
        runs=runs,
        items=Units(weights, by_item.mean(axis=(1, 2))),
        groups=Units(group_weights, by_group.mean(axis=(1, 2))),
        names=names,
        factors=[factor for factor in factors if len(factor.levels) > 1],
    )


def mean_of_scores(scores: Sequence[Score]) -> Score:
    """Each test set counts the same. Groups of one name, such as a story and its translation, are one unit.

    Scores with equally many seeds are averaged seed by seed, as they may come from the same trainings.
    The same goes for templates.
    """
    count = len(scores)
    names = np.unique(np.concatenate([score.names for score in scores]))

    def among_all(score: Score, by_group: Array) -> Array:
        spread = np.zeros((len(names), *by_group.shape[1:]))
        spread[np.searchsorted(names, score.names)] = by_group / count
        return spread

    alike: dict[tuple[str, int], list[tuple[Array, Array]]] = defaultdict(list)
    for score in scores:
        for factor in score.factors:
            share = factor.levels / count, among_all(score, factor.effects)
            alike[factor.name, len(factor.levels)].append(share)
    factors = []
    for (name, _), shares in alike.items():
        levels, effects = zip(*shares, strict=True)
        factors.append(Factor(name, np.sum(levels, axis=0), np.sum(effects, axis=0)))
    value = float(np.mean([score.value for score in scores]))
    have_same_runs = len({score.runs.shape for score in scores}) == 1
    return Score(
        value=value,
        scale=scores[0].scale,
        runs=np.mean([score.runs for score in scores], axis=0) if have_same_runs else np.array([[value]]),
        items=Units(
            np.concatenate([score.items.weights for score in scores]) / count,
            np.concatenate([score.items.effects for score in scores]) / count,
        ),
        groups=Units(
            np.sum([among_all(score, score.groups.weights) for score in scores], axis=0),
            np.sum([among_all(score, score.groups.effects) for score in scores], axis=0),
        ),
        names=names,
        factors=factors,
        moves_in_steps=any(score.moves_in_steps for score in scores),
    )
