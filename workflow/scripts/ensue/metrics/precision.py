"""The share of a label's predictions that are right, as a mean over both labels."""

from ensue.metrics.confusion import class_counts, macro_average
from ensue.metrics.metric import Traits
from ensue.metrics.scores import Array

METRIC: Traits = {
    "tasks": ["pairs"],
    "scale": [0, 1],
    "better": "higher",
    "short_label": "P",
    "full_label": "macro precision",
    "chance": 0.5,
    "reads_only_correct": True,
    "secondary": True,
}


def confusion_score(matrices: Array) -> Array:
    counts = class_counts(matrices)
    return macro_average(counts.hits, counts.predicted)
