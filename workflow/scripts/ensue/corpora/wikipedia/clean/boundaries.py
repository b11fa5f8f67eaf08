"""Mending a splitter's cuts where encyclopedic prose misleads it: initials, eras, brackets, units."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

_MAX_PIECES_IN_BRACKETS = 4
_INITIALS = re.compile(r"(?:[^\W\d_]\.-?)+")
# With its full stop outside, a bracket ends the sentence before it: "Gnop! (Pong backwards)."
_TRAILING_ASIDE = re.compile(r"\([^()]*\)\.")
_POSSIBLE_CUT = re.compile(r"(?<![^\s(])([^\s(]+)\. (?=(\w+)[ ,'’](\w))")


@dataclass(frozen=True)
class Cues:
    """`openers` are words that take a capital only to open a sentence. `abbreviations` never end one."""

    openers: frozenset[str] = frozenset()
    abbreviations: frozenset[str] = frozenset()


def mend(paragraph: str, pieces: list[str], cues: Cues) -> list[str]:
    """Return the paragraph's sentences, given the `pieces` that a splitter made of it."""
    starts, end, joined_until = [], 0, -1
    for at, piece in enumerate(pieces):
        start = paragraph.index(piece, end)
        if not at or (at > joined_until and _is_cut(pieces[at - 1], piece, start > end, cues)):
            starts.append(start)
        if at > joined_until:
            joined_until = at + _pieces_until_closed(pieces[at : at + _MAX_PIECES_IN_BRACKETS])
        end = start + len(piece)
    sentences = (paragraph[start:stop].strip() for start, stop in pairwise([*starts, end]))
    return [part for sentence in sentences for part in _cut_at_openers(sentence, cues)]


def open_brackets(text: str) -> int:
    return sum(map(text.count, "([（")) - sum(map(text.count, ")]）"))


def starts_midway(text: str) -> bool:
    # By title case, since Georgian has only small letters. "iPhone" may open a sentence.
    has_small_start = text[0].title() != text[0] and text.split(maxsplit=1)[0].islower()
    return has_small_start or text[0] in ",;:)]，、；：）،؛၊" or (text[0] == "." and text[:3] != "...")


def _is_cut(before: str, after: str, is_spaced: bool, cues: Cues) -> bool:
    if starts_midway(after) or _TRAILING_ASIDE.fullmatch(after):
        return False
    if not before.endswith("."):
        return True
    last = re.split(r"[ ('’\"«“]", before[-40:])[-1]
    if not is_spaced:  # "a.C." is one word, but "ore.Albania" lacks a space.
        return bool(re.fullmatch(r"[^\W\d]{3,}\.", last)) and after[:3].istitle()
    if last[:-1] in cues.abbreviations:
        return False
    if cues.openers and _INITIALS.fullmatch(last) and last.isupper():
        return re.split(r"\W", after, maxsplit=1)[0] in cues.openers and after[1:2] != "."
    return not (last in ("a.", "d.") and after.startswith("C."))


def _pieces_until_closed(pieces: list[str]) -> int:
    depth = 0
    for ahead, piece in enumerate(pieces):
        if (depth := depth + open_brackets(piece)) <= 0:
            return ahead
    return 0


def _cut_at_openers(sentence: str, cues: Cues) -> Iterator[str]:
    """A splitter passes over the end of "10 km. The road", and over any word spelt like an abbreviation."""
    start = 0
    for found in _POSSIBLE_CUT.finditer(sentence) if ". " in sentence else ():
        last, opener, following = found.groups()
        if opener in cues.openers and not following.isupper() and last not in cues.abbreviations:
            before = sentence[start : found.end()]
            if last[-1] != "." and not open_brackets(before) and not _is_quoting(before):
                yield before.rstrip()
                start = found.end()
    yield sentence[start:]


def _is_quoting(text: str) -> bool:
    return bool(text.count('"') % 2) or text.count("«") + text.count("“") > text.count("»") + text.count("”")
