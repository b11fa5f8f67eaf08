"""Thai ends a sentence with a space, as it does a phrase. PyThaiNLP's model tells the two apart."""

import os
from collections.abc import Callable
from functools import cache
from itertools import accumulate

import regex

from ensue.corpora.languages.data import LanguageData
from ensue.corpora.segmentation.enclosures import Enclosures
from ensue.corpora.segmentation.sentence_ends import continues
from ensue.errors import EnsueError

# Numbers, foreign words and abbreviations have spaces around them within a sentence.
_POSSIBLE_END = regex.compile(
    r"""(?<=[\p{Thai}\d][?!"”)]*|\p{Thai}{5}\.)\s+(?=["“]?\p{Thai})(?!["“]?[๐-๙ๆฯ])"""
)
# The model often cuts off a name or an opening phrase.
_SHORTEST_SENTENCE = 20
# The model often misses an end between two stretches that are each as long as a clause.
_BETWEEN_CLAUSES = regex.compile(r"(?<=\p{Thai}{40})\s+\p{Thai}{40}")


def sentence_starts(paragraph: str, data: LanguageData) -> list[int]:
    ends = list(_POSSIBLE_END.finditer(paragraph))
    if not ends:
        return [0]
    marks = Enclosures(paragraph, data.sentence_length)
    proposed = set(accumulate(map(len, _splitter()(paragraph))))
    starts = [0]
    for space in ends:
        cut = space.end()
        is_long = min(space.start() - starts[-1], len(paragraph) - cut) >= _SHORTEST_SENTENCE
        is_proposed = not proposed.isdisjoint(range(space.start(), cut + 1))
        is_likely = is_long and (is_proposed or _BETWEEN_CLAUSES.match(paragraph, space.start()))
        is_marked = paragraph[space.start() - 1] in ".?!"
        if (is_likely or is_marked) and not marks.holds(cut) and not continues(paragraph, cut, data):
            starts.append(cut)
    return starts


@cache
def _splitter() -> Callable[[str], list[str]]:
    # The model comes with the package, which would otherwise make a folder in the user's home.
    os.environ.setdefault("PYTHAINLP_READ_ONLY", "1")
    try:
        from pythainlp.tokenize.crfcut import segment
    except ImportError as error:
        raise EnsueError(
            "Splitting Thai into sentences needs PyThaiNLP, which is Ensue's extra `thai`. "
            "In Ensue's folder, run: pip install '.[thai]'"
        ) from error
    return segment
