"""sentencex's rule-based splitter, with its known misreadings hidden from it.

Every change to the text keeps its length, so the offsets hold for the original.
"""

from functools import cache

import regex
import sentencex

from ensue.corpora.languages import primary_language

# sentencex cannot be asked for these: it takes any code, and silently uses another language's rules.
_LANGUAGES = regex.compile(
    "am|ar|bg|bn|ca|da|de|el|en|es|fi|fr|gu|hi|hy|it|ja|kk|kn|ml|mr|my|nl|pa|pl|pt|ru|sk|ta|te|uk"
)
# Words that sentencex takes for abbreviations, though they often end a sentence.
_EVERYDAY_WORDS = {
    "en": "me Me no No may May art Art miss fed ill arc ore con ok",
    "es": "no No bien Bien mar auto contra extra mono sobre",
    "fr": "art vol sec ex",
    "it": "mai Mai no No me te fa va so sa ha sia sai fai ore via nato ali set ama usa bar app post spot top "
    "radar fasi tese grano arpa su kg km",
    "pt": "vi",
}
# Titles after which it wrongly ends one.
_TITLES = {"en": "Ms", "es": "Mr Mrs", "fr": "M MM Mme Mlle Me Dr Pr St Ste Mr", "pt": "Srta"}

# sentencex never splits inside quotation marks, so a long or unclosed quotation would be one sentence.
_QUOTATION = regex.compile(
    r"""(?P<short>
          (?<!\w)"(?=\S)[^"]{1,300}(?<=\S)"(?!\w) | “[^“”]{1,300}” | «[^«»]{1,300}» | „[^„“”]{1,300}[“”]
        | (?<!\w)['‘](?=[^\s\d])(?:[^'‘’]|(?<=\w)['’](?=\w)){1,150}(?<=\S)['’](?!\w)
        | »[^\s«»][^«»]{0,300}(?<=\S)«
    ) | ["“”«»„‘] | (?<!\w)'""",
    regex.VERBOSE,
)
_OPENING_MARKS = regex.compile(r"""(?r)(?<=\s)(?:["“„‘']|«\s?)+""")
_CLOSING_MARKS = regex.compile(r"""(?<=\S)["”’'»)]+\s+""")
_NO_SENTENCE_START = regex.compile(r"[,;]")


def has_rules(language: str) -> bool:
    return bool(_LANGUAGES.fullmatch(primary_language(language)))


def sentence_starts(paragraph: str, language: str) -> list[int]:
    language = primary_language(language)
    text = _QUOTATION.sub(lambda found: found["short"] or " ", paragraph)
    text = _misread_words(language).sub(_disguise, text)
    starts = [sentence["start_index"] for sentence in sentencex.get_sentence_boundaries(language, text)]
    cuts = {_around_quotation_marks(paragraph, start) for start in starts[1:]}
    return [0, *sorted(cut for cut in cuts if not _NO_SENTENCE_START.match(paragraph, cut))]


@cache
def _misread_words(language: str) -> regex.Pattern[str]:
    # "USA." and "XX." end sentences too. Doubled letters, as in "EE. UU.", are abbreviations.
    capitals = r"XX|II|(?!(?P<letter>.)(?P=letter)\.|M(?:RS?|S)\.|DRA?\.|SRA?\.|ST\.|PROF\.)\p{Lu}{2,}"
    return regex.compile(
        rf"""(?<![\w.])(?:(?P<title>\L<titles>)|\L<words>|{capitals})\.(?=\s+["“«¿¡]?\s?\p{{Lu}})""",
        titles=_TITLES.get(language, "Mr").split(),
        words=_EVERYDAY_WORDS.get(language, "OK").split(),
    )


def _disguise(word: regex.Match[str]) -> str:
    return f"{word['title']}," if word["title"] else "z" * (len(word[0]) - 1) + "."


def _around_quotation_marks(paragraph: str, cut: int) -> int:
    """Give a closing mark to the sentence before the cut, and an opening mark to the one after it."""
    if closing := _CLOSING_MARKS.match(paragraph, cut):
        cut = closing.end()
    opening = _OPENING_MARKS.match(paragraph, 0, cut)
    return opening.start() if opening and not paragraph[cut : cut + 1].isspace() else cut
