"""Scoring a whole text with a model that judges a next sentence. docs/reference/measures.md has the method.

Each sentence after the first is a *step*: a lone candidate, with the sentences before it as its context.
A text's score is the mean of its steps' scores.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from ensue.corpora.text_sentences import in_pieces, sentences_of
from ensue.corpora.words import whole_words
from ensue.records.items import Item
from ensue.records.predictions import Prediction, predictions_of
from ensue.records.rated import SentenceScore
from ensue.tasks import GRADED

# As many as the coherence pairs have by default.
CONTEXT_SENTENCES = 3
# A longer sentence is read in pieces, so that a text without full stops is not cut at the model's window.
MOST_WORDS = 80


@dataclass(frozen=True)
class SteppedText:
    """`owners` has, for each of the `steps`, the position of the sentence that it judges."""

    sentences: tuple[str, ...]
    steps: tuple[Item, ...]
    owners: tuple[int, ...]


def are_texts(items: Sequence[Item]) -> bool:
    return bool(items) and items[0].task == GRADED


def stepped(text: Item) -> SteppedText:
    """A lone sentence is cut in two, and its second half is judged after its first."""
    sentences = sentences_of(text)
    fewest = 2 if len(sentences) == 1 else 1
    pieces, owners = [], []
    for position, sentence in enumerate(sentences):
        count = max(fewest, math.ceil(len(whole_words(sentence)) / MOST_WORDS))
        for piece in in_pieces(sentence, count) if count > 1 else [sentence]:
            pieces.append(piece)
            owners.append(position)
    # A text of one word has nothing to follow, and is judged without a context.
    judged = range(1, len(pieces)) if len(pieces) > 1 else [0]
    steps = []
    for at in judged:
        context = tuple(pieces[max(0, at - CONTEXT_SENTENCES) : at])
        steps.append(
            Item(f"{text.id}, step {at}", context, (pieces[at],), (1,), text.document, text.language)
        )
    return SteppedText(sentences, tuple(steps), tuple(owners[at] for at in judged))


def as_steps(items: Iterable[Item]) -> list[Item]:
    """What a model that judges a next sentence reads of these items. Stories and pairs stay as they are."""
    steps: list[Item] = []
    for item in items:
        steps += stepped(item).steps if item.task == GRADED else [item]
    return steps


def along_texts(
    judge: Callable[[Sequence[Item]], list[Prediction]], texts: Sequence[Item]
) -> list[Prediction]:
    """`judge` scores lone candidates. It is given a step that several texts have just once."""
    stepped_texts = [stepped(text) for text in texts]
    distinct: dict[object, Item] = {}
    for text in stepped_texts:
        for step in text.steps:
            distinct.setdefault(_key(step), step)
    judged = dict(zip(distinct, judge(list(distinct.values())), strict=True))
    return [
        _prediction(item, text, [judged[_key(step)] for step in text.steps])
        for item, text in zip(texts, stepped_texts, strict=True)
    ]


def _key(step: Item) -> object:
    return step.context, step.candidates, step.language


def _prediction(item: Item, text: SteppedText, steps: Sequence[Prediction]) -> Prediction:
    scores = [step.scores[0] for step in steps]
    by_sentence: list[list[float]] = [[] for _ in text.sentences]
    for owner, score in zip(text.owners, scores, strict=True):
        by_sentence[owner].append(score)
    sentences = tuple(
        SentenceScore(sentence, fmean(own) if own else None)
        for sentence, own in zip(text.sentences, by_sentence, strict=True)
    )
    [prediction] = predictions_of([item], [(fmean(scores),)])
    return replace(prediction, sentences=sentences, is_cut=any(step.is_cut for step in steps))
