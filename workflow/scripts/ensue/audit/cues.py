"""How well each shallow baseline does, and whether that is more than luck."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ensue.audit.baselines import baselines_for, cross_validated, held_out, length_rule, stacked
from ensue.audit.store import Cue, Cues
from ensue.datasets.groups import groups_of
from ensue.datasets.stories.duplicates import duplicate_key
from ensue.metrics.intervals import interval_of
from ensue.metrics.scores import PERCENT, mean_score
from ensue.metrics.significance import holm, p_above_zero
from ensue.records.cues import CONTEXT_FREE, CUES, STACK
from ensue.records.items import Item
from ensue.records.predictions import Prediction, predictions_of

# With fewer items or groups than these, a cue of ten points would usually go unseen.
FEW_ITEMS, FEW_GROUPS = 200, 10
TELLING_WORDS = 5
# Thousands of words are tried, so a word needs this many standard errors to be named.
TELLING_Z = 4.0


def measure_cues(
    train: Sequence[Item], test: Sequence[Item], alpha: float, margin: float, encoder: Path | None = None
) -> Cues:
    """A cue is `found` if it beats chance by `margin` points, and `weak` if it beats it by less."""
    groups, chance = groups_of(test), chance_of(test)
    cues: dict[str, Cue] = {}
    baselines = baselines_for(train or test, encoder)
    found = {
        name: each(train, test) if train else cross_validated(each, test) for name, each in baselines.items()
    }
    learnt = held_out(baselines, train) if train else None
    found[STACK] = stacked({name: found[name] for name in CONTEXT_FREE if name in found}, test, learnt)
    for name in [each for each in CUES if each in found]:
        scores = found[name]
        predictions = predictions_of(test, scores)
        # A cue that decides few items is judged as if it guessed at the others.
        credits = np.array(
            [(each.is_right, credit_guessing_ties(each)) for each in predictions], dtype=np.float64
        )
        strict, guessing = (mean_score(100 * each, groups, PERCENT) for each in credits.T)
        cues[name] = {
            "accuracy": [strict.value, *interval_of(strict)],
            "guessing_ties": [guessing.value, *interval_of(guessing)],
            "ties": sum(each.is_tie for each in predictions),
            "p": p_above_zero(credits[:, 1] - chance, groups),
            "scores": [list(map(float, each)) for each in scores],
        }
    otherwise = "too few" if len(test) < FEW_ITEMS or len(set(groups)) < FEW_GROUPS else "none"
    for cue, p in zip(cues.values(), holm([cue["p"] for cue in cues.values()]), strict=True):
        cue["p"] = p
        if p >= alpha:
            cue["verdict"] = otherwise
        elif cue["guessing_ties"][0] >= 100 * chance + margin:
            cue["verdict"] = "found"
        else:
            cue["verdict"] = "weak"
    sign, cut = length_rule(train or test)
    cues["length"].update({"longer": sign > 0, "cut": math.floor(cut)})
    cues["candidate alone"]["words"] = _telling_words(train or test)
    return {"chance": 100 * chance, "groups": len(set(groups)), "cues": cues, "held_out": learnt}


def chance_of(items: Sequence[Item]) -> float:
    return items[0].task.chance([item.labels for item in items])


def credit_guessing_ties(prediction: Prediction) -> float:
    return prediction.task.credit_guessing_ties(prediction.labels, prediction.scores)


def _telling_words(items: Sequence[Item]) -> dict[str, list[str]]:
    """The words that lean most to right candidates, and to wrong ones."""
    counts: list[Counter[str]] = [Counter(), Counter()]
    for item in items:
        # As a letter, an apostrophe keeps "didn't" whole.
        texts = tuple(re.sub(r"(?<=\w)['’](?=\w)", "ʼ", text) for text in item.candidates)
        key = duplicate_key(replace(item, context=(), candidates=texts))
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
