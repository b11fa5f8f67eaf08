"""sentencex's rule-based splitter, with its known misreadings hidden from it.

Every change to the text keeps its length, so the offsets hold for the original.
"""

from functools import cache

import regex
import sentencex

from ensue.corpora.languages import primary_language, two_letter_code
from ensue.corpora.languages.data import LanguageData, language_data
from ensue.corpora.segmentation import sentence_ends
from ensue.corpora.segmentation.enclosures import Enclosures

# sentencex does not list its languages. It accepts any code, and silently uses another language's rules.
_LANGUAGES = regex.compile(
    "am|ar|bg|bn|ca|da|de|el|en|es|fi|fr|gu|hi|hy|it|ja|kk|kn|ml|mr|my|nl|pa|pl|pt|ru|sk|ta|te|uk"
)
# sentencex never splits between a pair of these, however far apart they are.
_PAIRED_MARK = regex.compile(r"""[\p{Ps}\p{Pe}\p{Pi}\p{Pf}"`<>'](?<!\w’(?=\w)|\w')""")
_SPACE_BEFORE_STOP = regex.compile(r"(?<=[^\s.]) +(?=\.(?! ?\.)(?!\w))")
# In some languages sentencex never starts a sentence with a number.
_OPENING_NUMBER = regex.compile(r"""\d(?<=(?:\p{L}{5}|\d{4}|[)"”“»])\.\s\d|[^\W\d]{2}\.\s\d(?=\d{3}\b))""")
_NUMBER_AFTER_SHORT_WORD = regex.compile(r"\d(?<=\p{Ll}{2}\.\s\d)")
# A letter that makes no abbreviation in any language.
_FILLER = "ʒ"


def has_rules(language: str) -> bool:
    return bool(_LANGUAGES.fullmatch(_code(language)))


def sentence_starts(paragraph: str, language: str, data: LanguageData | None = None) -> list[int]:
    data = data or language_data(language)
    if sentence_ends.has_no_inner_end(paragraph):
        return [0]
    marks = Enclosures(paragraph, data.sentence_length)
    # `sentence_ends` keeps the short pairs together, so sentencex need see none.
    text = _PAIRED_MARK.sub(" ", _OPENING_NUMBER.sub("Z", paragraph))
    if data.ordinal_dot and data.number_abbreviations:
        text = _NUMBER_AFTER_SHORT_WORD.sub("Z", text)
    if " ." in text:
        text = _SPACE_BEFORE_STOP.sub(lambda space: _FILLER * len(space[0]), text)
    text = _misread_words(language, data).sub(lambda word: _FILLER * (len(word[0]) - 1) + ".", text)
    starts = [each["start_index"] for each in sentencex.get_sentence_boundaries(_code(language), text)]
    return sentence_ends.sentence_starts(paragraph, starts[1:], marks, data)


@cache
def _code(language: str) -> str:
    return two_letter_code(language) or primary_language(language)


@cache
def _misread_words(language: str, data: LanguageData) -> regex.Pattern[str]:
    # A language without rules gets the English ones, and their mistakes.
    words = data.everyday_words | (frozenset() if has_rules(language) else language_data("en").everyday_words)
    # "USA." and "XX." end sentences too. Doubled letters, as in "EE. UU.", are abbreviations.
    capitals = r"XX|II|(?!(?P<letter>.)(?P=letter)\.|M(?:RS?|S)\.|DRA?\.|SRA?\.|ST\.|PROF\.)\p{Lu}{2,}"
    # Searching backwards, it tries only the full stops.
    return regex.compile(
        rf"(?r)(?<![\w.])(?:\L<words>|{capitals})(?=\.\s+[¿¡]?\s?\p{{Lu}})\.", words=words or ["OK"]
    )
