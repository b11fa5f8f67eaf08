"""Lines that name who made the captions."""

from collections import Counter
from functools import cache
from typing import NamedTuple

import regex

from ensue.corpora.drops import remove
from ensue.corpora.languages.data import LanguageData, Vocabulary
from ensue.corpora.plain_text import LOST, is_finished
from ensue.corpora.speech.words import ANY_LANGUAGE
from ensue.corpora.words import UNSPACED

_NAME = r"\p{Lu}[\p{L}'’.-]*"
_NAMES_ONLY = regex.compile(rf"{_NAME}(?:,? (?:\p{{Ll}}{{1,3}} |& )?{_NAME}){{1,5}}\W*")
_CASELESS_NAME = regex.compile(rf"(?![{UNSPACED}])[\p{{Lo}}\p{{M}}]+ [\p{{Lo}}\p{{M}}]+")
_ANY_LABEL = regex.compile(r"(?P<label>\w+(?: \w+){0,2}) ?[:：] ?(?P<who>.*\w)")
_SITE = regex.compile(r"(?i)\b(?:amara|opensubtitles|addic7ed|subscene)\.(?:org|com)")
_LONGEST_CREDIT = 12
_LONGEST_NAMELESS = 5
# Credits stand among a track's first or last lines.
_EDGE = 4


class _Patterns(NamedTuple):
    label: regex.Pattern[str]
    byline: regex.Pattern[str]
    subtitles: regex.Pattern[str]
    run_in: regex.Pattern[str]


def remove_credits(lines: list[str], drops: Counter[str], data: LanguageData = ANY_LANGUAGE) -> list[str]:
    """Empty lines stay as they are."""
    patterns = _patterns(data.vocabulary)
    places = [at for at, line in enumerate(lines) if line]
    kept: list[str] = []
    speech, number = "", 0
    for line in lines:
        if not line:
            kept.append(line)
            continue
        number += 1
        following = lines[places[number]] if number < len(places) else ""
        is_at_edge = not speech or (number > len(places) - _EDGE and (is_finished(speech) or not following))
        is_apart = is_at_edge and not following[:1].islower()
        if _is_credit(line, patterns) or (is_apart and _is_vague_credit(line, patterns, data.vocabulary)):
            remove(drops, "credit", line)
            continue
        if not speech and (credit := patterns.run_in.match(line)):
            # Nothing tells where the last name ends and the talk begins, so its first sentence goes.
            remove(drops, "credit", credit[0])
            line = f"{LOST} {line[credit.end() :]}"
        kept.append(speech := line)
    return kept


def _is_credit(line: str, patterns: _Patterns) -> bool:
    if len(line.split()) > _LONGEST_CREDIT:
        return False
    if label := patterns.label.match(line):
        who = line[label.end() :]
        # "Translation: we were broke" is speech.
        words = who.split()
        named = len(words) == 1 or sum(not word.islower() for word in words) * 2 > len(words)
        return bool(_NAMES_ONLY.fullmatch(who)) or (named and not is_finished(who))
    if byline := patterns.byline.match(line):
        who = byline["who"]
        handle = " " not in who and not is_finished(who)
        return not line[0].islower() and bool(handle or _NAMES_ONLY.fullmatch(who) or _SITE.search(who))
    return bool(_SITE.search(line) and (not is_finished(line) or patterns.subtitles.match(line)))


def _is_vague_credit(line: str, patterns: _Patterns, vocabulary: Vocabulary) -> bool:
    """These lack a name or a known word, so they count only where they stand apart, at a track's edge."""
    if line[0].islower() or len(line.split()) > _LONGEST_CREDIT:
        return False
    if byline := patterns.byline.match(line):
        is_short = len(byline["who"].split()) <= _LONGEST_NAMELESS and not line.endswith(("?", "!"))
        return not is_finished(line) or (is_short and byline["work"].lower() not in vocabulary.credits)
    if (label := _ANY_LABEL.fullmatch(line)) and not label["label"].isupper():
        is_speaker = label["label"].lower() in vocabulary.roles | vocabulary.not_speakers
        if not is_speaker and (_NAMES_ONLY.fullmatch(label["who"]) or _CASELESS_NAME.fullmatch(label["who"])):
            return True
    return bool(patterns.label.match(line) or patterns.subtitles.match(line)) and not is_finished(line)


@cache
def _patterns(vocabulary: Vocabulary) -> _Patterns:
    roles = vocabulary.credits | vocabulary.subtitles
    gap = rf"(?:\ |(?<=[{UNSPACED}]))"
    return _Patterns(
        regex.compile(r"(?i)\W*\L<roles>(?:(?: (?:\w{1,3}|&) | ?[/&、] ?)\w+)? ?[:：]\s*", roles=roles),
        regex.compile(
            rf"\W*(?i:(?P<work>\L<work>)(?:\ \S+){{0,2}}{gap}\L<by>)[:：]?{gap}(?P<who>.+)",
            work=roles | vocabulary.credited_work,
            by=vocabulary.by,
        ),
        regex.compile(rf"(?i)\W*\L<words>(?:\b|(?<=[{UNSPACED}]))", words=vocabulary.subtitles),
        regex.compile(rf"\W*(?:(?i:\L<roles>) ?: (?:{_NAME} ){{2,4}})+", roles=roles),
    )
