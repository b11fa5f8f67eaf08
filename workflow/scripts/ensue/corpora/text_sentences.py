"""The sentences of a text that is scored as a whole. Nothing is cleaned or dropped."""

import logging
import re
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

from ensue.corpora.languages.code_pages import UNDETERMINED
from ensue.corpora.plain_text import unwrap
from ensue.corpora.segmentation import Segmenter
from ensue.corpora.words import whole_words
from ensue.records.endings import as_prose
from ensue.records.items import Item
from ensue.tasks import GRADED

logger = logging.getLogger(__name__)

_BLANK_LINE = re.compile(r"\n\s*\n")


def text_of_sentences(id: str, sentences: Sequence[str], document: str, language: str) -> Item:
    """A text without ratings. It keeps its sentences, since splitting it again might find other ones."""
    return Item(
        id,
        (),
        (as_prose(sentences),),
        (1,),
        document,
        language,
        stated_task=GRADED.name,
        sentences=tuple(sentences),
    )


def sentences_of(text: Item) -> tuple[str, ...]:
    return text.sentences or split_text(text.candidates[0], text.language)


def split_text(text: str, language: str) -> tuple[str, ...]:
    """A blank line always ends a sentence. A single line break may be that of a wrapped line."""
    paragraphs = [unwrap(block) for block in _BLANK_LINE.split("\n".join(text.splitlines()))]
    split = _segmenter(language).split([paragraph for paragraph in paragraphs if paragraph])
    return tuple(sentence for sentences in split for sentence in sentences)


def in_pieces(sentence: str, count: int) -> list[str]:
    """Cut between words, into `count` pieces of equally many words, or into fewer if the words run out."""
    starts = _word_starts(sentence)
    firsts = sorted({len(starts) * number // count for number in range(count)} - {0})
    cuts = [0, *(starts[first] for first in firsts), len(sentence)]
    return [sentence[start:end].strip() for start, end in pairwise(cuts)]


def _word_starts(sentence: str) -> list[int]:
    """In a script with spaces, a word starts after one, so that it keeps its quotation mark or bracket."""
    starts = []
    for run in re.finditer(r"\S+", sentence):
        words = whole_words(run[0])
        if words:
            starts.append(run.start())
        end = 0
        for word in words:
            start = run[0].find(word, end)
            # Only in a script without spaces does one word begin where another ends.
            if start == end and end > 0:
                starts.append(run.start() + start)
            if start >= 0:
                end = start + len(word)
    return starts


@cache
def _segmenter(language: str) -> Segmenter:
    """One for each language, so that a language without rules is warned of once."""
    if language == UNDETERMINED:
        logger.warning("No language is given, so the texts are split into sentences by the English rules.")
        return Segmenter("en")
    return Segmenter(language)
