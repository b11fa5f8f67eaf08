"""The linear correlation of the scores with the mean ratings, over all texts."""

from ensue.metrics.correlations import Texts, check_varying, correlation
from ensue.metrics.metric import Traits

METRIC: Traits = {
    "tasks": ["texts"],
    "scale": [-1, 1],
    "better": "higher",
    "digits": 3,
    "label": "Pearson",
    "full_label": "Pearson's correlation",
    "chance": 0,
}


def texts_score(texts: Texts) -> float:
    check_varying(texts.scores, texts.ratings)
    return correlation(texts.scores, texts.ratings)
