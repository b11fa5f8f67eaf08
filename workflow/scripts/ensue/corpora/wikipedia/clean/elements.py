"""What goes before the parser sees a page: comments, tags and tables.

MediaWiki, too, handles these apart from templates and links. They are half of an article, and the
parser takes quadratic time on those that are never closed.
"""

import re

from ensue.corpora.wikipedia.clean.marks import BREAK, FORMULA, MARKUP, NOTHING
from ensue.corpora.wikipedia.clean.quantities import SUBSCRIPTS, SUPERSCRIPTS

# Real articles stay below 20.
MAX_DEPTH = 40

_BLOCKS = "gallery|pre|poem|blockquote|table|timeline|imagemap|references|graph|mapframe|center"
_BLOCKS += "|h1|h2|h3|h4|h5|h6|ul|ol|dl|inputbox|categorytree|templatedata"
_CONTENT_BECOMES = {
    **dict.fromkeys(["ref", "includeonly", "indicator"], NOTHING),
    **dict.fromkeys(_BLOCKS.split("|"), BREAK),
    **dict.fromkeys(["hiero", "score", "maplink", "source", "syntaxhighlight", "s", "del"], MARKUP),
    **dict.fromkeys(["math", "chem", "ce"], FORMULA),
    "nowiki": NOTHING,
}
_OPENING = re.compile(rf"<!--|<({'|'.join(_CONTENT_BECOMES)})(?=[\s/>])[^<>]*>", re.IGNORECASE)
_INLINE_TAGS = "b|i|u|em|strong|span|small|big|font|code|tt|kbd|samp|var|abbr|cite|dfn|mark|ins|bdi|bdo|time"
_INLINE_TAGS += "|data|wbr|noinclude|onlyinclude|section|templatestyles"
_TAG = re.compile(r"</?([a-z][a-z0-9]*)(?=[\s/>])[^<>]*>", re.IGNORECASE)
_TAG_BECOMES = {
    **dict.fromkeys(_INLINE_TAGS.split("|"), NOTHING),
    **dict.fromkeys(["br", "p", "div", "hr", "center", "blockquote"], BREAK),
}
_SCRIPT = re.compile(r"<(sup|sub)(?: [^<>]*)?>([^<>]*)</\1>", re.IGNORECASE)
_LIST_MARKS = re.compile(r"\n[*#:;]+")
_UNCLOSED_LINK = re.compile(r"\[(?=[\w+.-]{1,12}:|//)(?<!\[\[)(?![^\]\n]{0,1000}\])")
_BRACKET = re.compile(r"\{\{|\}\}|\[\[|\]\]")
_CLOSES = {"}}": "{{", "]]": "[["}
_TABLE_EDGE = re.compile(r"^(?:[: \t]*(\{\|)|[ \t]*(\|\})(?!\})|(?===))", re.MULTILINE)


def is_overnested(text: str) -> bool:
    """Tell whether templates and links, closed or not, pile up beyond what a parser can follow."""
    return _depth(text) > MAX_DEPTH and _depth(_replace_elements(text)) > MAX_DEPTH


def strip_elements(text: str) -> str:
    text = _SCRIPT.sub(_raise_or_lower, _replace_elements(text))
    text = _TAG.sub(lambda tag: _TAG_BECOMES.get(tag[1].lower(), MARKUP), text)
    # One plain mark says "not prose" as well, and spares the parser its slowest kind of node.
    text = _LIST_MARKS.sub("\n!", "\n" + _remove_tables(text))
    return _UNCLOSED_LINK.sub("&#91;", text).replace("<", "&lt;")


def _depth(text: str) -> int:
    opened: list[str] = []
    deepest = 0
    for bracket in _BRACKET.findall(text):
        if bracket not in _CLOSES:
            opened.append(bracket)
            if (deepest := max(deepest, len(opened))) > MAX_DEPTH:
                break
        elif _CLOSES[bracket] in opened:
            while opened.pop() != _CLOSES[bracket]:
                pass
    return deepest


def _replace_elements(text: str) -> str:
    pieces, position = [], 0
    never_closed = set()
    while opening := _OPENING.search(text, position):
        pieces.append(text[position : opening.start()])
        name, position = (opening[1] or "").lower(), opening.end()
        if not name:
            position = _after_comment(text, opening.start())
        elif opening[0].endswith("/>"):
            pieces.append(BREAK if name == "references" else NOTHING)
        elif name not in never_closed and (
            closing := re.compile(rf"(?i)</{name}\s*>").search(text, position)
        ):
            pieces.append(_replacement(name, text[position : closing.start()]))
            position = closing.end()
        else:
            # What follows is the text of a footnote or the like, and its end cannot be found.
            never_closed.add(name)
            pieces.append(MARKUP + BREAK)
            position = _find(text, "\n", position)
    return "".join([*pieces, text[position:]])


def _after_comment(text: str, start: int) -> int:
    end = min(_find(text, "-->", start + 4) + 3, len(text))
    # A comment on a line of its own does not leave an empty line, which would end the paragraph.
    has_own_line = text[start - 1 : start] == "\n" and text[end : end + 1] == "\n"
    return end + 1 if has_own_line else end


def _find(text: str, wanted: str, start: int) -> int:
    found = text.find(wanted, start)
    return found if found >= 0 else len(text)


def _replacement(name: str, content: str) -> str:
    if name == "nowiki":
        return NOTHING + re.sub(r"[][{}<>|'=*_:]", lambda sign: f"&#{ord(sign[0])};", content)
    if name in ("chem", "ce") and re.fullmatch(r"[A-Za-z0-9()]+", content.strip()):
        return content.strip()
    if name in ("source", "syntaxhighlight") and "\n" in content:
        return BREAK
    return _CONTENT_BECOMES[name]


def _raise_or_lower(script: re.Match[str]) -> str:
    content, raised = script[2].strip().replace("&minus;", "-"), script[1].lower() == "sup"
    if re.fullmatch(r"[-+−–\d]+", content):
        # Written flat, ten to the sixth would read 106.
        return content.translate(SUPERSCRIPTS if raised else SUBSCRIPTS)
    is_ordinal = raised and re.fullmatch(r"st|nd|rd|th|e|er|re|ère|ème|es|o|a|os|as|me|lle|gr|[ºª°]", content)
    return content if is_ordinal else FORMULA


def _remove_tables(text: str) -> str:
    if "{|" not in text:
        return text
    pieces, position, depth = [], 0, 0
    for edge in _TABLE_EDGE.finditer(text):
        if edge[1]:
            if not depth:
                pieces.append(text[position : edge.start()] + BREAK)
            depth += 1
        elif depth:
            # A heading ends a table that a template was to close.
            depth = depth - 1 if edge[2] else 0
            position = edge.end()
            if not edge[2]:
                pieces.append("\n")
    return "".join(pieces) + ("" if depth else text[position:])
