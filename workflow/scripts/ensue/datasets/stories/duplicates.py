"""Stories that are the same, or nearly so."""

import unicodedata
from collections import defaultdict
from collections.abc import Hashable, Sequence

import numpy as np

from ensue.corpora.words import words_and_marks
from ensue.records.items import Item


def duplicate_key(story: Item) -> Hashable:
    """Equal for stories that differ only in case, punctuation, spacing or the order of their endings."""
    endings = sorted(zip(story.labels, map(_words, story.candidates), strict=True))
    return tuple(map(_words, story.context)), tuple(endings)


def similar_groups(stories: Sequence[Item], threshold: float) -> list[list[int]]:
    """Partition the stories' positions so that near-duplicates, and chains of them, lie in one group.

    Two stories are near-duplicates when the words that their contexts share make up at least `threshold`
    of all the distinct words of the two. Every pair is compared, so none is missed.
    """
    vocabularies = [set(_words(" ".join(story.context))) for story in stories]
    sizes = np.array(list(map(len, vocabularies)), dtype=np.float64)
    # shared / (a + b - shared) >= threshold holds when shared >= (a + b) * threshold / (1 + threshold).
    needed = sizes * threshold / (1 + threshold) - 1e-9
    common, rare = _word_index(vocabularies)
    groups = np.arange(len(stories))
    for at, vocabulary in enumerate(vocabularies):
        shared = np.zeros(len(stories), dtype=np.uint16)
        earlier = shared[:at]
        for word in vocabulary:
            if word in common:
                earlier += common[word][:at]
            elif word in rare:
                shared[rare[word]] += 1
        # The cheap bound, which needs no sizes, leaves few stories for the exact test.
        likely = np.flatnonzero(earlier >= int(len(vocabulary) * threshold))
        similar = likely[earlier[likely] >= needed[likely] + needed[at]]
        if similar.size:
            first = groups[at] = groups[similar].min()
            if (groups[similar] != first).any():
                groups[np.isin(groups, groups[similar])] = first
    members = defaultdict(list)
    for at, group in enumerate(groups.tolist()):
        members[group].append(at)
    return list(members.values())


def _word_index(vocabularies: Sequence[set[str]]) -> tuple[dict[str, np.ndarray], dict[str, np.ndarray]]:
    """Return a 0 or 1 per story for common words, which is quick to add, and positions for the others."""
    holders = defaultdict(list)
    for at, vocabulary in enumerate(vocabularies):
        for word in vocabulary:
            holders[word].append(at)
    common, rare = {}, {}
    for word, positions in holders.items():
        if len(positions) > max(2, len(vocabularies) / 50):
            common[word] = np.zeros(len(vocabularies), dtype=np.uint16)
            common[word][positions] = 1
        elif len(positions) > 1:
            rare[word] = np.array(positions)
    return common, rare


def _words(text: str) -> tuple[str, ...]:
    # NFKC would take apart the vowel "am" of Thai and Lao, which the dictionaries spell as one letter.
    folded = unicodedata.normalize("NFKC", text).casefold().replace("ํา", "ำ").replace("ໍາ", "ຳ")
    found = words_and_marks(folded.replace("_", " "))
    return tuple(word for word in found if unicodedata.category(word[0])[0] != "P") or (text,)
