"""Taking pronunciations out of brackets, and the brackets with them if nothing else is there."""

import re

from ensue.corpora.wikipedia.clean.marks import ASIDE

_BRACKETS = re.compile(r"( ?)([(（])([^()（）]*)([)）])")
_MARKS = ";,；，、؛،"
_LABEL_WORDS = 4


def remove_asides(paragraph: str) -> str:
    return _BRACKETS.sub(_without_asides, paragraph) if ASIDE in paragraph else paragraph


def _without_asides(brackets: re.Match[str]) -> str:
    if ASIDE not in brackets[3]:
        return brackets[0]
    parts = re.findall(rf"(?:[^{_MARKS}]|,(?=\d))+[{_MARKS}]?", brackets[3])
    inside = "".join(map(_remainder, parts)).strip(f" {_MARKS}")
    return f"{brackets[1]}{brackets[2]}{inside}{brackets[4]}" if inside else ""


def _remainder(part: str) -> str:
    if ASIDE not in part:
        return part
    words = part.replace(ASIDE, " ").strip(f" {_MARKS}").split()
    if len(words) <= _LABEL_WORDS and not any(map(str.isdigit, part)):
        return ""  # A label such as "pronounced", which means nothing alone.
    # An aside in the midst of other words stays, and costs the sentence.
    return " " + part.lstrip(" " + ASIDE)
