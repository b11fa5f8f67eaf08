"""What tracks in other scripts bring: a translation under each line, and punctuation at the wrong end."""

from collections import Counter
from functools import cache
from itertools import pairwise

import regex

from ensue.corpora.drops import remove
from ensue.corpora.plain_text import count_sentence_ends

Cues = list[list[str]]

# The writing systems that Unicode knows as several scripts, or under another name.
_SCRIPTS = {"Hans": ["Hani"], "Hant": ["Hani"], "Jpan": ["Hani", "Hira", "Kana"], "Kore": ["Hang", "Hani"]}
_LETTER = regex.compile(r"[\p{L}--\p{Common}]", regex.V1)
_NOT_LATIN = regex.compile(r"[\p{L}--\p{Common}--\p{Latin}]", regex.V1)
_RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")
_STOPS = ".?!,:;…،؛؟۔"
_ENDS = regex.compile(rf"""([{_STOPS}][{_STOPS}"'\s]*|"[{_STOPS}]+\s*)?(.*?)(\s*-|\.\.\.|…)?""")


def in_own_script(cues: Cues, script: str, drops: Counter[str]) -> Cues:
    """In a track whose lines alternate between two scripts, keep those of the corpus's language."""
    foreign = [_is_foreign(line, script) for cue in cues for line in cue if _LETTER.search(line)]
    changes = sum(first != second for first, second in pairwise(foreign))
    if sum(foreign) < max(2, len(foreign) / 4) or changes < max(2, len(foreign) / 3):
        return cues
    for line in (line for cue in cues for line in cue if _is_foreign(line, script)):
        remove(drops, "line in a second language", line, count_sentence_ends(line))
    return [[line for line in cue if not _is_foreign(line, script)] for cue in cues]


def in_reading_order(cues: Cues) -> Cues:
    """For players that know no right-to-left text, a line's last mark was typed first, and its dash last."""
    lines = [line for cue in cues for line in cue if _RIGHT_TO_LEFT.search(line)]
    opened = sum(line[0] in _STOPS and not line.startswith(("..", "…")) for line in lines)
    if opened <= sum(line[-1] in _STOPS and not line.endswith(("..", "…")) for line in lines):
        return cues
    return [[_turned(line) if _RIGHT_TO_LEFT.search(line) else line for line in cue] for cue in cues]


def _turned(line: str) -> str:
    last, words, first = _ENDS.fullmatch(line).groups("")
    return f"{first[::-1]}{words}{last.replace(' ', '')[::-1]}"


def _is_foreign(line: str, script: str) -> bool:
    """Latin names stand in lines of every script, so Latin counts only where it is nearly alone."""
    letters, others = _LETTER.findall(line), _NOT_LATIN.findall(line)
    if script == "Latn":
        return len(others) > len(letters) / 5
    return bool(letters) and (not others or len(_letter_of(script).findall(line)) < 0.9 * len(others))


@cache
def _letter_of(script: str) -> regex.Pattern[str]:
    try:
        return regex.compile("|".join(rf"\p{{Script={each}}}" for each in _SCRIPTS.get(script, [script])))
    except regex.error:  # A style of writing, such as Nastaliq, has a code but no letters of its own.
        return _NOT_LATIN
