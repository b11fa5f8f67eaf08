"""What is looked for of each test item, and how much of that makes it found. Lengths are folded letters."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ensue.audit.contamination.folding import SEPARATOR, folded
from ensue.audit.contamination.templates import without_template
from ensue.records.items import Item
from ensue.tasks import BINARY, RANKED

# An item is cut into pieces of up to this length, and its share is counted in those.
PIECE = 10
# A phrase of this length, about four words, seldom occurs by chance.
PHRASE = 20
MOST_ANCHORS = 6
# A phrase in so many unrelated test items is boilerplate.
BOILERPLATE_ITEMS = 3
# An item that is not there whole needs this share of its own text, and this much of it: about 17 words.
LEAST_SHARE, LEAST_LETTERS = 0.6, 80
# Below these lengths an item may be a common phrase: if it has several sentences, and if it has one.
SHORT, SHORT_SENTENCE = 40, 30
# A shorter sentence of a short item is taken to be common, without counting it.
COUNTED_SENTENCE = 8
# A shorter item cannot be told from chance.
FEWEST_LETTERS = 12


@dataclass(frozen=True)
class Fingerprint:
    """The corpus is searched for the `anchors`, and for the rest only within `reach` of one.

    `sentences` are the text that is looked for, and `others` the item's remaining candidates. The sentences
    are cut into pieces, each of which is the item's `own` or is `boilerplate`.
    """

    sentences: tuple[bytes, ...]
    others: tuple[bytes, ...]
    own: tuple[bytes, ...]
    boilerplate: tuple[bytes, ...]
    anchors: tuple[bytes, ...]
    reach: int

    def share_in(self, window: bytes) -> float:
        """The share of the item's own text that stands in `window`, or 0 if that is too little to count."""
        missing = [piece for piece in self.own if piece not in window]
        if missing:
            own = sum(map(len, self.own))
            found = own - sum(map(len, missing))
            return found / own if found >= max(LEAST_LETTERS, LEAST_SHARE * own) else 0.0
        # A copy may lack an instruction that all items have. But a few letters alone show nothing.
        if sum(map(len, self.own)) >= SHORT_SENTENCE or all(piece in window for piece in self.boilerplate):
            return 1.0
        return 0.0

    def has_others_in(self, window: bytes) -> bool:
        return bool(self.others) and all(other in window for other in self.others)

    @property
    def is_short(self) -> bool:
        return _is_short(self.sentences)


def fingerprints(items: Sequence[Item]) -> list[Fingerprint]:
    """An item that is too short to be looked for has no anchors."""
    contexts = [_each_folded(item.whole_context) for item in items]
    texts, others, reaches = [], [], []
    for item, context, bare in zip(items, contexts, without_template(contexts), strict=True):
        wanted = _wanted_candidates(item)
        candidates = _each_folded(wanted)
        is_enough = sum(map(len, bare + candidates)) >= FEWEST_LETTERS
        texts.append((bare if is_enough else context) + candidates)
        others.append(_each_folded([text for text in item.candidates if text not in wanted]))
        # A copy may have labels or markup between its sentences.
        reaches.append(3 * sum(map(len, context + candidates + others[-1])) // 2 + 2 * PHRASE)
    boilerplate = _boilerplate(items, texts)
    return [_fingerprint(*each, boilerplate) for each in zip(texts, others, reaches, strict=True)]


def _wanted_candidates(item: Item) -> list[str]:
    """Those that are looked for together with the context.

    A copy of a story often lacks the wrong endings. A pair is known by its context alone: its candidate
    stands beside that only if it belongs, so looking for it would find more items of one label.
    """
    if item.task == RANKED:
        return [text for text, label in zip(item.candidates, item.labels, strict=True) if label]
    if item.task == BINARY and item.whole_context:
        return []
    return list(item.candidates)


def _each_folded(texts: Sequence[str]) -> tuple[bytes, ...]:
    return tuple(filter(None, (folded(text.replace(SEPARATOR, "")) for text in texts)))


def _fingerprint(
    sentences: tuple[bytes, ...], others: tuple[bytes, ...], reach: int, boilerplate: set[bytes]
) -> Fingerprint:
    own, shared, own_phrases = [], [], []
    for sentence in sentences:
        for start, end in _cuts(sentence):
            phrases = _phrases_around(sentence, start, end)
            if boilerplate.isdisjoint(phrases):
                own.append(sentence[start:end])
                own_phrases.append(phrases[0])
            else:
                shared.append(sentence[start:end])
    return Fingerprint(sentences, others, tuple(own), tuple(shared), _anchors(sentences, own_phrases), reach)


def _anchors(sentences: Sequence[bytes], own_phrases: Sequence[bytes]) -> tuple[bytes, ...]:
    if sum(map(len, sentences)) < FEWEST_LETTERS:
        return ()
    longest = max(sentences, key=len)
    if _is_short(sentences):
        # Each of its sentences is an anchor, so that the search can count how common they are.
        counted = [each for each in sentences if len(each) >= COUNTED_SENTENCE]
        return tuple(dict.fromkeys(counted or [longest]))
    if phrases := [each for each in own_phrases if len(each) == PHRASE]:
        return tuple(dict.fromkeys(phrases[:: max(2, math.ceil(len(phrases) / MOST_ANCHORS))]))
    own = [each for each in own_phrases if len(each) >= COUNTED_SENTENCE]
    # Without a phrase of its own, it is found only whole. So a whole sentence serves, and is the rarest.
    return (max(own, key=len, default=longest),)


def _is_short(sentences: Sequence[bytes]) -> bool:
    return sum(map(len, sentences)) < (SHORT if len(sentences) > 1 else SHORT_SENTENCE)


def _cuts(sentence: bytes) -> Iterator[tuple[int, int]]:
    """The starts and ends of pieces of about equal length."""
    count = math.ceil(len(sentence) / PIECE)
    return pairwise(len(sentence) * at // count for at in range(count + 1))


def _phrases_around(sentence: bytes, start: int, end: int) -> tuple[bytes, bytes]:
    """The phrase that starts with a piece and the one that ends with it, moved to fit in the sentence."""
    first = max(0, min(start, len(sentence) - PHRASE))
    second = max(0, end - PHRASE)
    return sentence[first : first + PHRASE], sentence[second : second + PHRASE]


def _boilerplate(items: Sequence[Item], texts: Sequence[Sequence[bytes]]) -> set[bytes]:
    """The phrases that many items have. Items of one document, and copies of one item, count as one."""
    wanted = {
        phrase
        for sentences in texts
        for sentence in sentences
        for start, end in _cuts(sentence)
        for phrase in _phrases_around(sentence, start, end)
    }
    first_documents: dict[tuple[bytes, ...], str] = {}
    by_document: dict[str, set[bytes]] = defaultdict(set)
    for item, sentences in zip(items, texts, strict=True):
        by_document[first_documents.setdefault(tuple(sentences), item.document)].update(sentences)
    holders: Counter[bytes] = Counter()
    for own in by_document.values():
        holders.update(wanted.intersection(phrase for sentence in own for phrase in _all_phrases(sentence)))
    return {phrase for phrase, count in holders.items() if count >= BOILERPLATE_ITEMS}


def _all_phrases(sentence: bytes) -> Iterator[bytes]:
    return (sentence[start : start + PHRASE] for start in range(max(1, len(sentence) - PHRASE + 1)))
