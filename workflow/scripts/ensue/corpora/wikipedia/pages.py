"""MediaWiki's XML export, of any schema version, parsed as it arrives."""

import re
from dataclasses import dataclass
from xml.parsers import expat

from ensue.errors import EnsueError

# MediaWiki itself refuses to save a longer page.
MAX_PAGE_CHARACTERS = 2 * 1024 * 1024

# Old schemas do not mark redirects, and the keyword differs by language.
_REDIRECT = re.compile(r"\s*#[^\s\[:]{1,30} ?:?\s{0,9}\[\[")
_FIELDS = {
    ("namespaces", "namespace"),
    ("page", "title"),
    ("page", "ns"),
    ("page", "id"),
    ("revision", "text"),
}


@dataclass(frozen=True, slots=True)
class Page:
    """A page's last revision. One that is not wanted has no text, and the reason in `skipped`."""

    id: str
    title: str
    text: str
    skipped: str | None = None


@dataclass(frozen=True, slots=True)
class Batch:
    """Pages to extract together, with their wiki's namespace names by number."""

    pages: list[Page]
    namespaces: dict[int, str]


class PageParser:
    """Takes XML in pieces of any size. Unlike a tree builder, it never holds an oversized page.

    With `keeps_all`, no page is skipped, and an oversized one is cut short.
    """

    def __init__(self, name: str, namespaces: dict[int, str] | None = None, keeps_all: bool = False) -> None:
        self._keeps_all = keeps_all
        self.namespaces = dict(namespaces or {})
        self.finished = False
        self._name = name
        self._open: list[str] = []
        self._pages: list[Page] = []
        self._fields: dict[str, str] = {}
        self._pieces: list[str] | None = None
        self._length = 0
        self._key = ""
        self._expat = expat.ParserCreate()
        self._expat.buffer_text = True
        self._expat.StartDoctypeDeclHandler = self._refuse
        self._expat.StartElementHandler = self._start
        self._expat.CharacterDataHandler = self._characters
        self._expat.EndElementHandler = self._end

    def feed(self, data: bytes, last: bool = False) -> list[Page]:
        """Return the pages that `data` completes."""
        try:
            self._expat.Parse(data, last)
        except (expat.ExpatError, ValueError) as error:
            if not self._open and not self.finished:
                self._refuse()
            fault = "ends in the middle of its XML" if last else f"holds broken XML ({error})"
            raise EnsueError(f"{self._name} {fault}. Download it again.") from error
        pages, self._pages = self._pages, []
        return pages

    def _refuse(self, *_: object) -> None:
        raise EnsueError(
            f"{self._name} is not a MediaWiki XML dump. "
            "A failed download may leave an empty file or an HTML error page under the dump's name."
        )

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if not self._open:
            if tag != "mediawiki":
                self._refuse()
        elif (self._open[-1], tag) in _FIELDS:
            self._pieces, self._length, self._key = [], 0, attributes.get("key", "")
        elif tag == "page":
            self._fields = {}
        elif tag == "redirect":
            self._fields[tag] = ""
        self._open.append(tag)

    def _characters(self, text: str) -> None:
        if self._pieces is not None and self._length <= MAX_PAGE_CHARACTERS:
            self._pieces.append(text)
            self._length += len(text)

    def _end(self, tag: str) -> None:
        self._open.pop()
        self.finished = not self._open
        if self._pieces is not None:
            self._fields[tag], self._pieces = "".join(self._pieces), None
            if tag == "namespace":
                self.namespaces[int(self._key)] = self._fields[tag]
        elif tag == "page":
            title, text = self._fields.get("title", ""), self._fields.get("text", "")
            reason = None if self._keeps_all else self._reason_to_skip(title, text)
            self._pages.append(Page(self._fields.get("id", title), title, "" if reason else text, reason))

    def _reason_to_skip(self, title: str, text: str) -> str | None:
        if "ns" in self._fields:
            is_article = self._fields["ns"].strip() == "0"
        else:
            prefix, colon, _ = title.partition(":")
            is_article = not (prefix and colon and prefix in self.namespaces.values())
        if not is_article:
            return "page outside the article namespace"
        if len(text) > MAX_PAGE_CHARACTERS:
            return "oversized page"
        if "redirect" in self._fields or _REDIRECT.match(text):
            return "redirect page"
        return None if text.strip() else "empty page"
