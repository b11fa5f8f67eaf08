"""The percentage of items that a model gets right."""

from collections.abc import Sequence

from ensue.metrics.metric import Traits
from ensue.records.predictions import Prediction

METRIC: Traits = {
    "tasks": ["stories", "pairs"],
    "scale": [0, 100],
    "better": "higher",
    "digits": 1,
    "unit": "%",
    "chance": "dataset",
    "reads_only_correct": True,
}


def item_score(prediction: Prediction) -> float:
    return 100 * prediction.correct


def accuracy(predictions: Sequence[Prediction]) -> float:
    """For training, which needs no interval."""
    return sum(map(item_score, predictions)) / len(predictions)
