"""Kendall's tau-b of the scores and the mean ratings, over all texts. It allows for ties in both."""

from scipy.stats import kendalltau

from ensue.metrics.correlations import Texts, check_varying
from ensue.metrics.metric import Traits

METRIC: Traits = {
    "tasks": ["texts"],
    "scale": [-1, 1],
    "better": "higher",
    "digits": 3,
    "label": "Kendall",
    "full_label": "Kendall's tau-b",
    "chance": 0,
}


def texts_score(texts: Texts) -> float:
    check_varying(texts.scores, texts.ratings)
    return float(kendalltau(texts.scores, texts.ratings, method="asymptotic").statistic)
