"""The two ways in which word-vector models cut a sentence."""

import re


def spaced_words(text: str) -> list[str]:
    return text.lower().split()


def words_and_marks(text: str) -> list[str]:
    return re.findall(r"\w+|[^\w\s]", text.lower())
