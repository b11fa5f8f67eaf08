"""The running text of a Markdown file."""

import re
from collections import Counter
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

from ensue.corpora.drops import remove
from ensue.corpora.plain_text import LOST, count_sentence_ends, plain_lines, unwrap

_PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
_FRONT_MATTER = re.compile(r"\A(---|\+\+\+) *\n(?=[\w-]+ *[:=]).*?\n(?:\1|\.\.\.) *\n", re.DOTALL)
_FOOTNOTE = re.compile(r"(?m)^\[\^[^][\s]+\]:.*(?:\n.+)*|\[\^[^][\s]+\]")
_SIGN = re.compile(r"(?m)\]\((?:https?://|\.{0,2}/|#)|^```|(?<![\w*])\*\*\w[^*\n]{0,80}(?<! )\*\*(?!\*)")
_STANDS_FOR = {"softbreak": "\n", "hardbreak": "\n", "image": LOST}


def is_markdown(text: str) -> bool:
    return bool(_SIGN.search(text))


def markdown_paragraphs(text: str, drops: Counter[str]) -> list[str]:
    paragraphs = []
    for opening, token in pairwise(
        [Token("", "", 0), *_PARSER.parse(_FOOTNOTE.sub("", _FRONT_MATTER.sub("", text)))]
    ):
        if opening.type == "paragraph_open" and opening.level == 0:
            paragraphs.append(_words(token))
        elif token.content:
            remove(
                drops,
                "heading, list, quotation, table or code",
                token.content,
                count_sentence_ends(token.content),
            )
    return paragraphs


def _words(inline: Token) -> str:
    text = "".join(map(_printed, inline.children or ()))
    lines = plain_lines(text)
    if any(child.type == "image" for child in inline.children or ()):
        # An image costs a sentence only if it stands within one.
        lines = [line.strip(LOST) for line in lines]
    return unwrap("\n".join(lines))


def _printed(token: Token) -> str:
    # Tags are left to `plain_lines`, which knows those that part words.
    if token.type in ("text", "code_inline", "html_inline") and not token.content.startswith("<!--"):
        return token.content
    return _STANDS_FOR.get(token.type, "")
