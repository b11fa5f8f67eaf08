"""Baselines that never see the context. Each learns from `train` and scores the candidates of `test`."""

import unicodedata
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from ensue.records.items import Item
from ensue.records.predictions import Scores

FOLDS = 4

Baseline = Callable[[Sequence[Item], Sequence[Item]], Scores]


def length_rule(train: Sequence[Item]) -> tuple[int, float]:
    """Return 1 if longer candidates win and -1 if shorter ones do, and for pairs the best cut."""
    if any(len(item.candidates) > 1 for item in train):
        return (1 if sum(np.sign(length_lead(item)) for item in train) >= 0 else -1), 0.0
    lengths, places = np.unique([len(item.candidates[0]) for item in train], return_inverse=True)
    up_to = np.cumsum(np.bincount(places, [2 * item.labels[0] - 1 for item in train]))
    gains = up_to[-1] - 2 * up_to
    best = int(np.argmax(abs(gains)))
    return (1 if gains[best] >= 0 else -1), float(lengths[best]) + 0.5


def length_lead(item: Item) -> int:
    """By how many characters the right candidate is longer than the longest wrong one."""
    pairs = list(zip(item.candidates, item.labels, strict=True))
    right, wrong = (max(len(text) for text, label in pairs if label == wanted) for wanted in (1, 0))
    return right - wrong


def by_length(train: Sequence[Item], test: Sequence[Item]) -> Scores:
    sign, cut = length_rule(train)
    return [tuple(sign * (len(text) - cut) for text in item.candidates) for item in test]


def by_punctuation(train: Sequence[Item], test: Sequence[Item]) -> Scores:
    return _regression(train, test, analyzer=_marks, binary=True, use_idf=False, norm=None)


def by_candidate(train: Sequence[Item], test: Sequence[Item]) -> Scores:
    # Characters serve every script, with or without spaces.
    return _regression(train, test, analyzer="char_wb", ngram_range=(2, 4), sublinear_tf=True)


BASELINES: dict[str, Baseline] = {
    "length": by_length,
    "punctuation": by_punctuation,
    "candidate alone": by_candidate,
}


def cross_validated(baseline: Baseline, items: Sequence[Item]) -> Scores:
    """Score a test set that has no training set, each document from the other documents."""
    folds = np.unique([item.document for item in items], return_inverse=True)[1] % FOLDS
    scores: Scores = [(0.0,) * len(item.candidates) for item in items]
    for fold in np.unique(folds):
        held, rest = np.flatnonzero(folds == fold).tolist(), np.flatnonzero(folds != fold).tolist()
        if rest:
            found = baseline([items[at] for at in rest], [items[at] for at in held])
            for at, values in zip(held, found, strict=True):
                scores[at] = values
    return scores


def _marks(text: str) -> list[str]:
    marks = [letter for letter in text if unicodedata.category(letter)[0] in "PS"]
    ends = {"opens": text[:1], "closes": text[-1:]}
    return [*marks, *(f"{end} {letter if letter in marks else 'bare'}" for end, letter in ends.items())]


def _regression(train: Sequence[Item], test: Sequence[Item], **features: Any) -> Scores:
    from sklearn.feature_extraction.text import TfidfVectorizer  # A remembered audit does not wait for this.
    from sklearn.linear_model import LogisticRegression

    labels = [label for item in train for label in item.labels]
    if len(set(labels)) < 2:
        return [(0.0,) * len(item.candidates) for item in test]
    vectorizer = TfidfVectorizer(**features)
    regression = LogisticRegression(solver="liblinear", random_state=0)
    regression.fit(vectorizer.fit_transform(_texts(train)), labels)
    scores = regression.decision_function(vectorizer.transform(_texts(test))).round(6).tolist()
    starts = accumulate((len(item.candidates) for item in test), initial=0)
    return [tuple(scores[start:end]) for start, end in pairwise(starts)]


def _texts(items: Sequence[Item]) -> list[str]:
    return [text for item in items for text in item.candidates]
