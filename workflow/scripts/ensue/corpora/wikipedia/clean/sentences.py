"""Deciding which sentences are whole."""

import re
from collections import Counter

from ensue.corpora.languages import primary_language
from ensue.corpora.wikipedia.clean.marks import ASIDE, FORMULA, IMAGE, MARKUP, UNKNOWN_TEMPLATE

# A splitter finds the right boundaries only if a hole looks like a word that could open a sentence.
_HOLE_WORDS = {UNKNOWN_TEMPLATE: "Zqxta", FORMULA: "Zqxfa", MARKUP: "Zqxma", ASIDE: "Zqxpa", IMAGE: "Zqxia"}
_FAULTS = {
    "sentence with an unknown template": re.compile(_HOLE_WORDS[UNKNOWN_TEMPLATE]),
    "sentence with a formula": re.compile(_HOLE_WORDS[FORMULA]),
    "sentence with a pronunciation or coordinates": re.compile(_HOLE_WORDS[ASIDE]),
    "sentence with an image or a bare link": re.compile(rf"{_HOLE_WORDS[IMAGE]}|https?://"),
    "sentence with leftover markup": re.compile(
        _HOLE_WORDS[MARKUP] + r"|[{}|\ufffd]|\[\[|\]\]|''|==|</?[a-z]|-->|&#?\w+;|\(\W?\)"
    ),
}
_END = re.compile(r"[.!?…。！？．।॥۔؟։።፧။។།᙮][ \"'”“’‘»«›)\]」』）]{0,6}$")
_WRITTEN_WITHOUT_FULL_STOPS = ("th", "lo")
_MAX_PIECES_IN_BRACKETS = 4


def spell_holes(paragraph: str) -> str:
    for mark, word in _HOLE_WORDS.items():
        paragraph = paragraph.replace(mark, word)
    return paragraph


def ends_sentence(text: str) -> bool:
    return bool(_END.search(text[-8:]))


def sift(paragraph: str, pieces: list[str], language: str, drops: Counter[str]) -> list[str | None]:
    """Return the paragraph's sentences, with None for each that is dropped and counted."""
    kept: list[str | None] = []
    for sentence in _rejoin(paragraph, pieces):
        fault = _fault(sentence, language)
        if fault:
            drops[fault] += 1
        kept.append(None if fault else sentence)
    return kept


def _rejoin(paragraph: str, pieces: list[str]) -> list[str]:
    """Undo the cuts that a splitter made at an abbreviation: before a small letter, or in brackets."""
    spans: list[tuple[int, int]] = []
    end, joined_until = 0, -1
    for at, piece in enumerate(pieces):
        start = paragraph.index(piece, end)
        end = start + len(piece)
        if spans and (at <= joined_until or _continues(piece)):
            start = spans.pop()[0]
        spans.append((start, end))
        if at > joined_until and (depth := _open_brackets(piece)) > 0:
            for ahead, later in enumerate(pieces[at + 1 : at + _MAX_PIECES_IN_BRACKETS], at + 1):
                if not (depth := depth + _open_brackets(later)):
                    joined_until = ahead
                    break
    return [paragraph[start:end] for start, end in spans]


def _open_brackets(text: str) -> int:
    return text.count("(") + text.count("[") - text.count(")") - text.count("]")


def _continues(text: str) -> bool:
    # By title case, since Georgian has only small letters. "iPhone" may open a sentence.
    has_small_start = text[0].title() != text[0] and text.split(maxsplit=1)[0].islower()
    return has_small_start or text[0] in ",;:)]"


def _fault(sentence: str, language: str) -> str | None:
    for fault, sign in _FAULTS.items():
        if sign.search(sentence):
            return fault
    is_ended = ends_sentence(sentence) or primary_language(language) in _WRITTEN_WITHOUT_FULL_STOPS
    if (
        not is_ended
        or _continues(sentence)
        or _open_brackets(sentence)
        or not re.search(r"[^\W\d]{2}", sentence)
    ):
        return "incomplete sentence"
    return None
