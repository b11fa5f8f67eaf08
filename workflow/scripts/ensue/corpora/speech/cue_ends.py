"""Tracks with few full stops, in which the end of a cue has to stand for the end of a sentence."""

from itertools import pairwise

import regex

from ensue.corpora.languages.data import LanguageData
from ensue.corpora.plain_text import count_sentence_ends, is_finished
from ensue.corpora.segmentation.sentence_ends import continues

_BARE_END = regex.compile(r"""(?r)[\p{L}\p{M}\p{N}%]["”»]?""")
_SHORT_LAST_WORD = regex.compile(r"(?r)(?<!\w)\p{Ll}{1,3}")
_CAPITALISED = regex.compile(r"""["“«¿¡]?(\p{Lu}\p{Ll}+)""")
_CAPITAL_WITHIN = regex.compile(r"(?<=[\p{Ll},] )\p{Lu}\p{Ll}+")
_FULL_STOP = regex.compile(r"(?<![.\d])[.。।॥۔።။](?![.\d])")
_CASED = regex.compile(r"[\p{Cased}--\p{Georgian}]", regex.V1)
_LETTER = regex.compile(r"\p{L}")
# This length is counted in usual sentences.
_LONGEST_MEAN = 2.5
# Enough of a track to tell its script.
_SAMPLE = 2000


def unmarked_ends(cues: list[str], data: LanguageData) -> set[int]:
    """Return the cues after which a sentence ends with no mark. A punctuated track has none."""
    text = "\n".join(cues)
    bare = [at for at, cue in enumerate(cues[:-1]) if _BARE_END.match(cue)]
    if 2 * len(_CASED.findall(text[:_SAMPLE])) > len(_LETTER.findall(text[:_SAMPLE])):
        return _before_capitals(cues, bare, text)
    is_sparse = (
        not _FULL_STOP.search(text)
        or len(bare) > 0.75 * len(cues)
        or len(text) > _LONGEST_MEAN * data.sentence_length * count_sentence_ends(text)
    )
    return {at for at in bare if not continues(cues[at + 1], 0, data)} if is_sparse else set()


def _before_capitals(cues: list[str], bare: list[int], text: str) -> set[int]:
    """A capital shows where a sentence starts, unless the word is a name or every line has one."""
    opening = {at: word[1] for at in bare if (word := _CAPITALISED.match(cues[at + 1]))}
    # "to" and "de" end no sentence, though "you" and "itu" may. So these are no evidence.
    telling = [at for at in opening if not _SHORT_LAST_WORD.match(cues[at])]
    fewest = max(2, len(cues) / 5, sum(map(is_finished, cues[:-1])) / 2)
    if len(telling) < fewest:
        return set()
    after_commas = [second for first, second in pairwise(text.split("\n")) if first.endswith(",")]
    if sum(line[0].isupper() for line in after_commas) > max(2, 0.8 * len(after_commas)):
        return set()
    names = set(_CAPITAL_WITHIN.findall(text))
    ends = {at for at, word in opening.items() if word not in names}
    return ends if len(ends.intersection(telling)) >= fewest else set()
