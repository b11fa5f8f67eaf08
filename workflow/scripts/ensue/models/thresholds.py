"""The score above which a lone candidate belongs, learnt from labelled pairs."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from ensue.errors import EnsueError
from ensue.models.features import Matrix
from ensue.models.pairs import labels_of
from ensue.records.items import Item, read_items


def positive_share(items: Sequence[Item], sampled_from: Sequence[Path]) -> float:
    """The share of pairs that belong. A sample is balanced, so its source files are counted instead."""
    return float(np.mean(labels_of(read_items(*sampled_from) or items)))


def learn_threshold(scores: ArrayLike, labels: ArrayLike, share: float, usual: float | None = None) -> float:
    """Return a threshold with a high macro F1 on data of which `share` belongs.

    The very best one owes much to chance, so all within a standard error of it count as equal. If the
    `usual` one is among them it stays. Otherwise their median is taken.
    """
    values, belongs = np.asarray(scores, dtype=np.float64), np.asarray(labels, dtype=bool)
    if belongs.all() or not belongs.any():
        raise EnsueError("To learn a threshold, the training pairs need both labels, 0 and 1.")
    distinct = np.unique(values)
    thresholds = (distinct[:-1] + distinct[1:]) / 2 if len(distinct) > 1 else distinct
    positives, negatives = np.sort(values[belongs]), np.sort(values[~belongs])
    f1 = _macro_f1(thresholds, positives, negatives, share)
    best = f1.max()
    enough = best - np.sqrt(best * (1 - best) / len(values))
    if usual is not None and _macro_f1(np.array([usual]), positives, negatives, share)[0] >= enough:
        return usual
    good = thresholds[f1 >= enough]
    return float(good[len(good) // 2])


def _macro_f1(thresholds: Matrix, positives: Matrix, negatives: Matrix, share: float) -> Matrix:
    """For each threshold, from the sorted scores of each class."""
    recall = 1 - np.searchsorted(positives, thresholds, side="right") / len(positives)
    specificity = np.searchsorted(negatives, thresholds, side="right") / len(negatives)
    errors = share * (1 - recall) + (1 - share) * (1 - specificity)
    hits = np.stack([share * recall, (1 - share) * specificity])
    f1: Matrix = (2 * hits / (2 * hits + errors)).mean(0)
    return f1
