"""Words that mark a right or a wrong candidate."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from scipy.special import betainc

from ensue.corpora.words import whole_words
from ensue.records.items import Item

# With fewer items, no word could stand out from luck.
FEWEST_ITEMS = 10
# A cue gives an item away if it goes this far from chance towards always being right: 90% with two endings.
RELIABLE = 0.8
# A word that explains a classifier's choice leans by this many standard errors.
LEANING_Z = 2.0


@dataclass
class Usage:
    """The items in which a word marks some candidates, and how often the right one is among those."""

    items: float = 0.0
    right: float = 0.0
    by_chance: float = 0.0

    @property
    def z(self) -> float:
        variance = self.by_chance * (1 - self.by_chance / self.items)
        return (self.right - self.by_chance) / math.sqrt(variance) if variance > 0 else 0.0

    @property
    def on_its_side(self) -> tuple[float, float]:
        """How often it marks the side that it leans to, and how often it would by chance."""
        if self.right >= self.by_chance:
            return self.right, self.by_chance
        return self.items - self.right, self.items - self.by_chance


def p_of_at_least(hits: float, trials: float, chance: float) -> float:
    """The binomial tail. Copies count as fractions of an item, so the counts need not be whole."""
    return float(betainc(hits, max(0.0, trials - hits) + 1, chance)) if hits > 0 else 1.0


class WordUse:
    """`weights` make the copies and twins of an item count as one."""

    def __init__(self, items: Sequence[Item], weights: Sequence[float]) -> None:
        self._weights = weights
        belonging = fmean(item.labels[0] for item in items)
        self._marks = [_marking_words(item, belonging) for item in items]

    def among(self, positions: Iterable[int]) -> dict[str, Usage]:
        usages: dict[str, Usage] = defaultdict(Usage)
        for at in positions:
            weight = self._weights[at]
            for word, is_right, chance in self._marks[at]:
                usage = usages[word]
                usage.items += weight
                usage.by_chance += weight * chance
                if is_right:
                    usage.right += weight
        return usages

    def pointing_to_the_answer(self, at: int, usages: dict[str, Usage]) -> list[str]:
        """Those of these words that an item has on the side that they lean to, the strongest first."""
        words = [
            word
            for word, is_right, _ in self._marks[at]
            if word in usages and (usages[word].z > 0) == is_right
        ]
        return sorted(words, key=lambda word: (-abs(usages[word].z), word))


def _marking_words(item: Item, belonging: float) -> list[tuple[str, bool, float]]:
    """Each word that some candidates lack, whether the right one has it, and the chance of that."""
    words = [set(whole_words(text.lower().replace("’", "'"))) for text in item.candidates]
    if len(words) == 1:
        return [(word, bool(item.labels[0]), belonging) for word in words[0]]
    right = words[item.labels.index(1)]
    return [
        (word, word in right, sum(word in own for own in words) / len(words))
        for word in set.union(*words) - set.intersection(*words)
    ]


def leaning(usages: dict[str, Usage]) -> dict[str, Usage]:
    return {word: usage for word, usage in usages.items() if abs(usage.z) >= LEANING_Z}


def decisive(usages: dict[str, Usage], alpha: float) -> dict[str, Usage]:
    """The words that nearly always mark one side. Bonferroni's correction allows for all that were tried."""
    tried = {word: usage for word, usage in usages.items() if usage.items >= FEWEST_ITEMS}
    found = {}
    for word, usage in tried.items():
        hits, by_chance = usage.on_its_side
        is_reliable = hits >= by_chance + RELIABLE * (usage.items - by_chance)
        if is_reliable and 2 * len(tried) * p_of_at_least(hits, usage.items, by_chance / usage.items) < alpha:
            found[word] = usage
    return found
