"""A model's runs on the same items, which any metric can measure."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ensue.errors import EnsueError
from ensue.metrics.computation import score_of
from ensue.metrics.intervals import estimate
from ensue.metrics.metric import Metric
from ensue.metrics.scores import Score, UndefinedScoreError
from ensue.records.cells import Estimate
from ensue.records.predictions import Prediction
from ensue.tasks import Task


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
    def questions(self) -> list[tuple[str, tuple[float, ...]]]:
        """Each item's id, with its labels or its mean rating."""
        first, *others = ([(each.item, _truth(each)) for each in run] for run in self.predictions)
        if any(other != first for other in others):
            raise EnsueError("A model's runs must be predictions on the same items, with the same labels.")
        return first

    @property
    def task(self) -> Task:
        return self.predictions[0][0].task

    def score(self, metric: Metric) -> Score:
        if metric.name not in self._scores:
            own = self.scored
            if not own.groups:
                raise UndefinedScoreError("The model gave a score to none of the items.")
            self._scores[metric.name] = score_of(metric, own.predictions, own.groups, own.templates)
        return self._scores[metric.name]

    @cached_property
    def scored(self) -> "Runs":
        """Without the texts to which a prompted model gave no rating in one of its runs."""
        unscored = {each.item for run in self.predictions for each in run if each.is_unscored}
        return self.on_items({item for item, _ in self.questions} - unscored) if unscored else self

    def estimate(self, metric: Metric) -> Estimate:
        return estimate(self.score(metric)) if self.groups else {"n": 0}

    def on_items(self, ids: Collection[str]) -> "Runs":
        kept = [at for at, each in enumerate(self.predictions[0]) if each.item in ids]
        predictions = [[run[at] for at in kept] for run in self.predictions]
        return Runs(predictions, [self.groups[at] for at in kept], self.templates)

    def shared_with(self, other: "Runs") -> "Runs":
        """Keep the items that both answered. A run leaves out leaked items, and those beyond its limit."""
        own, other = self.scored, other.scored
        if own.questions == other.questions:
            return own
        return own.on_items({item for item, _ in other.questions})

    def also_grouped_by(self, groups: Sequence[str]) -> "Runs":
        """Join any two items that share a group, be it one of its own or one of `groups`."""
        return replace(self, groups=joined_groups(self.groups, groups))


def _truth(prediction: Prediction) -> tuple[float, ...]:
    return (prediction.rated.rating,) if prediction.rated else prediction.labels


def joined_groups(first: Sequence[str], second: Sequence[str]) -> list[str]:
    """Link each item to the first item of both its groups. A joined group is named by its first item."""
    ends = []
    for groups in (first, second):
        _, starts, group_of_item = np.unique(groups, return_index=True, return_inverse=True)
        ends.append(starts[group_of_item])
    size = len(first)
    links = coo_array((np.ones(2 * size), (np.tile(np.arange(size), 2), np.concatenate(ends))), (size, size))
    _, labels = connected_components(links, directed=False)
    _, starts = np.unique(labels, return_index=True)
    return list(map(str, starts[labels]))
