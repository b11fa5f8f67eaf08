"""A text as its words, so that case, punctuation and spacing do not make two texts differ."""

import re
import sys
import unicodedata

from ensue.corpora.words import words_and_marks

Wording = tuple[str, ...]

# The words and the symbols of ASCII. Its other marks are punctuation.
_ASCII_WORD = re.compile(r"[a-z0-9]+|[$+<=>^`|~]")


def wording(text: str) -> Wording:
    """A text without words, such as a lone question mark, stands for itself."""
    if text.isascii() and text.isprintable():
        # This gives the same words several times faster, and most of grouping's time is spent here.
        return tuple(map(sys.intern, _ASCII_WORD.findall(text.lower()))) or (text,)
    # NFKC would take apart the vowel "am" of Thai and Lao, which the dictionaries spell as one letter.
    folded = unicodedata.normalize("NFKC", text).casefold().replace("ํา", "ำ").replace("ໍາ", "ຳ")
    found = words_and_marks(folded.replace("_", " "))
    # Interning keeps one copy of each word in memory, however large the dataset.
    return tuple(sys.intern(word) for word in found if unicodedata.category(word[0])[0] != "P") or (text,)
