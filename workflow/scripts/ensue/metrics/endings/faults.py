"""Rough, automatic signs of what raters look for: repetition and code-mixing."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

from ensue.corpora.words import whole_words, words
from ensue.records.items import Item

# A word belongs to a language whose stories use it at least so often, and far more than the other's do.
LEAST_USES = 3
LEAST_RATIO = 10
COPIED_WORDS = 4


def is_empty(text: str) -> bool:
    """A lone full stop is no ending, though BERTScore would give it 74."""
    return not words(text)


def repeats_itself(ending: str) -> bool:
    """A word stands twice in a row, or a pair of words occurs twice. `teman-teman` is one word."""
    pairs = list(pairwise(whole_words(ending.lower())))
    return len(set(pairs)) < len(pairs) or any(first == second for first, second in pairs)


def copies_premise(ending: str, context: Sequence[str]) -> bool:
    """Over half of its words are in runs of four that a sentence has too, or it is one of the sentences."""
    own, sentences = words(ending), list(map(words, context))
    known = {run for sentence in sentences for run in _runs(sentence)}
    starts = [start for start, run in enumerate(_runs(own)) if run in known]
    copied = {place for start in starts for place in range(start, start + COPIED_WORDS)}
    return bool(own) and (own in sentences or 2 * len(copied) > len(own))


class WordLists:
    """Tells two languages apart by the words of their training stories. Names do not count."""

    def __init__(self, own: Sequence[Item], other: Sequence[Item]) -> None:
        counts = _counts(own), _counts(other)
        self.own, self.other = _typical(*counts), _typical(*reversed(counts))

    def language_faults(self, ending: str, context: Sequence[str]) -> dict[str, bool]:
        """A foreign word that the premise uses too is taken for a name or a loan."""
        used = set(whole_words(ending.lower()))
        is_foreign = bool((used & self.other) - set(whole_words(" ".join(context).lower())))
        is_own = bool(used & self.own)
        return {"code_mixing": is_foreign and is_own, "other_language": is_foreign and not is_own}


def _runs(sentence: Sequence[str]) -> Iterable[tuple[str, ...]]:
    return zip(*(sentence[start:] for start in range(COPIED_WORDS)), strict=False)


def _counts(stories: Sequence[Item]) -> Counter[str]:
    texts = (text for story in stories for text in (*story.context, *story.candidates))
    return Counter(word for text in texts for word in whole_words(text))


def _typical(counts: Counter[str], others: Counter[str]) -> set[str]:
    scale = counts.total() / others.total()
    return {
        word
        for word, count in counts.items()
        if word == word.lower()
        and not word.isdigit()
        and count >= max(LEAST_USES, LEAST_RATIO * scale * (others[word] + others[word.capitalize()]))
    }
