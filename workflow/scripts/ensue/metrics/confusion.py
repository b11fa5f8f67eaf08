"""Confusion matrices of coherence pairs, from which precision, recall and F1 are computed."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ensue.metrics.scores import Array
from ensue.records.predictions import Prediction


class ClassCounts(NamedTuple):
    """The last axis of each is the class."""

    hits: Array
    true: Array
    predicted: Array


def confusion_matrices(runs: Sequence[Sequence[Prediction]]) -> Array:
    """Return `[item, run, true class, predicted class]`. The entries of each matrix add up to 1."""
    truths = np.array([[each.labels[0] for each in run] for run in runs]).T
    correct = np.array([[each.correct for each in run] for run in runs]).T
    item, run = np.indices(truths.shape)
    matrices = np.zeros((*truths.shape, 2, 2))
    matrices[item, run, truths, truths] = correct
    matrices[item, run, truths, 1 - truths] = 1 - correct
    return matrices


def class_counts(matrices: Array) -> ClassCounts:
    """The last two axes are the true class and the predicted class."""
    return ClassCounts(np.diagonal(matrices, axis1=-2, axis2=-1), matrices.sum(-1), matrices.sum(-2))


def macro_average(parts: Array, wholes: Array) -> Array:
    """The mean over the classes of each one's share. A class whose whole is 0 scores 0."""
    average: Array = (parts / np.where(wholes, wholes, 1)).mean(-1)
    return average


def class_weights(matrices: Array) -> Array:
    """Each item's weight, from `matrices[item]`. Classes count the same, so a rare one's items weigh more."""
    truths = matrices.sum(-1).argmax(-1)
    weights = 1 / np.bincount(truths)[truths]
    normalised: Array = weights / weights.sum()
    return normalised
