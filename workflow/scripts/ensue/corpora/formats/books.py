"""What a book's file holds besides its text: Project Gutenberg's notices, and chapter headings."""

from collections import Counter

import regex

from ensue.corpora.drops import remove
from ensue.corpora.languages.data import Vocabulary
from ensue.corpora.plain_text import count_sentence_ends, is_finished

_START = regex.compile(
    r"(?im)^(?:[* ]*\*\s*START OF (?:THE |THIS )?(?:\w+ )?PROJECT GUTENBERG(?:[^*]{0,200}\*+|.*)"
    r"|\*END\*? ?THE SMALL PRINT.*)"
    r"(?:\s*^(?:Produced by|E-?text prepared by|This e-?(?:book|text) was p).*(?:\n.*\S.*)*)?"
)
_END = regex.compile(r"(?im)^[* ]*END OF (?:THE |THIS )?(?:\w+ )?PROJECT GUTENBERG")
_ITALICS = regex.compile(r"(?<!\w)_([^\s_][^_]{0,300})_(?!_)")
_NUMBER = r"(?:\d{1,3}|[IVXLC]+)"
_NUMBERED = regex.compile(
    rf"""(?:(?P<word>\p{{L}}[\p{{L}}\p{{M}}]*)\ )?(?P<number>{_NUMBER}|[\p{{L}}\p{{M}}-]+)
         (?:\.?|(?:\.|\ ?[:—–]|\ -)\ ?(?P<title>\P{{Ll}}.*))""",
    regex.VERBOSE,
)
# "3. Kapitel." and "First Chapter."
_NUMBER_FIRST = regex.compile(r"(?:\d{1,3}\.|\p{Lu}\p{L}+) (?P<word>\p{Lu}\p{L}+)(?:[.:](?: .*)?)?")
_IDEOGRAPHIC = regex.compile(r"第[\d〇零一二三四五六七八九十百千两]+[章回节節卷話话部](?:[ ：:].*|。)?")
_LONGEST_HEADING = 100


def without_notices(text: str, drops: Counter[str]) -> str:
    """Remove Project Gutenberg's notices and, from such a book, the underscores that mark italics."""
    start = _START.search(text)
    opening = start.end() if start else 0
    end = _END.search(text, opening)
    closing = end.start() if end else len(text)
    for notice in filter(None, (text[:opening], text[closing:])):
        remove(drops, "Project Gutenberg's notice", notice, count_sentence_ends(notice))
    return _ITALICS.sub(r"\1", text[opening:closing]) if start or end else text


def is_chapter_heading(paragraph: str, vocabulary: Vocabulary) -> bool:
    """Recognise a chapter heading that ends in a full stop. Any other is dropped anyway, as a fragment."""
    if len(paragraph) > _LONGEST_HEADING:
        return False
    if _IDEOGRAPHIC.fullmatch(paragraph):
        return True
    if (named := _NUMBER_FIRST.fullmatch(paragraph)) and named["word"].lower() in vocabulary.headings:
        return True
    if not (found := _NUMBERED.fullmatch(paragraph)):
        return False
    word, is_numeral = found["word"] or "", bool(regex.fullmatch(_NUMBER, found["number"]))
    if not word:
        return is_numeral and not found["title"]
    looks_like_one = word.isupper() or not (word.islower() or is_finished(found["title"] or ""))
    return word.lower() in vocabulary.headings or (is_numeral and len(word) > 3 and looks_like_one)
