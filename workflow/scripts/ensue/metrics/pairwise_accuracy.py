"""Accuracy where a tie counts as a guess would. A measure that cannot see a damage scores 50, and not 0."""

from ensue.metrics.metric import Traits
from ensue.records.predictions import Prediction

METRIC: Traits = {
    "tasks": ["stories"],
    "scale": [0, 100],
    "better": "higher",
    "digits": 1,
    "unit": "%",
    "chance": "dataset",
    "reads_only_correct": True,
    "guesses_ties": True,
}


def item_score(prediction: Prediction) -> float:
    if prediction.rotations:
        return 100 * prediction.correct
    return 100 * prediction.task.credit_guessing_ties(prediction.labels, prediction.scores)
