"""Which punctuation ends a sentence: sentencex's view, corrected by Unicode and the language's data."""

from bisect import bisect_left
from collections.abc import Iterable
from functools import cache

import regex

from ensue.corpora.languages.data import LanguageData
from ensue.corpora.plain_text import TERMINAL
from ensue.corpora.segmentation.enclosures import Enclosures
from ensue.corpora.words import UNSPACED

_TERMINALS = regex.compile(rf"(?:{TERMINAL})+")
_MARK = regex.compile(r"""[ \xa0\u202f]?([\p{Pe}\p{Pi}\p{Pf}"'])""")
_SPACE = regex.compile(r"\s*")
_OPENING_MARKS = r"""[\p{Ps}\p{Pi}"'»¿¡\s]*"""
_NEXT_WORD = regex.compile(rf"{_OPENING_MARKS}(\w+)")
_LAST_WORD = regex.compile(r"(?r)[\p{L}\p{M}]*")
_NO_START = regex.compile(r"[,;:，、；：،؛]")
_LOWER_CASE = regex.compile(r"(?:[-–—…]+|\.\.\.|(?<!\.\s*)\()?\s*(?!\p{Georgian})\p{Ll}[\p{Ll}\p{M}]*\b")
_DASH = regex.compile(r"[-–—]")
_OWN_STOP = regex.compile(r"[।॥။።։۔]")
_UNSPACED = regex.compile(f"[{UNSPACED}]")
_DECIMAL = regex.compile(rf"(?<=[^\W{UNSPACED}])．[^\W{UNSPACED}]")
# A lone letter in a script without capitals, or the first of two as in "a. C."
_INITIAL = regex.compile(
    r"""(?<=(?:\A|[^\d\s]\s|[("«])[\p{Arabic}\p{Hebrew}])\.|(?<=(?<![\w.'’])\p{Ll})\.\s\p{L}\."""
)
_NUMBER = regex.compile(r"\s+(?:\d|[IVXL]{2,}\b)")
_LONG_WORD = regex.compile(r"(?r)\p{L}{6}\.\s+")
_ORDINAL = regex.compile(
    r"(?r)(?:(?P<name>\p{Lu}\p{Ll}+ )|(?P<first>\A\W*))?(?<![\w.,:])(?:\d{1,3}|(?P<roman>[IVXL]+))"
)
# As in the name "Straße des 17. Juni" within an Arabic sentence.
_FOREIGN_ORDINAL = regex.compile(r"(?<=\p{Latin} \d\d?)\. \p{Latin}")
# Either half of "we waited... ...and left".
_RESUMED = regex.compile(rf"[.…]+\s+(?:\.\.|…)|(?<=(?:\.\.|…)\s+)[.…]+\w|[.…]+(?![{UNSPACED}])\p{{Lo}}")
_CLAUSE = regex.compile(r"[-–—\s]*([\w\s'’-]{1,40})(?:[.!。।]|\Z|[,;，،](?!\s*[\"“«「]\p{Lu}))")
# A few letters before a dot are no whole word, unless a space follows.
_ABBREVIATED_LETTERS = 2
_FEWEST_TO_JUDGE_CASE = 5
_LOOK_BACK = 40


def sentence_starts(paragraph: str, proposed: list[int], marks: Enclosures, data: LanguageData) -> list[int]:
    """`proposed` holds the cuts of a splitter, in order."""
    cuts, in_lower_case = [0], []
    uses_own_stop = bool(_OWN_STOP.search(paragraph))
    held = abbreviated(paragraph, data.abbreviations)
    for end in _TERMINALS.finditer(paragraph):
        closed = _after_closing_marks(paragraph, end.end(), marks)
        cut = _SPACE.match(paragraph, closed).end()
        if cut == len(paragraph) or cut - 1 in held or marks.holds(cut) or _NO_START.match(paragraph, cut):
            continue
        following = _NEXT_WORD.match(paragraph, cut)
        at = bisect_left(proposed, end.end())
        is_proposed = at < len(proposed) and proposed[at] <= (following.start(1) if following else cut)
        opens = bool(following and following[1] in data.openers)
        if end[0] == "." and closed == end.end():
            is_end = _dot_ends(paragraph, end.start(), cuts[-1], is_proposed, opens, uses_own_stop, data)
        else:
            is_end = _mark_ends(paragraph, end, closed, cut, is_proposed or (opens and cut > closed))
            is_quoted = closed > end.end() or _DASH.match(paragraph, cut)
            if is_end and end[0][-1] in "?!？！" and continues(paragraph, cut, data):
                continue
            if is_end and is_quoted and _goes_on(paragraph, end[0], cuts[-1], cut, opens, data):
                continue
        is_doubtful = closed > end.end() or (end[0].isascii() and not _LONG_WORD.match(paragraph, 0, cut))
        if is_end and is_doubtful and _LOWER_CASE.match(paragraph, cut):
            in_lower_case.append(cut)
        elif is_end:
            cuts.append(cut)
    lacks_capitals = _LOWER_CASE.match(paragraph) or len(in_lower_case) > max(
        len(cuts), _FEWEST_TO_JUDGE_CASE
    )
    return sorted(cuts + in_lower_case) if lacks_capitals else cuts


def has_no_inner_end(paragraph: str) -> bool:
    end = _TERMINALS.search(paragraph)
    return end is None or end.end() == len(paragraph)


def abbreviated(paragraph: str, abbreviations: Iterable[str]) -> set[int]:
    """Return the positions within these abbreviations, their full stops and the spaces after them."""
    found = _abbreviation_pattern(frozenset(abbreviations)).finditer(paragraph) if abbreviations else ()
    return {at for each in found for at in range(*each.span())}


def continues(paragraph: str, at: int, data: LanguageData) -> bool:
    """Tell whether a word that cannot open a sentence stands here."""
    return bool(_continuation_pattern(data).match(paragraph, at))


def _after_closing_marks(paragraph: str, at: int, marks: Enclosures) -> int:
    while (mark := _MARK.match(paragraph, at)) and mark.start(1) not in marks.opening:
        before_word = paragraph[mark.end() : mark.end() + 1].isalnum()
        if mark.start(1) > at:  # French leaves a space before its closing mark.
            is_loose = mark[1] in '"“' and not paragraph[mark.end() : mark.end() + 1].strip()
            closes = mark.start(1) in marks.opened_at or is_loose or (mark[1] in "»”" and not before_word)
        else:
            closes = mark.start(1) in marks.opened_at or mark[1] not in "“‘«\"'" or not before_word
        if not closes:
            break
        at = mark.end()
    return at


def _dot_ends(
    paragraph: str,
    dot: int,
    start: int,
    is_proposed: bool,
    opens: bool,
    uses_own_stop: bool,
    data: LanguageData,
) -> bool:
    before, after = paragraph[max(start, dot - _LOOK_BACK) : dot], paragraph[dot + 1 : dot + 3]
    word: str = _LAST_WORD.match(before)[0]
    if not after[0].isspace():
        is_between_words = len(word) > _ABBREVIATED_LETTERS and not (after[0].isdigit() or after[0] == "-")
        return bool(_UNSPACED.match(word[-1:]) and _UNSPACED.match(after)) or (
            is_proposed and is_between_words
        )
    if _NUMBER.match(paragraph, dot + 1) and _ending_pattern(data.number_abbreviations).match(before):
        return False
    if _ending_pattern(data.ambiguous_abbreviations).match(before):
        return opens
    if data.script != "Latn" and _FOREIGN_ORDINAL.match(paragraph, dot):
        return False
    if data.ordinal_dot and (number := _ORDINAL.match(before)):
        if number["first"] is not None and dot - start < _LOOK_BACK:
            return False
        if data.openers or (number["roman"] and not number["name"]):
            return opens
    # Where the script has a full stop of its own, a dot after a short word abbreviates it.
    if uses_own_stop and 0 < len(regex.findall(r"\X", word)) <= _ABBREVIATED_LETTERS:
        return is_proposed and word in data.everyday_words
    return is_proposed and not _INITIAL.match(paragraph, dot)


def _mark_ends(paragraph: str, end: regex.Match[str], closed: int, cut: int, is_likely: bool) -> bool:
    if paragraph[closed - 1] in "》〉" or _DECIMAL.match(paragraph, end.start()):
        return False
    if set(end[0]) <= set(".…"):
        if _RESUMED.match(paragraph, end.start()):
            return False
        return is_likely and (cut > closed or closed == end.end() or bool(_UNSPACED.match(paragraph, cut)))
    if set(end[0]) <= set(".…?!") and not _UNSPACED.match(paragraph, max(end.start() - 1, 0)):
        # A word that is joined to a quotation, as in Korean, belongs to its sentence.
        return is_likely and (cut > closed or closed == end.end())
    return True


def _goes_on(paragraph: str, terminal: str, start: int, cut: int, opens: bool, data: LanguageData) -> bool:
    """Tell whether the words after a quotation finish its sentence."""
    if continues(paragraph, cut, data):
        return True
    clause = _CLAUSE.match(paragraph, cut)
    if opens or not clause or paragraph[start].isalnum() or (terminal == "." and clause[1][0].isupper()):
        return False
    return bool(_speech_tag_pattern(data.speech_verbs).fullmatch(clause[1]))


def _forms(abbreviations: Iterable[str]) -> str:
    # Case is kept apart, so that "No." does not swallow "I said no."; a sentence may still open with one.
    stems = {abbreviation.strip().removesuffix(".") for abbreviation in abbreviations} - {""}
    forms = sorted(
        stems | {stem[0].upper() + stem[1:] for stem in stems}, key=lambda form: (-len(form), form)
    )
    return "|".join(r"\.\s?".join(map(regex.escape, form.split(". "))) for form in forms) or "(?!)"


@cache
def _abbreviation_pattern(abbreviations: frozenset[str]) -> regex.Pattern[str]:
    return regex.compile(rf"(?<![^\W{UNSPACED}])(?=[\w.-]{{1,20}}[. ])(?:{_forms(abbreviations)})\.\s*")


@cache
def _ending_pattern(abbreviations: frozenset[str]) -> regex.Pattern[str]:
    return regex.compile(rf"(?r)(?<!\w)(?:{_forms(abbreviations)})")


@cache
def _continuation_pattern(data: LanguageData) -> regex.Pattern[str]:
    """Without spaces, a word may only be the start of a longer one. `openers` lists those."""
    if not data.continuations:
        return regex.compile("(?!)")
    return regex.compile(
        rf"(?!\L<openers>)\L<words>(?:(?<=[{UNSPACED}])|\b)",
        words=data.continuations,
        openers=data.openers or "\0",
    )


@cache
def _speech_tag_pattern(verbs: frozenset[str]) -> regex.Pattern[str]:
    """With capitals, a tag is a name and a verb. Without them, a few words must do."""
    cased = r"(?:\p{Lu}\S* ){1,3}\L<verbs>(?: \S+)?"
    caseless = rf"(?=\p{{Lo}})(?:\S+ ){{0,4}}(?:[{UNSPACED}]{{1,15}})?\L<verbs>(?: \S+){{0,3}}"
    return regex.compile(rf"(?:{cased}|{caseless})\s*", verbs=verbs or "\0")
