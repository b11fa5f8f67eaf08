"""What a word is, in any script. Models, metrics, the audit and the search for duplicates all use this."""

import unicodedata
from functools import lru_cache

import regex

# These scripts put no spaces between words, so ICU's dictionaries find them.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_UNSPACED_LETTER = rf"[[{UNSPACED}ーｰ々〆]&&[\p{{L}}\p{{N}}]]"
_LETTER = rf"[[\p{{L}}\p{{N}}]--{_UNSPACED_LETTER}]"
# Vowel signs are marks, and joiners are spelling in Persian and Indic scripts.
_SPACED = rf"{_LETTER}(?:[{_LETTER}\p{{M}}]|[\u200c\u200d](?=[\p{{L}}\p{{M}}]))*"
_RUN = regex.compile(rf"{_UNSPACED_LETTER}[{_UNSPACED_LETTER}\p{{M}}]*", regex.V1)

_WORD = regex.compile(f"{_SPACED}|{_RUN.pattern}", regex.V1)
_COMPOUND = regex.compile(f"{_SPACED}(?:[-'’]{_SPACED})*|{_RUN.pattern}", regex.V1)
_WORD_OR_MARK = regex.compile(rf"(?:{_SPACED}|_)+|{_RUN.pattern}|[^\s\u200b]", regex.V1)
_OTHER_THAN_LATIN = regex.compile(r"[\p{L}--\p{Latin}--\p{Common}]", regex.V1)


def words(text: str) -> list[str]:
    """Lower-cased runs of letters and digits."""
    return _found(_WORD, text.lower())


def whole_words(text: str) -> list[str]:
    """As `words`, but in their own case, and `teman-teman` and `didn't` are one each."""
    return _found(_COMPOUND, text)


def words_and_marks(text: str) -> list[str]:
    """As `words`, with each punctuation mark and symbol between them."""
    return _found(_WORD_OR_MARK, text.lower())


def spaced_words(text: str) -> list[str]:
    """As `words`, but Latin script is cut at spaces alone, as the story paper did for its mean vectors."""
    tokens = text.lower().split()
    return [
        word for token in tokens for word in (words(token) if _OTHER_THAN_LATIN.search(token) else [token])
    ]


def _found(pattern: regex.Pattern[str], text: str) -> list[str]:
    found: list[str] = pattern.findall(unicodedata.normalize("NFC", text))
    if text.isascii() or not _RUN.search(text):
        return found
    return [word for each in found for word in (_by_dictionary(each) if _RUN.match(each) else [each])]


@lru_cache(maxsize=1 << 16)
def _by_dictionary(run: str) -> tuple[str, ...]:
    from icu4py.breakers import WordBreaker  # Planning does without it.

    # The script chooses the dictionary. Naming a locale only keeps the machine's own out of it.
    return tuple(WordBreaker(run, "en"))
