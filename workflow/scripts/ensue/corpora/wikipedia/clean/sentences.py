"""Deciding which sentences are whole."""

import re
from collections import Counter

from ensue.corpora.languages import primary_language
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
        _HOLE_WORDS[MARKUP] + r"|[{}|\ufffd]|\[\[|\]\]|''|==|</?[a-z]|-->|&#?\w+;|\([ ,;:]*\)"
    ),
}
_END = re.compile(r"[.!?…。！？．।॥۔؟։።፧။។།᙮][ \"'”“’‘»«›)\]」』）]{0,6}$")
_WRITTEN_WITHOUT_FULL_STOPS = ("th", "lo")
_CITATION = re.compile(r"\((?=[^()]*\d)[^()]{,50}\)\.?")


def spell_holes(paragraph: str) -> str:
    for mark, word in _HOLE_WORDS.items():
        paragraph = paragraph.replace(mark, word)
    return paragraph


def ends_sentence(text: str) -> bool:
    return bool(_END.search(text[-8:]))


def sift(sentences: list[str], language: str, drops: Counter[str]) -> list[str | None]:
    """Put None for each sentence that is dropped, and count it."""
    faults = [_fault(sentence, language) for sentence in sentences]
    drops.update(filter(None, faults))
    return [None if fault else sentence for sentence, fault in zip(sentences, faults, strict=True)]


def _fault(sentence: str, language: str) -> str | None:
    for fault, sign in _FAULTS.items():
        if sign.search(sentence):
            return fault
    if len(sentence) > LONGEST_SENTENCE:
        return "overlong sentence"
    is_ended = ends_sentence(sentence) or primary_language(language) in _WRITTEN_WITHOUT_FULL_STOPS
    if not is_ended or starts_midway(sentence) or open_brackets(sentence) or _is_scrap(sentence):
        return "incomplete sentence"
    return None


def _is_scrap(sentence: str) -> bool:
    # Only scripts that have capitals are sure to put spaces between words.
    is_one_word = " " not in sentence and sentence[0].isupper() and sentence.endswith(".")
    return is_one_word or not any(map(str.isalpha, sentence)) or bool(_CITATION.fullmatch(sentence))
