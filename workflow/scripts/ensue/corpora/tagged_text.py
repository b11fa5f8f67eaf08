"""Tagged text as IndoLEM has it: a word and its tag on each line, and an empty line after a sentence."""

import re
from itertools import groupby
from pathlib import Path

from ensue.corpora.decoding import decode
from ensue.errors import EnsueError
from ensue.records.tagged import Tagged

_HEADER = re.compile(r"(words?|tokens?|form|kata)\s+(tags?|labels?|[ux]?pos|ner)", re.IGNORECASE)
_TAG = re.compile(r"\S+")
_ENTITY_TAG = re.compile(r"O|[BI]-\S+")


def read_tagged_text(path: Path, entities: bool = False, language: str = "") -> list[Tagged]:
    """With `entities`, each tag must be O, B-TYPE or I-TYPE."""
    text = decode(path.read_bytes(), str(path), language).removeprefix("\ufeff")
    lines = list(enumerate(map(str.strip, re.split(r"\r*\n|\r", text)), 1))
    if _HEADER.fullmatch(lines[0][1]):
        del lines[0]
    separator = "\t" if "\t" in text else None
    sentences = []
    for filled, group in groupby(lines, key=lambda line: bool(line[1])):
        if filled:
            pairs = [
                _word_and_tag(line, separator, f"{path}, line {number}", entities) for number, line in group
            ]
            sentences.append(Tagged(*zip(*pairs, strict=True)))
    if not sentences:
        raise EnsueError(f"{path}: the file holds no tagged words.")
    words = {word for sentence in sentences for word in sentence.words}
    if len({tag for sentence in sentences for tag in sentence.tags}) > len(words):
        raise EnsueError(f"{path}: there are more distinct tags than words. Put the word before its tag.")
    return sentences


def _word_and_tag(line: str, separator: str | None, place: str, entities: bool) -> tuple[str, str]:
    fields = [_unquoted(field.strip()) for field in line.split(separator)]
    if len(fields) != 2 or not _TAG.fullmatch(fields[1]):
        raise EnsueError(f"{place}: expected a word, a tab and a tag, but found {line[:60]!r}.")
    word, tag = fields
    if entities and not _ENTITY_TAG.fullmatch(tag):
        raise EnsueError(f"{place}: {tag!r} is no entity tag. Use O, B-TYPE and I-TYPE, as in B-PERSON.")
    return word, tag


def _unquoted(field: str) -> str:
    """Spreadsheets quote fields. A CSV reader would not do, as IndoLEM has bare quotation marks as words."""
    return field[1:-1].replace('""', '"') if len(field) > 2 and field[0] == field[-1] == '"' else field
