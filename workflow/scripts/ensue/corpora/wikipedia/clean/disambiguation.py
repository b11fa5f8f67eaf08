"""Knowing a disambiguation page by its shape, on a wiki whose template for it is not in the table."""

import re

from ensue.corpora.wikipedia.pages import Page

_ITEM = re.compile(r"(?m)^[*#].*")
_QUALIFIER = re.compile(r"\s*[(（][^()（）]*[)）]$")
_LONGEST_INTRODUCTION = 200


def lists_namesakes(page: Page, paragraphs: list[str]) -> bool:
    """It has little prose, and a list in which most entries link to something of its own name."""
    if sum(map(len, paragraphs)) > _LONGEST_INTRODUCTION:
        return False
    name = _QUALIFIER.sub("", page.title).lower()
    entries = _ITEM.findall(page.text.lower())
    namesake = re.compile(rf"\[\[[^][:]{{0,80}}{re.escape(name)}")
    return sum(bool(namesake.search(entry)) for entry in entries) > max(1, len(entries) / 2)
