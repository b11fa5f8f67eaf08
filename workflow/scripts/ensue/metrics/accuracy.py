"""Which items a run got right."""

from collections.abc import Sequence

from ensue.records.predictions import Prediction


def is_right(prediction: Prediction) -> bool:
    """Several candidates are judged by rank, and a tie is wrong. A single one is judged by its sign."""
    pairs = list(zip(prediction.labels, prediction.scores, strict=True))
    if len(pairs) == 1:
        return (prediction.scores[0] > 0) == bool(prediction.labels[0])
    right = max(score for label, score in pairs if label)
    return all(score < right for label, score in pairs if not label)


def is_tie(prediction: Prediction) -> bool:
    return prediction.scores.count(max(prediction.scores)) > 1


def accuracy(predictions: Sequence[Prediction]) -> float:
    return 100 * sum(map(is_right, predictions)) / len(predictions)
