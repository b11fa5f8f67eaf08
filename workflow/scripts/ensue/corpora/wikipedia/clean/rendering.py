"""Templates and links to the words that a reader sees."""

import re
from collections.abc import Iterator

import mwparserfromhell
from mwparserfromhell.nodes import ExternalLink, Heading, Node, Template, Wikilink
from mwparserfromhell.wikicode import Wikicode

from ensue.corpora.wikipedia.clean import patterns, quantities
from ensue.corpora.wikipedia.clean.marks import (
    ASIDE,
    BREAK,
    FIRST_NUMBERED,
    IMAGE,
    LAST_NUMBERED,
    MARKUP,
    NOTHING,
    UNKNOWN_TEMPLATE,
)
from ensue.corpora.wikipedia.clean.table import Table, normalise

_FILE, _TEMPLATE, _CATEGORY = 6, 10, 14
_MEDIA_FILE = re.compile(r"(?i)\.(jpe?g|png|svg|gif|tiff?|webp|og[gva]|webm|mid|wav|pdf|djvu)$")
_OTHER_LANGUAGE = re.compile(r"[a-z]{2,3}(-[a-z]+)*|simple")
_WORDS = r"[^][{}|=:#_\n]+"
_PLAIN_LINK = re.compile(rf"\[\[ *+(?:({_WORDS})(?<! )|{_WORDS}\|({_WORDS}))\]\]")
# These are categories or files, under a name of their namespace that the dump's header does not list.
_LINE_OF_PREFIXED_LINKS = re.compile(r"(?m)^(?:\[\[[^][|:\n]{1,30}:(?! )[^][\n]*\]\] *)+$")
_PLAIN_HEADING = re.compile(r"(?m)^=[^][{}\n]*=$")
_BRACKET = re.compile(r"\{\{+|\}\}|\[\[|\]\]")
_CLOSERS = {"{{": "}}", "[[": "]]"}
_PLAIN_NAME = re.compile(r"\{\{(\s*[^][{}|:\s][^][{}|:\n]*\s*)(?:\||\}\})")
_MARK_OF_RULE = {"@aside": ASIDE, "@block": BREAK, "": NOTHING}


class Renderer:
    """Renders one page. Entities and apostrophes are left for later, as in MediaWiki."""

    def __init__(self, title: str, namespaces: dict[int, str], table: Table) -> None:
        self.is_disambiguation = False
        # The mark that stands for each unknown template, by name.
        self.unknown: dict[str, str] = {}
        self._title = title
        self._table = table
        self._files = {normalise(namespaces.get(_FILE, "file")), "file", "image", *table.files}
        self._categories = {normalise(namespaces.get(_CATEGORY, "category")), "category", *table.categories}
        self._templates = {normalise(namespaces.get(_TEMPLATE, "template")), "template"}

    def render(self, wikitext: str) -> str:
        wikitext = _LINE_OF_PREFIXED_LINKS.sub(IMAGE, wikitext)
        # Most of the parser's time would go into building nodes for plain links.
        wikitext = _PLAIN_LINK.sub(lambda link: link[1] or NOTHING + link[2] + NOTHING, wikitext)
        wikitext = _PLAIN_HEADING.sub(BREAK, self._without_wordless_templates(wikitext))
        return self._code(mwparserfromhell.parse(wikitext, skip_style_tags=True))

    def _without_wordless_templates(self, wikitext: str) -> str:
        """Infoboxes and the like print none of their arguments, so the parser need not read them."""
        pieces, position = list[str](), 0
        for start, end in _outer_templates(wikitext):
            if not (name := _PLAIN_NAME.match(wikitext, start)):
                continue
            rule = self._table.rule(bare := name[1].replace(NOTHING, "").strip())
            if rule and rule[0] in _MARK_OF_RULE:
                mark = _MARK_OF_RULE[rule[0]]
            elif not rule and ("\n" in name[1] or wikitext.find("\n", start, end) < 0):
                mark = self._hole(bare, is_box="\n" in name[1])
            else:
                continue
            pieces += wikitext[position:start], mark
            position = end
        return "".join([*pieces, wikitext[position:]])

    def _code(self, code: Wikicode) -> str:
        return "".join(map(self._node, code.nodes))

    def _node(self, node: Node) -> str:
        if isinstance(node, Wikilink):
            return self._link(node)
        if isinstance(node, Template):
            return self._template(node)
        if isinstance(node, Heading):
            return BREAK
        if isinstance(node, ExternalLink) and node.brackets:
            # With no label it shows as a number in brackets, like a footnote.
            return self._code(node.title) if node.title else IMAGE
        return str(node)

    def _link(self, link: Wikilink) -> str:
        target = self._code(link.title).strip()
        prefix, colon, _ = target.partition(":")
        if colon and prefix:
            if normalise(prefix) in self._categories:
                return NOTHING
            if normalise(prefix) in self._files or (_MEDIA_FILE.search(target) and prefix.lower() != "media"):
                return IMAGE
            if not link.text and _OTHER_LANGUAGE.fullmatch(prefix):
                return IMAGE
        if link.text:
            return NOTHING + self._code(link.text) + NOTHING
        # Such a target is an address, not words.
        is_address = "#" in target.replace("&#", "") or (colon and (not prefix or prefix.islower()))
        return MARKUP if is_address else target.replace("_", " ")

    def _template(self, template: Template) -> str:
        name = str(template.name).replace(NOTHING, "").strip()
        prefix, colon, rest = name.partition(":")
        first = []
        if colon and normalise(prefix) in self._templates:
            name = rest.strip()
        elif colon:  # A parser function, whose first argument follows the colon.
            name, first = prefix + colon, [self._code(template.name).partition(":")[2]]
        rule = self._table.rule(name)
        if rule == ("@disambiguation",):
            self.is_disambiguation = True
            return BREAK
        if rule == ("@title",):
            return self._title
        if rule and rule[0] in _MARK_OF_RULE:
            return _MARK_OF_RULE[rule[0]]
        text = self._apply(rule, self._arguments(template, name, first)) if rule else None
        if text is not None:
            return NOTHING + text + NOTHING
        # One that is laid out over several lines is a box, even if text follows on its last line.
        is_box = any("\n" in part for part in (template.name, *(p.value for p in template.params[:3])))
        return self._hole(name, is_box)

    def _hole(self, name: str, is_box: bool) -> str:
        number = FIRST_NUMBERED + len(self.unknown)
        mark = self.unknown.setdefault(
            normalise(name), chr(number) if number <= LAST_NUMBERED else UNKNOWN_TEMPLATE
        )
        return f"\n{mark}\n{NOTHING}" if is_box else mark

    def _arguments(self, template: Template, name: str, first: list[str]) -> dict[str, str]:
        named = [(str(parameter.name).strip(), self._code(parameter.value)) for parameter in template.params]
        if first:
            named = [(str(number), value) for number, value in enumerate(first + [v for _, v in named], 1)]
        values = ((key, value.strip(NOTHING + " \t\n")) for key, value in [*named, ("0", name)])
        return {key: value for key, value in values if value}

    def _apply(self, rule: tuple[str, ...], arguments: dict[str, str]) -> str | None:
        if rule[0] in quantities.RULES:
            return quantities.RULES[rule[0]](arguments, self._table.locale)
        return patterns.fill(rule, arguments, self._table.locale)


def _outer_templates(wikitext: str) -> Iterator[tuple[int, int]]:
    """Those in no link or template, up to the first bracket whose meaning only the parser knows."""
    closers: list[str] = []
    start = 0
    for bracket in _BRACKET.finditer(wikitext):
        if bracket[0] in _CLOSERS:
            start = start if closers else bracket.start()
            closers.append(_CLOSERS[bracket[0]])
        elif not closers or closers.pop() != bracket[0]:
            return
        elif not closers and bracket[0] == "}}":
            yield start, bracket.end()
