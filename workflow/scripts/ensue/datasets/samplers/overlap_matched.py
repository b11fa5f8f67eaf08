"""Negatives that neither their length nor the words that they share with the prompt give away."""

from bisect import bisect
from collections.abc import Callable, Sequence
from functools import cache
from math import log

from ensue.corpora.words import words
from ensue.datasets.passages.configurations import Configuration
from ensue.datasets.passages.negatives import foreign_targets
from ensue.datasets.passages.prompts import Passage
from ensue.datasets.passages.settings import PassageSettings
from ensue.records.items import Side

SAMPLES = ["pairs"]
# A target from another document is chosen among this many sentences of similar length.
CHOICES = 300
# A tenth more of its words in the prompt counts as much as being half as long again.
OVERLAP_WEIGHT = 4


def wrong_targets(
    negatives: Sequence[Passage],
    split: Sequence[Passage],
    configuration: Configuration,
    settings: PassageSettings,
) -> dict[str, str]:
    side, distance, words_of = (
        configuration.side,
        configuration.distance,
        cache(lambda text: set(words(text))),
    )
    if distance is not None:
        return {
            each.id: min(
                (each.distant[distance], *each.nearby[distance]), key=_mismatch(each, side, words_of)
            )
            for each in negatives
        }
    # These stand where no unused sentence is left to choose.
    wrong = foreign_targets(negatives, split, side, settings, by_length=True)
    unused = sorted((len(each.true_target(side)), each.true_target(side), each.document) for each in split)
    for passage in negatives:
        start = max(0, bisect(unused, (len(passage.true_target(side)),)) - CHOICES // 2)
        mismatch = _mismatch(passage, side, words_of)
        foreign = [each for each in unused[start : start + CHOICES] if each[2] != passage.document]
        ranked = sorted(foreign, key=lambda each: mismatch(each[1]))
        if best := next((each for each in ranked if not passage.holds_any([each[1]])), None):
            wrong[passage.id] = best[1]
            unused.remove(best)
    return wrong


def _mismatch(passage: Passage, side: Side, words_of: Callable[[str], set[str]]) -> Callable[[str], float]:
    prompt, true = words_of(" ".join(passage.prompt)), passage.true_target(side)

    def overlap(text: str) -> float:
        return len(words_of(text) & prompt) / max(1, len(words_of(text)))

    wanted = overlap(true)
    return lambda text: abs(log(len(text) / len(true))) + OVERLAP_WEIGHT * abs(overlap(text) - wanted)
