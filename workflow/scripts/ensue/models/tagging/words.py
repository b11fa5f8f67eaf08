"""Bringing the stories' words and the training data's words into line."""

import re
from collections.abc import Sequence

import regex

from ensue.records.tagged import Tagged, Words

# Indonesian doubles words with a hyphen (anak-anak), and writes numbers as 10.000 or 2,5.
_WORD = regex.compile(r"\w+(?:(?:[-'’]|(?<=\d)[.,](?=\d))\w+)*|\S")
_CLITIC = re.compile(r"-[a-z]+")


def words_to_tag(sentence: str) -> Words:
    """Training sentences end in a mark, and most of the released stories' sentences do not."""
    words = tuple(_WORD.findall(sentence))
    return words if words and not words[-1][-1].isalnum() else (*words, ".")


def with_some_clitics_joined(sentences: Sequence[Tagged]) -> list[Tagged]:
    """IndoLEM writes `membeli -nya` and stories `membelinya`. Every other sentence gets the stories' form."""
    return [join_clitics(sentence) if index % 2 else sentence for index, sentence in enumerate(sentences)]


def join_clitics(sentence: Tagged) -> Tagged:
    words: list[str] = []
    tags = []
    for word, tag in zip(sentence.words, sentence.tags, strict=True):
        if words and words[-1].isalpha() and _CLITIC.fullmatch(word):
            words[-1] += word[1:]
        else:
            words.append(word)
            tags.append(tag)
    return Tagged(tuple(words), tuple(tags))
