"""Items that a cue answers by itself.

A baseline is right on half of the items by luck, so being right flags nothing. An item is flagged where the
cue is nearly always right when it is that sure, or where the item has a word that nearly always marks its
side. Both rules are tried on the whole dataset, and on each writer's items, as one habit may be lost in it.
"""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ensue.audit.cues import chance_of
from ensue.audit.items.margins import lead_of, margin_of
from ensue.audit.items.telling_words import (
    FEWEST_ITEMS,
    RELIABLE,
    Usage,
    WordUse,
    decisive,
    leaning,
    p_of_at_least,
)
from ensue.corpora.words import words
from ensue.metrics.scores import Array
from ensue.records.cues import ENCODED, OVERLAP, STACK
from ensue.records.endings import right_ending
from ensue.records.item_audits import GIVEAWAY, Flag
from ensue.records.items import Item
from ensue.records.predictions import Scores
from ensue.tasks import RANKED

ALONE = "candidate alone"
# Every cue is tried at every degree of sureness, so luck must be ruled out more strictly than usual.
BY_LUCK = 2e-4
# Where the audit has found a cue and nothing is RELIABLE, this is enough: 75% with two endings.
FAIRLY_RELIABLE = 0.5
NAMED_WORDS = 3


class Giveaways(NamedTuple):
    """`flags` are by position. `habits` has, by writer, the words that decide that writer's items."""

    flags: dict[int, list[Flag]]
    habits: dict[str, list[str]]


def find_giveaways(
    items: Sequence[Item],
    scores: Mapping[str, Scores],
    groups: Sequence[str],
    writers: Sequence[str],
    found_cues: Collection[str],
    alpha: float,
) -> Giveaways:
    """`found_cues` are those that the audit finds in the dataset as a whole."""
    # A story counts once with all its kin. A pair's group is a whole document, so it goes by its candidate.
    units = groups if items[0].task == RANKED else [item.candidates[0] for item in items]
    sizes = Counter(units)
    weights = [1 / sizes[unit] for unit in units]
    everyone, by_writer = list(range(len(items))), _by_writer(writers)
    scopes = [(everyone, 1), *((own, len(by_writer)) for own in by_writer.values())]

    use = WordUse(items, weights)
    usages = [use.among(positions) for positions, _ in scopes]
    deciding = [decisive(own, alpha / tries) for own, (_, tries) in zip(usages, scopes, strict=True)]
    reasons: dict[int, dict[str, str]] = defaultdict(dict)
    for (positions, _), decided in zip(scopes, deciding, strict=True):
        for at in positions:
            if own := use.pointing_to_the_answer(at, decided):
                reasons[at].setdefault(ALONE, _by_deciding_words(items[at], own, decided))

    # Sharing words with the context is what right endings do. It is a fault only where the audit says so.
    cues = {name: own for name, own in scores.items() if name != OVERLAP or name in found_cues}
    answered = _answered(items, cues, weights, scopes, RELIABLE)
    if not reasons and not answered:
        answered = _answered(
            items, {name: cues[name] for name in found_cues}, weights, scopes, FAIRLY_RELIABLE
        )
    leans = leaning(usages[0])
    for at, own_cues in answered.items():
        for cue in _worth_naming(own_cues, reasons[at]):
            reasons[at][cue] = _reason(cue, items[at], use.pointing_to_the_answer(at, leans), leans)
    flags = {
        at: [Flag(kind=GIVEAWAY, text=f"{GIVEAWAY} ({cue}): {reason}") for cue, reason in own.items()]
        for at, own in reasons.items()
    }
    habits = {
        writer: sorted(own, key=lambda word: (-own[word].items, word))
        for writer, own in zip(by_writer, deciding[1:], strict=True)
    }
    return Giveaways(flags, habits)


def _by_writer(writers: Sequence[str]) -> dict[str, list[int]]:
    positions = defaultdict(list)
    for at, writer in enumerate(writers):
        positions[writer].append(at)
    return {writer: own for writer, own in positions.items() if writer and len(own) >= FEWEST_ITEMS}


def _answered(
    items: Sequence[Item],
    cues: Mapping[str, Scores],
    weights: Sequence[float],
    scopes: Sequence[tuple[list[int], int]],
    reliability: float,
) -> dict[int, set[str]]:
    """By position, the cues that answer an item. A scope is some positions, and the number of its kind."""
    answered: dict[int, set[str]] = defaultdict(set)
    all_weights = np.array(weights)
    chances = [chance_of([items[at] for at in positions]) for positions, _ in scopes]
    for cue, scores in cues.items():
        pairs = [(item.labels, own) for item, own in zip(items, scores, strict=True)]
        leads = np.array([lead_of(*pair) for pair in pairs], dtype=np.float64)
        hits = np.array([margin_of(*pair) > 0 for pair in pairs], dtype=np.float64)
        for (positions, tries), chance in zip(scopes, chances, strict=True):
            decided = np.array([at for at in positions if leads[at] > 0], dtype=np.intp)
            if len(decided) < FEWEST_ITEMS:
                continue
            accuracies = _accuracy_when_this_sure(leads[decided], hits[decided], all_weights[decided])
            sure = decided[accuracies >= chance + reliability * (1 - chance)]
            if (
                p_of_at_least(all_weights[sure] @ hits[sure], all_weights[sure].sum(), chance)
                < BY_LUCK / tries
            ):
                for at in sure[hits[sure] > 0].tolist():
                    answered[at].add(cue)
    return answered


def _accuracy_when_this_sure(leads: Array, hits: Array, weights: Array) -> Array:
    from sklearn.isotonic import IsotonicRegression

    accuracies: Array = IsotonicRegression().fit_transform(leads, hits, sample_weight=weights)
    return accuracies


def _worth_naming(cues: Collection[str], named: Collection[str]) -> list[str]:
    """The encoder and the stack say less than any other cue, and usually only repeat it."""
    plain = [cue for cue in ("length", "punctuation", ALONE, OVERLAP) if cue in cues and cue not in named]
    if plain or named:
        return plain
    return [ENCODED if ENCODED in cues else STACK]


def _sides(item: Item) -> tuple[str, str]:
    if item.task == RANKED:
        return "right ending", "wrong ending"
    return "candidate that belongs", "candidate that does not belong"


def _by_deciding_words(item: Item, own: Sequence[str], usages: Mapping[str, Usage]) -> str:
    right, wrong = _sides(item)
    parts = []
    for word in own[:NAMED_WORDS]:
        usage = usages[word]
        share = usage.on_its_side[0] / usage.items
        parts.append(f"“{word}” marks a {right if usage.z > 0 else wrong} {share:.0%} of the time")
    return ", and ".join(parts)


def _reason(cue: str, item: Item, own: Sequence[str], leans: Mapping[str, Usage]) -> str:
    if cue == "length":
        return _by_length(item)
    if cue == "punctuation":
        return _by_punctuation(item)
    if cue == OVERLAP:
        return _by_overlap(item)
    right, wrong = _sides(item)
    of_right = [word for word in own[:NAMED_WORDS] if leans[word].z > 0]
    of_wrong = [word for word in own[:NAMED_WORDS] if leans[word].z < 0]
    parts = [
        f"a {side} often has {_quoted(some)}" for side, some in ((right, of_right), (wrong, of_wrong)) if some
    ]
    return ", and ".join(parts) or "the wording as a whole shows the answer without the context"


def _wrong_endings(story: Item) -> list[str]:
    return [text for text, label in zip(story.candidates, story.labels, strict=True) if not label]


def _by_length(item: Item) -> str:
    if item.task != RANKED:
        return f"its candidate has {len(item.candidates[0])} characters, which shows the answer"
    leads = [len(right_ending(item)) - len(text) for text in _wrong_endings(item)]
    lead = min(leads, key=abs)
    size = "1 character" if abs(lead) == 1 else f"{abs(lead)} characters"
    return f"the right ending is {size} {'longer' if lead > 0 else 'shorter'}"


def _by_punctuation(item: Item) -> str:
    def marks(text: str) -> set[str]:
        return {letter for letter in text if unicodedata.category(letter)[0] in "PS"}

    if item.task != RANKED:
        return f"its candidate has {_quoted(sorted(marks(item.candidates[0]))) or 'no marks'}"
    right, wrong = marks(right_ending(item)), marks("".join(_wrong_endings(item)))
    sides = {"the right ending": right - wrong, "a wrong ending": wrong - right}
    parts = [f"only {side} has {_quoted(sorted(own))}" for side, own in sides.items() if own]
    return ", and ".join(parts) or "the endings open or close with different marks"


def _by_overlap(item: Item) -> str:
    context = set(words(" ".join(item.whole_context)))
    if item.task != RANKED:
        repeated = context.intersection(words(item.candidates[0]))
        if not item.labels[0]:
            return "its candidate shares few words with the context"
        subject = "its candidate"
    else:
        repeated = context.intersection(words(right_ending(item))) - set(
            words(" ".join(_wrong_endings(item)))
        )
        subject = "only the right ending"
    longest = sorted(repeated, key=lambda word: (-len(word), word))[:NAMED_WORDS]
    if not longest:
        return "the right answer shows in the share of words that are repeated from the context"
    return f"{subject} repeats {_quoted(longest)} from the context"


def _quoted(texts: Sequence[str]) -> str:
    return ", ".join(f"“{text}”" for text in texts)
