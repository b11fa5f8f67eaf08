"""Baselines that never see the context: how well each does, and whether that is more than luck."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from ensue.audit.store import Cue, Cues
from ensue.datasets.stories.duplicates import duplicate_key
from ensue.metrics.accuracy import is_right, is_tie
from ensue.metrics.intervals import interval
from ensue.metrics.significance import holm, p_above_zero
from ensue.records.items import Item
from ensue.records.predictions import Prediction, Scores, predictions_of

FOLDS = 4

# It learns from the first items, and scores the candidates of the second.
Baseline = Callable[[Sequence[Item], Sequence[Item]], Scores]
TELLING_WORDS = 5
# Thousands of words are tried, so a word needs this many standard errors to be named.
TELLING_Z = 4.0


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


def measure_cues(train: Sequence[Item], test: Sequence[Item], alpha: float, margin: float) -> Cues:
    """A cue is `found` if it beats chance by `margin` points, and `weak` if it beats it by less."""
    documents, chance = [item.document for item in test], _chance(test)
    cues: dict[str, Cue] = {}
    for name, baseline in BASELINES.items():
        scores = baseline(train, test) if train else cross_validated(baseline, test)
        predictions = predictions_of(test, scores)
        # A cue that decides few items is judged as if it guessed at the others.
        credits = np.array([(is_right(each), _credit(each), 1) for each in predictions], dtype=np.float64)
        low, high = interval(credits, documents, lambda sums: 100 * sums[..., :2] / sums[..., 2:])
        values = 100 * credits[:, :2].mean(0)
        cues[name] = {
            "accuracy": [float(each[0]) for each in (values, low, high)],
            "guessing_ties": [float(each[1]) for each in (values, low, high)],
            "ties": sum(map(is_tie, predictions)),
            "p": p_above_zero(credits[:, 1] - chance, documents),
            "scores": [list(map(float, each)) for each in scores],
        }
    for cue, p in zip(cues.values(), holm([cue["p"] for cue in cues.values()]), strict=True):
        is_large = cue["guessing_ties"][0] >= 100 * chance + margin
        cue.update({"p": p, "verdict": "none" if p >= alpha else "found" if is_large else "weak"})
    sign, cut = length_rule(train or test)
    cues["length"].update({"longer": sign > 0, "cut": math.floor(cut)})
    cues["candidate alone"]["words"] = _telling_words(train or test)
    return {"chance": 100 * chance, "cues": cues}


def _chance(items: Sequence[Item]) -> float:
    if len(items[0].candidates) == 1:
        return max(Counter(item.labels for item in items).values()) / len(items)
    return float(np.mean([sum(item.labels) / len(item.labels) for item in items]))


def _credit(prediction: Prediction) -> float:
    if len(prediction.labels) == 1:
        return float(is_right(prediction))
    best = max(prediction.scores)
    tied = [label for label, score in zip(prediction.labels, prediction.scores, strict=True) if score == best]
    return sum(tied) / len(tied)


def _telling_words(items: Sequence[Item]) -> dict[str, list[str]]:
    """The words that lean most to right candidates, and to wrong ones."""
    counts: list[Counter[str]] = [Counter(), Counter()]
    for item in items:
        # As a letter, an apostrophe keeps "didn't" whole.
        texts = tuple(re.sub(r"(?<=\w)['’](?=\w)", "ʼ", text) for text in item.candidates)
        key: Any = duplicate_key(replace(item, context=(), candidates=texts))
        for label, words in key[1]:
            counts[label].update(set(words))
    if not all(counts):
        return {"right": [], "wrong": []}
    # Against the share of all words, so that common words do not lean to the longer side.
    share = counts[1].total() / (counts[0].total() + counts[1].total())
    leans = sorted(
        ((counts[1][word] - share * count) / math.sqrt(count * share * (1 - share)), word)
        for word, count in (counts[0] + counts[1]).items()
    )
    return {
        "right": [word for lean, word in leans[::-1][:TELLING_WORDS] if lean >= TELLING_Z],
        "wrong": [word for lean, word in leans[:TELLING_WORDS] if lean <= -TELLING_Z],
    }
