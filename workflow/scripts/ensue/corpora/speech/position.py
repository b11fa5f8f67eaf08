"""Where a piece of a transcript stands among its sentences."""

import regex

from ensue.corpora.plain_text import SENTENCE_END

# Stands where a sentence surely ends, as at a change of speaker.
BREAK = "\u2029"

BETWEEN_SENTENCES = rf"(?<=(?:\A|{BREAK}|{SENTENCE_END})\s*)"

_BETWEEN = regex.compile(BETWEEN_SENTENCES)
_LOWER_CASE_NEXT = regex.compile(r"\s*\p{Ll}")


def is_between_sentences(text: str, at: int) -> bool:
    return bool(_BETWEEN.match(text, at))


def goes_on_in_lower_case(text: str, at: int) -> bool:
    return bool(_LOWER_CASE_NEXT.match(text, at))
