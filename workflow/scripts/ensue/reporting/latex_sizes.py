"""How much room a text takes in LaTeX, in points. The estimates are for Computer Modern in an 11 pt paper.

That font is wider than Times, so what fits here also fits the usual conference styles.
"""

import re
import unicodedata
from itertools import pairwise

from ensue.records.escaping import latex_text

# A column and the whole text of a two-column ACL page. The height leaves a margin on the `article` class.
COLUMN_WIDTH, PAGE_WIDTH, PAGE_HEIGHT = 218, 452, 500
# The sizes \normalsize, \small, \footnotesize and \scriptsize. Smaller sizes have relatively wider letters.
NORMAL, SMALL, FOOTNOTE, SCRIPT = 11.0, 10.0, 9.3, 8.5
# A longer word, such as a path or an id, may be broken.
LONGEST_WORD = 24
# Widths in ems.
_WIDTHS = {
    **dict.fromkeys("ilj.,:;'![]|", 0.29),
    **dict.fromkeys(" f-I", 0.35),
    **dict.fromkeys("rst()", 0.4),
    **dict.fromkeys("cez†", 0.45),
    **dict.fromkeys("0123456789ago/*$", 0.5),
    **dict.fromkeys("w+−±=<>&@", 0.78),
    **dict.fromkeys("m%#", 0.84),
    **dict.fromkeys("MW—…", 1.1),
}


def width_of(text: str, size: float) -> float:
    return size * sum(map(_ems, text))


def _ems(character: str) -> float:
    if character in _WIDTHS:
        return _WIDTHS[character]
    if unicodedata.east_asian_width(character) in "WF":
        return 1.0
    return 0.78 if character.isupper() else 0.56


def least_width(text: str, size: float) -> float:
    """That of the longest piece within which no line may end."""
    return max((width_of(piece, size) for word in _words(text) for piece in _pieces(word)), default=0)


def line_count(text: str, size: float, width: float) -> int:
    lines, used = 1, 0.0
    for piece in (piece for word in _words(text) for piece in _pieces(word)):
        # Half a point allows for rounding in a column that is exactly as wide as its text.
        if used and used + width_of(piece.rstrip(), size) > width + 0.5:
            lines, used = lines + 1, 0
        used += width_of(piece, size)
    return lines


def breakable(text: str) -> str:
    """Escape a text that will be wrapped, and let a line end within its very long words."""
    return re.sub(r"\S+", lambda found: _breakable_word(found[0]), text)


def _breakable_word(word: str) -> str:
    if all(len(_pieces(part)) == 1 for part in _words(word)):
        return latex_text(word)
    return r"\allowbreak{}".join(latex_text(piece) for part in _words(word) for piece in _pieces(part))


def _words(text: str) -> list[str]:
    """LaTeX may end a line after a space, or after a hyphen between two letters or digits."""
    ends = [0, *(found.end() for found in re.finditer(r" |(?<=\w)-(?=\w)", text)), len(text)]
    return [text[start:end] for start, end in pairwise(ends) if start < end]


def _pieces(word: str) -> list[str]:
    if len(word) <= LONGEST_WORD + 1:
        return [word]
    return re.findall(rf"[^/_]{{0,{LONGEST_WORD // 2}}}[/_]|.{{1,{LONGEST_WORD // 2}}}", word)
