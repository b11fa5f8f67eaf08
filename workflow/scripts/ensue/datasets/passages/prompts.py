"""Finding the prompts of a document that have every target."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from ensue.corpora.released_pairs import pair_id
from ensue.datasets.passages.settings import PassageSettings
from ensue.records.documents import Document
from ensue.records.items import Side

# Each usable sentence that starts no prompt and lies in none is counted under one of these.
NEAR_EDGE = "sentences too near the start or end of their document"
NEAR_BREAK = "sentences too near a paragraph break or a dropped sentence"
NEGATIVE_DROPPED = "sentences whose negative was dropped in cleaning"
NEGATIVE_REPEATS = "sentences whose negative repeats the prompt or a true target"
REPEATED_PROMPT = "sentences in a context that occurs earlier in the corpus"
REPEATED_ID = "sentences in a document whose id occurs earlier in the corpus"

NEARBY_STEPS = (-1, 1, -2, 2)

_LINE_BREAK = re.compile(r"\s*[\r\n]\s*")


@dataclass(frozen=True, slots=True)
class Passage:
    """A prompt, the sentences on both sides of it, and the sentence at each distance.

    `nearby` holds the sentences around a distance that may stand in for the one at it.
    """

    document: str
    start: int
    before: str
    prompt: tuple[str, ...]
    after: str
    distant: Mapping[int, str]
    nearby: Mapping[int, tuple[str, ...]] = field(default_factory=dict)

    @property
    def id(self) -> str:
        return pair_id(self.document, self.start)

    @property
    def sentences(self) -> tuple[str, ...]:
        return (self.before, *self.prompt, self.after)

    def true_target(self, side: Side) -> str:
        return self.after if side == "after" else self.before

    def negative(self, distance: int, side: Side) -> str:
        choices = (self.distant[distance], *self.nearby.get(distance, ()))
        return min(choices, key=lambda sentence: abs(len(sentence) - len(self.true_target(side))))

    def holds_any(self, sentences: Iterable[str]) -> bool:
        """A negative equal to a true target has the wrong label; one in the prompt gives itself away."""
        return not set(map(_wording, self.sentences)).isdisjoint(map(_wording, sentences))


def find_passages(document: Document, settings: PassageSettings, drops: Counter[str]) -> list[Passage]:
    """Take each usable prompt as early as it fits, which gives the most that do not overlap."""
    runs = [range(start, start + len(run)) for start, run in zip(document.starts, document.runs, strict=True)]
    # The authors' layout parts a prompt's sentences by line breaks, so a sentence can hold none.
    sentences = {
        position: _LINE_BREAK.sub(" ", sentence) if "\n" in sentence or "\r" in sentence else sentence
        for positions, run in zip(runs, document.runs, strict=True)
        for position, sentence in zip(positions, run, strict=True)
    }
    passages = []
    for run in runs:
        first = run.start
        while first < run.stop:
            found = _passage_at(document.id, first, sentences, run, runs[-1].stop, settings)
            if isinstance(found, Passage):
                passages.append(found)
                first += settings.prompt_length
            else:
                drops[found] += 1
                first += 1
    return passages


def _passage_at(
    document: str, first: int, sentences: Mapping[int, str], run: range, end: int, settings: PassageSettings
) -> Passage | str:
    """The passage whose prompt starts at `first`, or the reason why there is none."""
    last = first + settings.prompt_length - 1
    positions = {distance: (first if distance < 0 else last) + distance for distance in settings.distances}
    if not all(0 <= position < end for position in (first - 1, last + 1, *positions.values())):
        return NEAR_EDGE
    if first - 1 not in run or last + 1 not in run:
        return NEAR_BREAK
    if not all(position in sentences for position in positions.values()):
        return NEGATIVE_DROPPED
    prompt = tuple(sentences[position] for position in range(first, last + 1))
    distant = {distance: sentences[position] for distance, position in positions.items()}
    passage = Passage(document, first, sentences[first - 1], prompt, sentences[last + 1], distant)
    if passage.holds_any(distant.values()):
        return NEGATIVE_REPEATS
    if settings.negatives == "exact":
        return passage
    nearby = {
        distance: tuple(
            sentences[position + step]
            for step in NEARBY_STEPS
            if position + step in sentences
            and (distance + step) * distance > 0
            and not passage.holds_any([sentences[position + step]])
        )
        for distance, position in positions.items()
    }
    return replace(passage, nearby=nearby)


class RepeatFilter:
    """Lets each prompt and document id through once, so that a copy cannot reach the other split."""

    def __init__(self) -> None:
        self._ids: set[str] = set()
        self._prompts: set[tuple[str, ...]] = set()

    def unseen(self, passages: list[Passage], drops: Counter[str]) -> list[Passage]:
        """Filter the passages of one document."""
        kept, shifted = [], []
        for passage in passages:
            words = tuple(map(_wording, passage.sentences))
            if passage.document in self._ids:
                drops[REPEATED_ID] += len(passage.prompt)
            elif words[1:-1] in self._prompts:
                drops[REPEATED_PROMPT] += len(passage.prompt)
            else:
                kept.append(passage)
                self._prompts.add(words[1:-1])
                # In a copy with one more opening sentence, the prompts start one sentence off.
                shifted += [words[:-2], words[2:]]
        self._prompts.update(shifted)
        self._ids.update(passage.document for passage in kept)
        return kept


def _wording(sentence: str) -> str:
    """Make "Thank you." and "thank you!" the same sentence."""
    return " ".join(sentence.casefold().split()).rstrip(".!?…")
