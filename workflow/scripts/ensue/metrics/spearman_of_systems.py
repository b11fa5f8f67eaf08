"""The rank correlation of the systems' mean scores with their mean ratings."""

import math

import numpy as np
from numpy.typing import NDArray

from ensue.metrics.correlations import UNNAMED, Texts, check_named, check_varying, correlation, ranks
from ensue.metrics.metric import Traits
from ensue.metrics.scores import Array

METRIC: Traits = {
    "tasks": ["texts"],
    "scale": [-1, 1],
    "better": "higher",
    "digits": 3,
    "label": "Spearman of systems",
    "full_label": "Spearman's correlation of the systems' means",
    "chance": 0,
}


def texts_score(texts: Texts) -> float:
    return _spearman(_system_means(texts))


def score_without(texts: Texts, is_kept: NDArray[np.bool_], blocks: int) -> float:
    """The jackknife's value without one of several `blocks` of texts.

    One block seldom changes the order of the systems, even where other sources easily would. So its effect on
    the means is magnified to the size of their standard error, and the change that follows is scaled back.
    """
    means, rest = _system_means(texts), _system_means(texts.only(is_kept))
    if rest.shape != means.shape:
        return _spearman(rest)
    value, factor = _spearman(means), math.sqrt(blocks)
    return value + (_spearman(means + factor * (rest - means)) - value) / factor


def text_counts(texts: Texts) -> dict[str, int]:
    is_named = texts.systems != UNNAMED
    return {
        "texts with no system, left out": int((~is_named).sum()),
        "systems, of which alone the interval speaks": len(np.unique(texts.systems[is_named])),
    }


def _system_means(texts: Texts) -> Array:
    """Return a row of mean scores and a row of mean ratings, with a column for each system."""
    check_named(texts.systems, "system")
    named = texts.only(texts.systems != UNNAMED)
    _, systems = np.unique(named.systems, return_inverse=True)
    sums = np.array([np.bincount(systems, named.scores), np.bincount(systems, named.ratings)])
    means: Array = sums / np.bincount(systems)
    return means


def _spearman(means: Array) -> float:
    # Equal means must tie, even if their sums were rounded apart.
    scores, ratings = (np.array([float(f"{mean:.12g}") for mean in row]) for row in means)
    check_varying(scores, ratings, "system")
    return correlation(ranks(scores), ranks(ratings))
