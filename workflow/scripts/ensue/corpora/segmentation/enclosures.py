"""Quotations and brackets that are short enough to stay within one sentence."""

from bisect import bisect_left
from collections.abc import Iterator

import regex

from ensue.corpora.plain_text import count_sentence_ends
from ensue.corpora.words import UNSPACED

# This length is counted in usual sentences. A mark that is closed later than this is probably a stray one.
_LONGEST = 3
_IN_WORD = rf"[\w--[{UNSPACED}]]"
_APOSTROPHE = r"(?<=\w)['’](?=\w)"
_QUOTATION = regex.compile(
    rf"""(?<!{_IN_WORD})"(?=\S)[^"]{{1,300}}(?<=\S)"(?:(?!{_IN_WORD})|(?=\p{{Hangul}}))
    | “[^“”]{{1,300}}” | «[^«»]{{1,300}}» | „[^„“”]{{1,300}}[“”] | 「[^「」]{{1,300}}」 | 『[^『』]{{1,300}}』
    | (?<!{_IN_WORD})'(?=[^\s\d])(?:[^'‘’]|{_APOSTROPHE}){{1,150}}(?<=\S)['’](?!\w)
    | (?<!{_IN_WORD})[‘‚](?=[^\s\d])(?:[^'‘’]|{_APOSTROPHE}){{1,300}}(?<=\S)['’‘](?!{_IN_WORD})
    | »[^\s«»][^«»]{{0,300}}(?<=\S)«
    | “[^“”"]{{1,300}}(?<=\S)"
    | (?<!{_IN_WORD})”(?=\w)[^“”]{{1,300}}(?<=\S)”      # as in Swedish, and as mistyped in Chinese
    """,
    regex.VERBOSE | regex.V1,
)
_OPENING = dict(zip(")]）】］》〉〕", "([（【［《〈〔", strict=True))
_BRACKET = regex.compile(f"[{regex.escape(''.join([*_OPENING, *_OPENING.values()]))}]")


class Enclosures:
    """The places of a paragraph's paired marks."""

    def __init__(self, paragraph: str, sentence_length: int) -> None:
        quotations = ((found.start(), found.end() - 1) for found in _QUOTATION.finditer(paragraph))
        pairs = [*quotations, *_brackets(paragraph, _LONGEST * sentence_length)]
        self.opening = {start for start, _ in pairs}
        self.opened_at = {end: start for start, end in pairs}
        self.short: list[tuple[int, int]] = []
        for start, end in sorted(pairs):
            if end - start - 1 <= _LONGEST * sentence_length and end > (self.short or [(0, 0)])[-1][1]:
                self.short.append((start, end))

    def holds(self, cut: int) -> bool:
        """Tell whether a cut before this position would part two paired marks."""
        at = bisect_left(self.short, (cut,))
        return at > 0 and self.short[at - 1][1] >= cut


def _brackets(paragraph: str, longest: int) -> Iterator[tuple[int, int]]:
    opened: dict[str, list[int]] = {mark: [] for mark in _OPENING.values()}
    for found in _BRACKET.finditer(paragraph):
        if found[0] in opened:
            opened[found[0]].append(found.start())
        elif starts := opened[_OPENING[found[0]]]:
            start, end = starts.pop(), found.start()
            if end - start <= longest + 1 and count_sentence_ends(paragraph[start:end]) <= _LONGEST:
                yield start, end
