"""Deciding which sentences are whole."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import regex

from ensue.corpora.drops import account_of, drop
from ensue.corpora.languages.data import LanguageData, language_data
from ensue.corpora.plain_text import LOST, TERMINAL
from ensue.corpora.usable import LONGEST_SENTENCE
from ensue.corpora.wikipedia.clean.boundaries import open_brackets, starts_midway
from ensue.corpora.wikipedia.clean.marks import ASIDE, FORMULA, IMAGE, MARKUP, UNKNOWN_TEMPLATE

# A splitter finds the right boundaries only if a hole looks like a word that could open a sentence.
_HOLE_WORDS = {UNKNOWN_TEMPLATE: "Zqxta", FORMULA: "Zqxfa", MARKUP: "Zqxma", ASIDE: "Zqxpa", IMAGE: "Zqxia"}
_FAULTS = {
    "sentence with an unknown template": re.compile(_HOLE_WORDS[UNKNOWN_TEMPLATE]),
    "sentence with a formula": re.compile(_HOLE_WORDS[FORMULA]),
    "sentence with a pronunciation or coordinates": re.compile(_HOLE_WORDS[ASIDE]),
    "sentence with an image or a bare link": re.compile(rf"{_HOLE_WORDS[IMAGE]}|https?://"),
    "sentence with leftover markup": re.compile(
        _HOLE_WORDS[MARKUP] + r"|[{}|\ufffd]|\[\[|\]\]|''|==|</?[a-z]|-->|&#?\w+;|[(（][ ,;:，、；：،]*[)）]"
    ),
}
# Each of those patterns needs one of these strings, so a sentence without any skips five searches.
_TRACES = ("Zqx", "://", "{", "}", "|", "\ufffd", "[[", "]]", "''", "==", "<", "-->", "&", "(", "（")
_END = regex.compile(rf"(?r)(?:{TERMINAL})[ \"'”“’‘»«›)\]」』）]{{0,6}}")
_HOLE = re.compile("|".join(_HOLE_WORDS.values()))
_CITATION = re.compile(r"\((?=[^()]*\d)[^()]{,50}\)\.?")


def spell_holes(paragraph: str) -> str:
    for mark, word in _HOLE_WORDS.items():
        paragraph = paragraph.replace(mark, word)
    return paragraph


def ends_sentence(text: str) -> bool:
    return bool(_END.match(text))


def sift(
    sentences: list[str],
    language: str | LanguageData,
    drops: Counter[str],
    unknown: Iterator[str] | None = None,
) -> list[str | None]:
    """Put None for each sentence that is dropped, and count it. `unknown` names the templates in order."""
    full_stops = (language_data(language) if isinstance(language, str) else language).full_stops
    kept: list[str | None] = []
    for sentence in sentences:
        fault = _fault(sentence, full_stops)
        kept.append(None if fault else sentence)
        if fault:
            names = list(islice(unknown or (), sentence.count(_HOLE_WORDS[UNKNOWN_TEMPLATE])))
            account_of(drops).templates.update(set(names) - {""})
            for name in names:
                sentence = sentence.replace(_HOLE_WORDS[UNKNOWN_TEMPLATE], f"{{{{{name}}}}}", 1)
            drop(drops, fault, _HOLE.sub(LOST, sentence), None if fault == "overlong sentence" else 1)
    return kept


def _fault(sentence: str, full_stops: bool) -> str | None:
    if any(map(sentence.__contains__, _TRACES)):
        for fault, sign in _FAULTS.items():
            if sign.search(sentence):
                return fault
    if len(sentence) > LONGEST_SENTENCE:
        return "overlong sentence"
    is_ended = ends_sentence(sentence) or not (full_stops or sentence.endswith((":", ",")))
    if not is_ended or starts_midway(sentence) or open_brackets(sentence) or _is_scrap(sentence):
        return "incomplete sentence"
    return None


def _is_scrap(sentence: str) -> bool:
    # Only scripts that have capitals are sure to put spaces between words.
    is_one_word = " " not in sentence and sentence[0].isupper() and sentence.endswith(".")
    return is_one_word or not any(map(str.isalpha, sentence)) or bool(_CITATION.fullmatch(sentence))
