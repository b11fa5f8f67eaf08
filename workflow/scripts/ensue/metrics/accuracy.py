"""Which items a run got right."""

from collections.abc import Sequence
from dataclasses import replace

from ensue.records.predictions import Prediction


def is_right(prediction: Prediction) -> bool:
    """Several candidates are judged by rank, and a tie is wrong. A single one is judged by its sign."""
    pairs = list(zip(prediction.labels, prediction.scores, strict=True))
    if len(pairs) == 1:
        return (prediction.scores[0] > 0) == bool(prediction.labels[0])
    right = max(score for label, score in pairs if label)
    return all(score < right for label, score in pairs if not label)


def credit(prediction: Prediction) -> float:
    """1 or 0, or the share of its rotations that are right. One with no answer is wrong, for a pair too."""
    if not prediction.rotations:
        return float(is_right(prediction))
    answered = (each for each in prediction.rotations if not isinstance(each, str))
    return sum(is_right(replace(prediction, scores=each)) for each in answered) / len(prediction.rotations)


def is_tie(prediction: Prediction) -> bool:
    return prediction.scores.count(max(prediction.scores)) > 1


def accuracy(predictions: Sequence[Prediction]) -> float:
    return 100 * sum(map(credit, predictions)) / len(predictions)
