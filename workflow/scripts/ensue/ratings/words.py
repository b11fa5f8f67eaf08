"""An answer as a rater types it."""

import re
import unicodedata
from collections.abc import Iterable

from ensue.errors import EnsueError
from ensue.ratings.tasks import Question

# "t" is left out, since it may mean true or tidak. So are "x" and "-", which some raters use for yes and
# others for no.
YES = "yes y ya iya true benar 1 ✓ ✔ si sí sì sim oui ja vrai verdadero verdadeiro vero wahr"
NO = "no n tidak tdk nggak bukan false salah 0 ✗ ✘ não nao non nein faux falso falsch"
UNANSWERED = {"", "na", "n/a", "#n/a", "nan", "null"}
_NUMBER = re.compile(r"(?:ending ?)?(\d{1,3})(?:[.,]0{1,2})?")


class Vocabulary:
    def __init__(self, yes_words: Iterable[str] = (), no_words: Iterable[str] = ()) -> None:
        yes, no = set(map(_folded, yes_words)), set(map(_folded, no_words))
        if both := yes & no:
            raise EnsueError(f"ratings: '{min(both)}' is in both yes_words and no_words.")
        self._values = {
            word: value
            for words, value in ((YES.split(), 1), (NO.split(), 0), (yes, 1), (no, 0))
            for word in words
        }

    def read(self, text: str, question: Question, most: int | None) -> int | None:
        """Yes is 1 and no is 0. Raise a ValueError that says what is wanted, if `text` is not that."""
        word = _folded(text)
        if number := _NUMBER.fullmatch(word):
            word = str(int(number[1]))
        if question.least is None and word in self._values:
            return self._values[word]
        if word in UNANSWERED:
            return None
        if question.least is None:
            raise ValueError("yes or no")
        if number and question.least <= int(word) <= (most or 0):
            return int(word)
        raise ValueError(f"a whole number from {question.least} to {most}")


def _folded(text: str) -> str:
    folded = unicodedata.normalize("NFKC", text).casefold().replace("\ufe0f", "")
    return folded.strip(" '\"‘’“”").rstrip(".!") or folded.strip()
