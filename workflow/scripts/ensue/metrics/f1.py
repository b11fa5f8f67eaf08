"""The harmonic mean of a label's precision and recall, as a mean over both labels."""

from ensue.metrics.confusion import class_counts, macro_average
from ensue.metrics.metric import Traits
from ensue.metrics.scores import Array

METRIC: Traits = {
    "tasks": ["pairs"],
    "scale": [0, 1],
    "better": "higher",
    "label": "F1",
    "full_label": "macro F1",
    "chance": 0.5,
    "reads_only_correct": True,
}


def confusion_score(matrices: Array) -> Array:
    counts = class_counts(matrices)
    return macro_average(2 * counts.hits, counts.true + counts.predicted)
