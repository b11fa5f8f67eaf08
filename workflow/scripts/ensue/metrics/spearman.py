"""The rank correlation of the scores with the mean ratings, over all texts."""

from ensue.metrics.correlations import Texts, check_varying, correlation, ranks
from ensue.metrics.metric import Traits

METRIC: Traits = {
    "tasks": ["texts"],
    "scale": [-1, 1],
    "better": "higher",
    "digits": 3,
    "label": "Spearman",
    "full_label": "Spearman's correlation",
    "chance": 0,
}


def texts_score(texts: Texts) -> float:
    check_varying(texts.scores, texts.ratings)
    return correlation(ranks(texts.scores), ranks(texts.ratings))
