"""The words that metrics count, in any script."""

import unicodedata

import regex

# These scripts have no spaces, so each character counts as a word.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTERS = rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{UNSPACED}]]+"
_CHARACTER = rf"[[{UNSPACED}]&&[\p{{L}}\p{{N}}]]\p{{M}}*"
_WORD = regex.compile(f"{_CHARACTER}|{_LETTERS}", regex.V1)
_COMPOUND = regex.compile(f"{_CHARACTER}|{_LETTERS}(?:[-'’]{_LETTERS})*", regex.V1)


def words(text: str) -> list[str]:
    """Lower-cased runs of letters and digits."""
    return list(_WORD.findall(unicodedata.normalize("NFC", text).lower()))


def whole_words(text: str) -> list[str]:
    """As `words`, but in their own case, and `teman-teman` and `didn't` are one each."""
    return list(_COMPOUND.findall(unicodedata.normalize("NFC", text)))


def is_empty(text: str) -> bool:
    """A lone full stop is no ending, though BERTScore would give it 74."""
    return not words(text)
