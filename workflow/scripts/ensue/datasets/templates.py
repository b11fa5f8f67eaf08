"""Texts that fill a few slots of a template. Two of them are alike by chance, and not as copies are."""

import math
from collections import defaultdict
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from ensue.datasets.wording import Wording

# A template has at least this many fixed words, and at most this many different words in its slots.
FIXED_WORDS, SLOT_WORDS = 3, 8
# Slots tell a copy only if fewer than this share of the texts would have a like one by chance.
BY_CHANCE = 0.01
# A text is compared with at most this many others of its length.
SAMPLED_TEXTS = 1000


class Templates:
    """`answers` has each text's answer. Versions of one story have the same, and so count as one story."""

    def __init__(self, answers: Mapping[Wording, Wording], fewest_stories: int) -> None:
        self._answers, self._fewest_stories = answers, fewest_stories
        self._by_length: dict[int, list[Wording]] = defaultdict(list)
        for text in answers:
            self._by_length[len(text)].append(text)
        self._numbers: dict[str, int] = {}
        self._samples: dict[int, NDArray[np.int32]] = {}

    def telling_words(self, text: Wording) -> set[str] | None:
        """The words by which a copy of `text` can be told, or None if it follows no template.

        It follows one if several stories have half of its words in the same places. Then only the words in
        its slots count, and not even those if other stories may well have all but one of them by chance.
        """
        is_same = self._sample(len(text)) == self._numbered(text)
        alike = is_same[is_same.sum(axis=1) >= max(FIXED_WORDS, len(text) / 2)]
        if len(alike) < self._fewest_stories:
            return None
        shares = zip(text, alike.mean(axis=0).tolist(), strict=True)
        slots = {word: share for word, share in shares if share <= 0.5}
        if len(slots) > SLOT_WORDS:
            return None
        stories = len(alike) * len(self._by_length[len(text)]) / len(is_same)
        _, *commoner = sorted(slots.values()) or [1.0]
        return set(slots) if stories * math.prod(commoner) < BY_CHANCE else set()

    def _sample(self, length: int) -> NDArray[np.int32]:
        """A row for each of some stories of this length. The order of the texts makes no difference."""
        if length not in self._samples:
            texts = sorted({self._answers[text]: text for text in sorted(self._by_length[length])}.values())
            sample = texts[:: len(texts) // SAMPLED_TEXTS + 1]
            self._samples[length] = np.array(list(map(self._numbered, sample)))
        return self._samples[length]

    def _numbered(self, text: Wording) -> NDArray[np.int32]:
        numbers = [self._numbers.setdefault(word, len(self._numbers)) for word in text]
        return np.array(numbers, dtype=np.int32)
