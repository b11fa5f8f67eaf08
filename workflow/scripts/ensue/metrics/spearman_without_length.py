"""The partial rank correlation of the scores with the ratings, given the number of words."""

import math

from ensue.metrics.correlations import FEWEST_VALUES, Texts, check_varying, correlation, ranks
from ensue.metrics.metric import Traits
from ensue.metrics.scores import UndefinedScoreError

METRIC: Traits = {
    "tasks": ["texts"],
    "scale": [-1, 1],
    "better": "higher",
    "digits": 3,
    "label": "Spearman without length",
    "full_label": "Spearman's correlation given the number of words",
    "chance": 0,
}
# If length leaves less than this share of a variance unexplained, the rest is a rounding error.
NOTHING_LEFT = 1e-12


def texts_score(texts: Texts) -> float:
    check_varying(texts.scores, texts.ratings)
    scores, ratings, words = ranks(texts.scores), ranks(texts.ratings), ranks(texts.words)
    plain = correlation(scores, ratings)
    if words.min() == words.max():
        return plain
    if len(words) <= FEWEST_VALUES:
        raise UndefinedScoreError(f"A partial correlation needs at least {FEWEST_VALUES + 1} texts.")
    of_scores, of_ratings = correlation(scores, words), correlation(ratings, words)
    for name, with_length in (("scores", of_scores), ("ratings", of_ratings)):
        if 1 - with_length**2 < NOTHING_LEFT:
            raise UndefinedScoreError(
                f"The {name} follow the number of words, so nothing is left without it."
            )
    partial = (plain - of_scores * of_ratings) / math.sqrt((1 - of_scores**2) * (1 - of_ratings**2))
    return max(-1.0, min(1.0, partial))
