"""Shallow ways to answer an item, and the stack that combines them."""

import unicodedata
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache, lru_cache, partial
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import numpy as np

from ensue.audit.store import HeldOut
from ensue.datasets.derived import sample
from ensue.datasets.folds import folds_of
from ensue.models.features import Matrix
from ensue.records.cues import ENCODED, OVERLAP
from ensue.records.items import Item
from ensue.records.predictions import Scores

FOLDS = 4
# The most items that a baseline learns from. More would take minutes and reveal no other cue.
TRAINING_ITEMS, ENCODED_ITEMS = 20_000, 2000
# Enough to weigh a handful of cues.
STACKING_ITEMS = 1000

# A baseline learns from its first list of items, and scores the candidates of the second.
Baseline = Callable[[Sequence[Item], Sequence[Item]], Scores]


def length_rule(train: Sequence[Item]) -> tuple[int, float]:
    """Return 1 if longer candidates win and -1 if shorter ones do, and for pairs the best cut."""
    if not _have_threshold(train):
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


def by_overlap(train: Sequence[Item], test: Sequence[Item]) -> Scores:
    def overlaps(items: Sequence[Item]) -> list[Matrix]:
        return [
            np.array([[_overlap(item.whole_context, text)] for text in item.candidates]) for item in items
        ]

    return _linear(overlaps(train), [item.labels for item in train], overlaps(test), _have_threshold(test))


def by_encoding(record: Path, known: Collection[Item], train: Sequence[Item], test: Sequence[Item]) -> Scores:
    """It learns only from `known` items, so that folds share what is encoded."""
    train = [item for item in train if item in known] or train
    learnt, judged = _encoder(record)(train), _encoder(record)(test)
    return _linear(learnt, [item.labels for item in train], judged, _have_threshold(test), strength=100)


# These need no model.
BASELINES: dict[str, Baseline] = {
    "length": by_length,
    "punctuation": by_punctuation,
    "candidate alone": by_candidate,
}


def baselines_for(train: Sequence[Item], encoder: Path | None) -> dict[str, Baseline]:
    """`encoder` is the record of a pretrained model."""
    encoded = {ENCODED: partial(by_encoding, encoder, set(sample(train, ENCODED_ITEMS)))} if encoder else {}
    return {**BASELINES, **encoded, OVERLAP: by_overlap}


def bounded(items: Sequence[Item]) -> Sequence[Item]:
    return items if len(items) <= TRAINING_ITEMS else sample(items, TRAINING_ITEMS)


@lru_cache(maxsize=2)
def _folds(items: tuple[Item, ...]) -> list[tuple[list[int], list[int]]]:
    """Every baseline asks for the folds of the same items."""
    return list(folds_of(items, FOLDS))


def cross_validated(baseline: Baseline, items: Sequence[Item]) -> Scores:
    """Score each group from the other groups."""
    scores: Scores = [(0.0,) * len(item.candidates) for item in items]
    for held, rest in _folds(tuple(items)):
        found = baseline(bounded([items[at] for at in rest]), [items[at] for at in held])
        for at, values in zip(held, found, strict=True):
            scores[at] = values
    return scores


def held_out(baselines: Mapping[str, Baseline], train: Sequence[Item]) -> HeldOut:
    """What the stack learns from: the baselines' scores on training items that they have not seen."""
    found: HeldOut = {"labels": [], "scores": {name: [] for name in baselines}}
    for held, rest in _folds(tuple(train)):
        if (room := STACKING_ITEMS - len(found["labels"])) > 0:
            items = sample([train[at] for at in held], room)
            found["labels"] += [item.labels for item in items]
            for name, baseline in baselines.items():
                found["scores"][name] += baseline([train[at] for at in rest], items)
    return found


def stacked(scores: Mapping[str, Scores], items: Sequence[Item], learnt: HeldOut | None = None) -> Scores:
    """Combine the cues' `scores` of `items`. With nothing `learnt`, they are cross-validated."""

    def side_by_side(by_cue: Mapping[str, Scores]) -> list[Matrix]:
        return [np.array(each).T for each in zip(*(by_cue[name] for name in scores), strict=True)]

    features = side_by_side(scores)
    if learnt:
        return _linear(side_by_side(learnt["scores"]), learnt["labels"], features, _have_threshold(items))
    own = dict(zip(items, features, strict=True))

    def by_stack(train: Sequence[Item], test: Sequence[Item]) -> Scores:
        # Where answers are balanced, a cue learns from the other folds just the opposite of what holds in
        # its own. A negative weight would turn that round, and find a shortcut where there is none.
        learnt, judged = [own[item] for item in train], [own[item] for item in test]
        labels = [item.labels for item in train]
        return _linear(learnt, labels, judged, _have_threshold(items), only_positive=True)

    return cross_validated(by_stack, items)


def _have_threshold(items: Sequence[Item]) -> bool:
    return all(item.task.has_threshold for item in items)


def _linear(
    train: Sequence[Matrix],
    labels: Sequence[Sequence[int]],
    test: Sequence[Matrix],
    has_threshold: bool,
    strength: float = 1,
    only_positive: bool = False,
) -> Scores:
    """Logistic regression on each candidate's features, or on the differences between rivals."""
    from sklearn.linear_model import LogisticRegression  # A remembered audit does not wait for this.
    from sklearn.preprocessing import StandardScaler

    if len({label for own in labels for label in own}) < 2:
        return [(0.0,) * len(each) for each in test]
    if has_threshold:
        inputs, targets = np.concatenate(train), np.ravel(labels)
    else:
        rights = (np.array(own, dtype=bool) for own in labels)
        leads = [
            a - b
            for each, right in zip(train, rights, strict=True)
            for a in each[right]
            for b in each[~right]
        ]
        inputs, targets = np.concatenate([leads, np.negative(leads)]), np.repeat([1, 0], len(leads))
    scaler = StandardScaler().fit(inputs)
    inputs, regression = scaler.transform(inputs), LogisticRegression(C=1 / strength, max_iter=1000)
    weights = regression.fit(inputs, targets).coef_[0]
    while only_positive and weights.min() < 0:
        # A feature that is always 0 gets the weight 0.
        inputs[:, weights.argmin()] = 0
        weights = regression.fit(inputs, targets).coef_[0]
    return _by_item(
        regression.decision_function(scaler.transform(np.concatenate(test))), list(map(len, test))
    )


def _regression(train: Sequence[Item], test: Sequence[Item], **features: Any) -> Scores:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression

    labels = [label for item in train for label in item.labels]
    if len(set(labels)) < 2:
        return [(0.0,) * len(item.candidates) for item in test]
    vectorizer = TfidfVectorizer(**features)
    regression = LogisticRegression(solver="liblinear", random_state=0)
    regression.fit(vectorizer.fit_transform(_texts(train)), labels)
    scores = regression.decision_function(vectorizer.transform(_texts(test)))
    return _by_item(scores, [len(item.candidates) for item in test])


def _by_item(scores: Matrix, counts: Sequence[int]) -> Scores:
    """Rounded, so that equal candidates tie."""
    rounded = scores.round(6).tolist()
    return [tuple(rounded[start:end]) for start, end in pairwise(accumulate(counts, initial=0))]


def _texts(items: Sequence[Item]) -> list[str]:
    return [text for item in items for text in item.candidates]


def _marks(text: str) -> list[str]:
    marks = [letter for letter in text if unicodedata.category(letter)[0] in "PS"]
    ends = {"opens": text[:1], "closes": text[-1:]}
    return [*marks, *(f"{end} {letter if letter in marks else 'bare'}" for end, letter in ends.items())]


@cache
def _overlap(context: tuple[str, ...], candidate: str) -> float:
    from ensue.metrics.endings.rouge import rouge  # It imports NLTK, which takes over a second.

    return rouge(candidate, " ".join(context), "rouge1")


@cache
def _encoder(record: Path) -> Callable[[Sequence[Item]], list[Matrix]]:
    from ensue.models.encoders.candidates import CandidateEncoder

    return CandidateEncoder(record)
