"""Accuracy and macro-averaged precision, recall and F1, over one or more runs on the same items."""

from collections.abc import Sequence

import numpy as np

from ensue.metrics.accuracy import credit
from ensue.metrics.intervals import Array, interval
from ensue.records.cells import Estimate
from ensue.records.predictions import Prediction

METRICS = ("accuracy", "precision", "recall", "f1")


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


def estimates(runs: Sequence[Sequence[Prediction]]) -> dict[str, Estimate]:
    """Return each metric's mean over the runs, with its spread and its interval."""
    if not runs[0]:
        return {metric: {"n": 0} for metric in METRICS}
    tallies, documents = tally(runs), [each.document for each in runs[0]]
    lows, highs = interval(tallies, documents, lambda confusions: measures(confusions).mean(-2))
    return {
        metric: {
            "value": float(values.mean()),
            "std": float(values.std()) if len(runs) > 1 else None,
            "runs": len(runs),
            "n": len(documents),
            "ci_low": float(low),
            "ci_high": float(high),
        }
        for metric, values, low, high in zip(METRICS, measures(tallies.sum(0)).T, lows, highs, strict=True)
    }
