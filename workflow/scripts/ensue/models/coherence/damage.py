"""The examples that the measure learns from: passages of a corpus, whole and damaged."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from random import Random

from ensue.models.coherence.spelling import plain_spelling
from ensue.records.documents import Document

FEWEST_SENTENCES = 3
MOST_SENTENCES = 6
# Short passages give more examples of a link between two sentences for the same work.
MOST_CHARACTERS = 520
# A gap or an intruder is taken from this many of the sentences after the passage.
LATER_SENTENCES = 12
LOWER_CASED_SHARE = 0.35
GARBLED_WORDS_SHARE = 0.14


@dataclass(frozen=True)
class Example:
    """`places` gives each sentence's position in its document, counted from the passage's start.

    It is None for a sentence from another document. `garbled` has, for each sentence, the spans of the
    characters that were tampered with.
    """

    damage: str
    sentences: tuple[str, ...]
    places: tuple[int | None, ...]
    garbled: tuple[tuple[tuple[int, int], ...], ...] = ()


@dataclass(frozen=True)
class _Passage:
    key: str
    document: str
    sentences: list[str]
    later: list[str]


def examples(documents: Sequence[Document], passages: int) -> Iterator[list[Example]]:
    """For each of so many passages, yield it whole, shuffled, and with one other kind of damage."""
    by_document = [list(_passages(document)) for document in documents]
    # Each document gives its first passage before any gives its second.
    in_turns = filter(None, chain.from_iterable(zip_longest(*by_document)))
    chosen = list(islice(in_turns, passages))
    for passage in chosen:
        random = Random(passage.key)
        damage = random.choice([_with_gaps, _with_intruder, _garbled])
        stranger = random.choice([each for each in chosen if each is not passage] or chosen)
        if random.random() < LOWER_CASED_SHARE:
            passage, stranger = _lower_cased(passage), _lower_cased(stranger)
        whole = _arranged("none", passage, range(len(passage.sentences)))
        yield [whole, _shuffled(passage, random), damage(passage, stranger, random)]


def _passages(document: Document) -> Iterator[_Passage]:
    """A passage opens a paragraph, so that its first sentence can stand first."""
    for number, run in enumerate(document.runs):
        size = min(len(run), MOST_SENTENCES)
        while sum(map(len, run[:size])) > MOST_CHARACTERS:
            size -= 1
        rest = chain(run[size:], chain.from_iterable(document.runs[number + 1 :]))
        later = list(islice(rest, LATER_SENTENCES))
        if size >= FEWEST_SENTENCES and len(later) >= size and len(set(run[:size])) == size:
            sentences = [plain_spelling(sentence) for sentence in run[:size]]
            key = f"{document.id} {number}"
            yield _Passage(key, document.id, sentences, [plain_spelling(sentence) for sentence in later])


def _lower_cased(passage: _Passage) -> _Passage:
    sentences = [plain_spelling(sentence.lower()) for sentence in passage.sentences]
    later = [plain_spelling(sentence.lower()) for sentence in passage.later]
    return _Passage(passage.key, passage.document, sentences, later)


def _arranged(damage: str, passage: _Passage, places: Sequence[int]) -> Example:
    sentences = passage.sentences + passage.later
    return Example(damage, tuple(sentences[place] for place in places), tuple(places))


def _shuffled(passage: _Passage, random: Random) -> Example:
    places = list(range(len(passage.sentences)))
    while places == sorted(places):
        random.shuffle(places)
    return _arranged("shuffled", passage, places)


def _with_gaps(passage: _Passage, stranger: _Passage, random: Random) -> Example:
    """Sentences in their order, but with others left out, as in a poor extract."""
    size = len(passage.sentences)
    places = sorted(random.sample(range(size + len(passage.later)), size))
    return _arranged("gaps", passage, places)


def _with_intruder(passage: _Passage, stranger: _Passage, random: Random) -> Example:
    sentences = list(passage.sentences)
    places: list[int | None] = list(range(len(sentences)))
    at = random.randrange(1, len(sentences))
    if random.random() < 0.5:
        sentences[at], places[at] = random.choice(stranger.sentences[1:]), None
    else:
        distance = random.randrange(len(passage.later) // 2, len(passage.later))
        sentences[at], places[at] = passage.later[distance], len(sentences) + distance
    return Example("intruder", tuple(sentences), tuple(places))


def _garbled(passage: _Passage, stranger: _Passage, random: Random) -> Example:
    supply = [word for sentence in passage.later + stranger.later for word in _pieces(sentence)[1:-1]]
    garbled = [_garble(sentence, supply, random) for sentence in passage.sentences]
    sentences, spans = zip(*garbled, strict=True)
    return Example("garbled", sentences, tuple(range(len(sentences))), spans)


def _pieces(sentence: str) -> list[str]:
    """Words with the space after them, or pairs of characters in a script that leaves few spaces."""
    if sentence.count(" ") * 20 < len(sentence):
        return [sentence[at : at + 2] for at in range(0, len(sentence), 2)]
    return [f"{word} " for word in sentence.split()]


def _garble(sentence: str, supply: list[str], random: Random) -> tuple[str, tuple[tuple[int, int], ...]]:
    """Replace, add and leave out words. After an omission, the next word counts as the faulty one."""
    first, *rest = _pieces(sentence)
    text, spans, follows_omission = first, [], False
    for number, word in enumerate(rest, 1):
        fault = None
        if number < len(rest) and supply and random.random() < GARBLED_WORDS_SHARE:
            fault = random.choice(["replace", "replace", "add", "omit"])
        if fault == "omit":
            follows_omission = True
            continue
        if fault == "add":
            added = random.choice(supply)
            spans.append((len(text), len(text) + len(added.rstrip())))
            text += added
        written = _similar_word(word, supply, random) if fault == "replace" else word
        if written != word or follows_omission:
            spans.append((len(text), len(text) + len(written.rstrip())))
        text, follows_omission = text + written, False
    return text.rstrip(), tuple(spans)


def _similar_word(word: str, supply: list[str], random: Random) -> str:
    """A word of like length and ending is often of the same class, so that only its sense is wrong."""
    alike = [each for each in supply if each[-2:] == word[-2:] and abs(len(each) - len(word)) <= 2]
    return random.choice([each for each in alike if each != word] or supply)
