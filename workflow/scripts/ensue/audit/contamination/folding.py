"""Text reduced to its letters and digits, so that case, punctuation, spacing and Unicode form do not count.

The result has a byte for each letter of an alphabet, two for a syllable and three for a Chinese character.
So a length in bytes, which the search calls a number of letters, says about as much in every script.
"""

import html
import re
import sys
import unicodedata

import numpy as np
import regex

# In text, this character stands between two documents. Folding turns it into `BOUNDARY`.
SEPARATOR, BOUNDARY = "\0", b"|"

# A tag with attributes stays, as those may hold text.
_BARE_TAG = re.compile(r"</?[a-zA-Z]\w{0,11} ?/?>")
_LINK_ADDRESS = re.compile(r"\]\((?:https?:)?/[^()\s\0]{0,300}\)")
# `html.unescape` fails on a number of thousands of digits, so it is given one short reference at a time.
_REFERENCE = re.compile(r"&#?\w{1,32};?")
_LETTER = regex.compile(r"[[\p{L}\p{N}\p{M}]--\p{Default_Ignorable_Code_Point}]", regex.V1)
_HAN = regex.compile(r"\p{Han}")
_SYLLABLE = regex.compile(r"[\p{Hiragana}\p{Katakana}\p{Ethiopic}\p{Yi}\p{Canadian_Aboriginal}]")
# Unicode calls these letters, but they are apostrophes, and the stroke that stretches an Arabic word.
_NOT_SPELLING = dict.fromkeys("ʹʺʻʼʽʾʿˈ\u0640")
# Turkish pairs i and I in its own way. Arabic and Persian keyboards give different forms of the same letters.
_SAME_LETTER = {"ı": "i", "\u06cc": "\u064a", "\u0649": "\u064a", "\u06a9": "\u0643", "\u0671": "\u0627"}
_REPLACED = str.maketrans(_NOT_SPELLING | _SAME_LETTER)

# For each character, the four bytes that it folds to, padded with zeros. It is filled as characters are met.
_ENTRY_BYTES, _NOT_ENTERED = 4, 1
_TABLE = np.full(sys.maxunicode + 1, _NOT_ENTERED, dtype="<u4")
_TABLE[ord(SEPARATOR)] = ord(BOUNDARY)


def folded(text: str) -> bytes:
    """Each character is folded by itself, so a text can be folded in pieces."""
    text = _LINK_ADDRESS.sub("", _BARE_TAG.sub("", text))
    return _by_table(_REFERENCE.sub(lambda reference: html.unescape(reference[0]), text))


def _by_table(text: str) -> bytes:
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype="<u4")
    entries = _TABLE.take(codes)
    new_codes = np.unique(codes[entries == _NOT_ENTERED]).tolist()
    if not new_codes:
        # Most text has one byte for each character, and is quicker without the padding.
        packed = entries.astype(np.uint8) if entries.max(initial=0) < 256 else entries
        return packed.tobytes().translate(None, b"\0")
    for code in new_codes:
        letters = _letters(chr(code))
        entry = b"".join(map(_bytes_of, letters))
        if len(entry) <= _ENTRY_BYTES:
            _TABLE[code] = int.from_bytes(entry, "little")
        else:
            # A few ligatures stand for whole words.
            text = text.replace(chr(code), letters)
    return _by_table(text)


def _letters(character: str) -> str:
    """Accents, Arabic and Hebrew vowel points and the like combine with a letter, and are left out."""
    decomposed = unicodedata.normalize("NFKD", character.translate(_REPLACED))
    lowered = unicodedata.normalize("NFKD", decomposed.casefold()).translate(_REPLACED)
    letters = (each for each in _LETTER.findall(lowered) if not unicodedata.combining(each))
    return "".join(str(unicodedata.decimal(each, each)) for each in letters)


def _bytes_of(letter: str) -> bytes:
    """Letters of different alphabets may share a byte, but a run of them is as good as never alike."""
    if letter.isascii() or _HAN.match(letter):
        return letter.encode()
    block, place = divmod(ord(letter), 128)
    if _SYLLABLE.match(letter):
        return bytes([128 + block % 128, 128 + place])
    return bytes([128 + place])
