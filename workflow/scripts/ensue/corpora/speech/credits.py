"""Lines that name who made the captions."""

from collections import Counter

import regex

from ensue.corpora.plain_text import LOST, is_finished
from ensue.corpora.speech.words import CREDITED_WORK, CREDITS

_NAME = r"\p{Lu}[\p{L}'’.-]*"
_LABEL = regex.compile(r"(?i)\W*\L<roles>(?: (?:&|and|et|e|y) \w+)? ?:\s*", roles=CREDITS)
_BYLINE = regex.compile(
    r"""\W*(?i:\L<work>(?:\ \S+){0,2}\ (?:by|por|par|da|von|oleh|a\ cura\ di))\b:?\ (?P<who>.+)""",
    regex.VERBOSE,
    work=CREDITS | CREDITED_WORK,
)
_NAMES_ONLY = regex.compile(rf"{_NAME}(?:,? (?:\p{{Ll}}{{1,3}} |& )?{_NAME}){{1,5}}\W*")
_SITE = regex.compile(r"(?i)\b(?:amara|opensubtitles|addic7ed|subscene)\.(?:org|com)")
_RUN_IN = regex.compile(rf"\W*(?:(?i:\L<roles>) ?: (?:{_NAME} ){{2,4}})+", roles=CREDITS)
_LONGEST_CREDIT = 12


def remove_credits(lines: list[str], drops: Counter[str]) -> list[str]:
    kept: list[str] = []
    for line in lines:
        if _is_credit(line):
            drops["credit"] += 1
        elif not kept and (credit := _RUN_IN.match(line)):
            # Nothing tells where the last name ends and the talk begins, so its first sentence goes.
            drops["credit"] += 1
            kept.append(f"{LOST} {line[credit.end() :]}")
        else:
            kept.append(line)
    return kept


def _is_credit(line: str) -> bool:
    if len(line.split()) > _LONGEST_CREDIT:
        return False
    if label := _LABEL.match(line):
        who = line[label.end() :]
        # "Translation: we were broke" is speech.
        words = who.split()
        named = len(words) == 1 or sum(not word.islower() for word in words) * 2 > len(words)
        return bool(_NAMES_ONLY.fullmatch(who)) or (named and not is_finished(who))
    if byline := _BYLINE.match(line):
        who = byline["who"]
        handle = " " not in who and not is_finished(who)
        return not line[0].islower() and bool(handle or _NAMES_ONLY.fullmatch(who) or _SITE.search(who))
    return bool(_SITE.search(line) and (not is_finished(line) or line.split()[0].lower() in CREDITS))
