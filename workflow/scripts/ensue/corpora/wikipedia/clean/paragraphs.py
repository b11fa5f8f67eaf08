"""A page's running text, without headings, lists, captions and boxes."""

import html
import re
import unicodedata
from collections.abc import Iterator

import regex

from ensue.corpora.wikipedia.clean.asides import remove_asides
from ensue.corpora.wikipedia.clean.disambiguation import lists_namesakes
from ensue.corpora.wikipedia.clean.elements import strip_elements
from ensue.corpora.wikipedia.clean.emphasis import remove_emphasis
from ensue.corpora.wikipedia.clean.marks import (
    BREAK,
    HOLES,
    IMAGE,
    NOTHING,
    UNKNOWN_TEMPLATE,
    UNKNOWN_TEMPLATES,
)
from ensue.corpora.wikipedia.clean.rendering import Renderer
from ensue.corpora.wikipedia.clean.sentences import ends_sentence, spell_holes
from ensue.corpora.wikipedia.clean.table import Table
from ensue.corpora.wikipedia.clean.variants import choose_variants
from ensue.corpora.wikipedia.pages import Page
from ensue.corpora.words import UNSPACED

# Lists, indented notes, preformatted text, rules, and rows of a table that a template opened.
_NOT_PROSE = re.compile(rf"[{IMAGE}{BREAK}{UNKNOWN_TEMPLATES}]*[*#:;|!=]|[ \t]|----")
_SWITCH = regex.compile(r"__[\p{Lu}\p{Lo}_]{2,30}__")
_UNKNOWN = re.compile(f"[{UNKNOWN_TEMPLATES}]")
_WORDS = re.compile(f"[^{HOLES}{UNKNOWN_TEMPLATES} ]")
_ENTITY = re.compile(r"&#?\w{1,32};")
# Not the joiners U+200C and U+200D, which are spelling in Persian and Indic scripts.
_INVISIBLE = re.compile(f"[{NOTHING}\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
# Each branch starts with its character and then looks back, which lets the search skip all others.
_LOOSE_PUNCTUATION = re.compile(
    r" (?:(?=[.,](?: |$)|[)、。，）])|(?<=[(、，（] ))|, ?(?=[,)]|\.(?!\.))"
    r"|\.(?<=[^.]\.\.)(?= |$)|。(?<=。。)"
)
_FOOTNOTE_BETWEEN_SENTENCES = regex.compile(
    rf"{NOTHING}(?<=\w\w[.!?]{NOTHING}){NOTHING}*+(?=\p{{Lu}}|(?![{UNSPACED}])\p{{Lo}})|(?<=[.!?。।])(?:\[\d+\])+"
)
_IMAGE_BETWEEN_SENTENCES = re.compile(rf"(^|[.!?。।။][\"”»)]?)(?: ?{IMAGE})+ ?")
_NOTE_AFTER_SENTENCE = re.compile(
    rf"(?<=[.!?。।။])([\"”»)]?)(?:[{UNKNOWN_TEMPLATES}]+ (?=(\w))| ?[{UNKNOWN_TEMPLATES}]+$)"
)


def extract(
    page: Page, namespaces: dict[int, str], table: Table, unknown: list[str] | None = None
) -> list[str] | None:
    """Return paragraphs with a made-up word in each hole, or None for a disambiguation page.

    The names of the unknown templates that left holes are added to `unknown`, in order.
    """
    renderer = Renderer(page.title, namespaces, table)
    text = renderer.render(choose_variants(strip_elements(page.text), table.script))
    if renderer.is_disambiguation or "__DISAMBIG__" in text:
        return None
    parts = (part for block in _blocks(_SWITCH.sub(NOTHING, text)) for part in _finish(block))
    paragraphs = list(filter(_WORDS.search, parts))
    if lists_namesakes(page, paragraphs):
        return None
    names = {mark: name for name, mark in renderer.unknown.items()}

    def noted(mark: re.Match[str]) -> str:
        if unknown is not None:
            unknown.append(names.get(mark[0], ""))
        return UNKNOWN_TEMPLATE

    return [spell_holes(_UNKNOWN.sub(noted, paragraph)) for paragraph in paragraphs]


def _blocks(text: str) -> Iterator[str]:
    lines: list[str] = []
    for raw in text.split("\n"):
        line = "" if not raw or _NOT_PROSE.match(raw) else _plain(raw)
        # A line of holes is a box, unless the sentence before it is still going on.
        if _WORDS.search(line) or (line and lines and not ends_sentence(lines[-1])):
            lines.append(line)
        elif lines:
            yield " ".join(lines)
            lines = []
    yield " ".join(lines)


def _plain(line: str) -> str:
    line = _FOOTNOTE_BETWEEN_SENTENCES.sub(" ", remove_emphasis(line))
    line = _ENTITY.sub(lambda entity: html.unescape(entity[0]), line)
    return " ".join(_INVISIBLE.sub("", line).split())


def _finish(block: str) -> Iterator[str]:
    # An unknown template after a full stop harms neither neighbour, but might be text between them.
    if _UNKNOWN.search(block := remove_asides(block)):
        block = _NOTE_AFTER_SENTENCE.sub(
            lambda note: note[0] if (note[2] or "").islower() else note[1] + BREAK, block
        )
    for part in block.split(BREAK):
        part = _IMAGE_BETWEEN_SENTENCES.sub(r"\1 ", part.strip()) if IMAGE in part else part
        yield unicodedata.normalize("NFC", _LOOSE_PUNCTUATION.sub("", part.strip()))
