"""Accuracy and macro-averaged precision, recall and F1, over one or more runs on the same items."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ensue.errors import EnsueError
from ensue.metrics.accuracy import credit
from ensue.metrics.intervals import estimate
from ensue.metrics.scores import PERCENT, SHARE, Array, Score, mean_score, tallied_score
from ensue.records.cells import Estimate
from ensue.records.predictions import Prediction

METRICS = ("accuracy", "precision", "recall", "f1")


@dataclass(frozen=True)
class Runs:
    """A method's runs on the same items: each seed of the first template, then of the second, and so on.

    `groups` names the group of each item.
    """

    predictions: Sequence[Sequence[Prediction]]
    groups: Sequence[str]
    templates: int = 1
    # A run is compared with many others, and is measured once.
    _scores: dict[str, Score] = field(default_factory=dict, init=False, repr=False, compare=False)

    @cached_property
    def questions(self) -> list[tuple[str, tuple[int, ...]]]:
        """Each item's id and labels."""
        first, *others = ([(each.item, each.labels) for each in run] for run in self.predictions)
        if any(other != first for other in others):
            raise EnsueError("A model's runs must be predictions on the same items, with the same labels.")
        return first

    @cached_property
    def tallies(self) -> Array:
        return tally(self.predictions).reshape(len(self.groups), self.templates, -1, 2, 2)

    def score(self, metric: str) -> Score:
        if metric not in self._scores:
            self._scores[metric] = classification_score(self.tallies, self.groups, metric)
        return self._scores[metric]

    def estimate(self, metric: str) -> Estimate:
        return estimate(self.score(metric)) if self.groups else {"n": 0}

    def on_items(self, ids: Collection[str]) -> "Runs":
        kept = [at for at, each in enumerate(self.predictions[0]) if each.item in ids]
        predictions = [[run[at] for at in kept] for run in self.predictions]
        return Runs(predictions, [self.groups[at] for at in kept], self.templates)

    def shared_with(self, other: "Runs") -> "Runs":
        """On the items that both answered. A run leaves out leaked items, and those beyond its limit."""
        if self.questions == other.questions:
            return self
        return self.on_items({item for item, _ in other.questions})

    def also_grouped_by(self, groups: Sequence[str]) -> "Runs":
        """Items that are together in its own groups or in these become one group."""
        return replace(self, groups=joined_groups(self.groups, groups))


def joined_groups(first: Sequence[str], second: Sequence[str]) -> list[str]:
    """Each group is named by the position of its first item."""
    ends = []
    for groups in (first, second):
        _, starts, group_of_item = np.unique(groups, return_index=True, return_inverse=True)
        ends.append(starts[group_of_item])
    size = len(first)
    links = coo_array((np.ones(2 * size), (np.tile(np.arange(size), 2), np.concatenate(ends))), (size, size))
    _, labels = connected_components(links, directed=False)
    _, starts = np.unique(labels, return_index=True)
    return list(map(str, starts[labels]))


def tally(runs: Sequence[Sequence[Prediction]]) -> Array:
    """Share 1 out at `[item, run, true class, predicted class]`. A ranked item's true class is 1."""
    tallies = np.zeros((len(runs[0]), len(runs), 2, 2))
    for run, predictions in enumerate(runs):
        for item, prediction in enumerate(predictions):
            truth, right = max(prediction.labels), credit(prediction)
            tallies[item, run, truth, truth], tallies[item, run, truth, 1 - truth] = right, 1 - right
    return tallies


def measures(confusion: Array) -> Array:
    """Turn the last two axes, a confusion matrix, into `METRICS`. A class never predicted scores 0."""
    hits = np.diagonal(confusion, axis1=-2, axis2=-1)
    true, predicted = confusion.sum(-1), confusion.sum(-2)
    shares = [(hits, predicted), (hits, true), (2 * hits, true + predicted)]
    macro = [(part / np.where(whole, whole, 1)).mean(-1) for part, whole in shares]
    return np.stack([100 * hits.sum(-1) / true.sum(-1), *macro], axis=-1)


def classification_score(tallies: Array, groups: ArrayLike, metric: str) -> Score:
    """`tallies` has a confusion matrix at `[item, template, seed]`."""
    if metric not in METRICS:
        raise EnsueError(f"There is no metric '{metric}'. Choose among {', '.join(METRICS)}.")
    if metric == "accuracy":
        return mean_score(100 * (tallies[..., 0, 0] + tallies[..., 1, 1]), groups, PERCENT)
    # In a macro average each class counts the same, so an item of the rarer class weighs more.
    truths = tallies[:, 0, 0].sum(-1).argmax(-1)
    weights = 1 / np.bincount(truths)[truths]
    index = METRICS.index(metric)
    return tallied_score(
        tallies, groups, lambda sums: measures(sums)[..., index], SHARE, weights / weights.sum()
    )
