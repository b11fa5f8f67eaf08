"""Short digests of a text's clauses, which are the same whatever its format, case or spacing."""

import html
import re
import zlib
from collections.abc import Iterator

# Commas split a sentence wherever it stands, so a table's cells need not be parsed.
_BREAKS = re.compile(r'[.!?,;:|"“”<>\[\]{}()&\\]+')
_LINE_BREAKS = re.compile(r"[\t\r\n]+")
_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})|\\([nrt'])")
_NOT_COUNTED = re.compile("[^a-z0-9]+")
# A shorter clause could have been written by anyone, so it is no evidence.
FEWEST_WORDS, FEWEST_LETTERS = 3, 12


def clauses(text: str) -> Iterator[tuple[int, int]]:
    """Yield the digest of each clause, and its number of letters.

    A line break or a tab may end a sentence or stand within one, so both readings are given.
    """
    for clause in _BREAKS.split(_ESCAPE.sub(_unescaped, html.unescape(text)).lower()):
        for part in dict.fromkeys([clause, *_LINE_BREAKS.split(clause)]):
            if len(part.split()) >= FEWEST_WORDS:
                letters = _NOT_COUNTED.sub("", part)
                if len(letters) >= FEWEST_LETTERS:
                    yield zlib.crc32(letters.encode()), len(letters)


def sentence_digest(sentence: str) -> int:
    """Return the digest of a sentence's longest clause, or 0 if all are short."""
    return max(clauses(sentence), key=lambda clause: clause[1], default=(0, 0))[0]


def _unescaped(escape: re.Match[str]) -> str:
    if escape[1]:
        return chr(int(escape[1], 16))
    return "'" if escape[2] == "'" else "\n"
