"""A text as its words, so that case, punctuation and spacing do not make two texts differ."""

import sys
import unicodedata

from ensue.corpora.words import words_and_marks

Wording = tuple[str, ...]


def wording(text: str) -> Wording:
    """A text without words, such as a lone question mark, stands for itself."""
    # NFKC would take apart the vowel "am" of Thai and Lao, which the dictionaries spell as one letter.
    folded = unicodedata.normalize("NFKC", text).casefold().replace("ํา", "ำ").replace("ໍາ", "ຳ")
    found = words_and_marks(folded.replace("_", " "))
    # Interning keeps one copy of each word in memory, however large the dataset.
    return tuple(sys.intern(word) for word in found if unicodedata.category(word[0])[0] != "P") or (text,)
