"""Stories whose right ending can hardly be told from a wrong one."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from ensue.datasets.copies import SEVERAL
from ensue.datasets.wording import wording
from ensue.records.endings import right_ending
from ensue.records.item_audits import EQUAL, NEARLY_EQUAL, Flag
from ensue.records.items import Item

# The share of their characters that nearly equal endings have in common. Published benchmarks have fewer than
# one such story in two hundred.
NEARLY = 0.93
# Where more of the stories than this have such endings, they are minimal pairs.
BY_DESIGN = 1 / 4


def ending_flags(stories: Sequence[Item]) -> dict[int, Flag]:
    """By position."""
    identical: dict[int, Flag] = {}
    equal: dict[int, Flag] = {}
    close: dict[int, Flag] = {}
    for at, story in enumerate(stories):
        right = right_ending(story)
        wrong = [text for text, label in zip(story.candidates, story.labels, strict=True) if not label]
        words, wrong_words = wording(right), list(map(wording, wrong))
        if right in wrong:
            identical[at] = Flag(kind=EQUAL, text=f"{EQUAL}: the right ending is also a wrong one")
        elif len(set(wrong)) < len(wrong):
            identical[at] = Flag(kind=EQUAL, text=f"{EQUAL}: two wrong endings are the same")
        elif words in wrong_words:
            text = f"{EQUAL}: the right and a wrong ending differ only in case, punctuation or spacing"
            equal[at] = Flag(kind=EQUAL, text=text)
        elif near := next((each for each in wrong_words if _are_nearly_equal(words, each)), None):
            close[at] = Flag(kind=NEARLY_EQUAL, text=f"{NEARLY_EQUAL}: {_difference(words, near)}")
    most = max(SEVERAL, BY_DESIGN * len(stories))
    # Minimal pairs of short sentences fall below NEARLY, but they too have no context.
    if len(close) > most or not any(story.whole_context for story in stories):
        close = {}
    if len(equal) > most:
        equal = {}
    return identical | equal | close


def _are_nearly_equal(one: Sequence[str], other: Sequence[str]) -> bool:
    first, second = " ".join(one), " ".join(other)
    if 2 * min(len(first), len(second)) < NEARLY * (len(first) + len(second)):
        return False
    matcher = SequenceMatcher(None, first, second, autojunk=False)
    return matcher.quick_ratio() >= NEARLY and matcher.ratio() >= NEARLY


def _difference(right: Sequence[str], wrong: Sequence[str]) -> str:
    changes = SequenceMatcher(None, right, wrong, autojunk=False).get_opcodes()
    parts = []
    for change, start, end, wrong_start, wrong_end in changes:
        if change != "equal":
            sides = " ".join(right[start:end]), " ".join(wrong[wrong_start:wrong_end])
            parts.append(" against ".join(f"“{side}”" for side in sides if side))
    return f"the right and a wrong ending differ only in {', '.join(parts)}"
