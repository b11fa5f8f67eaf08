"""A prompted model's rating of a whole text. A text that is too long is rated in parts."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from statistics import fmean

from ensue.corpora.text_sentences import in_pieces, sentences_of
from ensue.corpora.words import whole_words
from ensue.models.language.questions import RATINGS
from ensue.models.language.settings import PromptSettings
from ensue.records.items import Item
from ensue.records.predictions import Answer, Prediction, predictions_of

logger = logging.getLogger(__name__)

# A server does not say how much it reads, and some cut a longer prompt without a word.
TEXT_WORDS = 1500


def parts_of(
    text: Item, settings: PromptSettings, fits_window: Callable[[Item], bool] = lambda part: True
) -> list[Item]:
    """Halve the text until each part is short enough."""
    is_short = len(whole_words(text.candidates[0])) <= settings.get("text_words", TEXT_WORDS)
    if is_short and fits_window(text):
        return [text]
    halves = [replace(text, candidates=(" ".join(half),), sentences=half) for half in _halves(text)]
    if len(halves) == 1:
        return [text]
    return [part for half in halves for part in parts_of(half, settings, fits_window)]


def _halves(text: Item) -> list[tuple[str, ...]]:
    sentences = sentences_of(text)
    if len(sentences) == 1:
        return [(piece,) for piece in in_pieces(sentences[0], 2)]
    if len(sentences) == 2:
        return [sentences[:1], sentences[1:]]
    # Both have the middle sentence, so that every sentence is read after the one before it.
    middle = len(sentences) // 2
    return [sentences[: middle + 1], sentences[middle:]]


def rated_predictions(
    texts: Sequence[Item], parts: Sequence[Sequence[Item]], answers: Sequence[Answer]
) -> list[Prediction]:
    """`parts` has those of each text, and `answers` the ratings' probabilities for each part in turn."""
    if count := sum(len(own) > 1 for own in parts):
        logger.warning(
            "%d of %d texts were too long for one prompt, and were rated in parts.", count, len(texts)
        )
    predictions, remaining = [], iter(answers)
    for text, own in zip(texts, parts, strict=True):
        predictions.append(_prediction(text, own, [next(remaining) for _ in own]))
    return predictions


def _prediction(text: Item, parts: Sequence[Item], answers: Sequence[Answer]) -> Prediction:
    """If any part has no rating, the text has none. Its `rotations` say why, and its score is never used."""
    ratings = []
    for answer in answers:
        if isinstance(answer, str):
            [unrated] = predictions_of([text], [(0.0,)])
            return replace(unrated, rotations=(answer,))
        ratings.append(sum(int(rating) * share for rating, share in zip(RATINGS, answer, strict=True)))
    weights = [len(part.candidates[0]) for part in parts]
    # Rounding lets equal ratings tie, whatever the weights were.
    [prediction] = predictions_of([text], [(round(fmean(ratings, weights), 12),)])
    return prediction
