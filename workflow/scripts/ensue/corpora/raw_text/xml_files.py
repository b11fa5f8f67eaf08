"""The text of XML files: a wiki's pages, and any other."""

import re
from collections.abc import Iterator
from xml.parsers import expat

from ensue.corpora.input_files import InputFile
from ensue.corpora.raw_text.pieces import PIECE, RawReading, Text
from ensue.corpora.wikipedia.pages import PageParser
from ensue.errors import EnsueError

# Footnotes, comments and the innermost templates. They interrupt the prose, and may hold text themselves.
_ASIDE = re.compile(r"(<ref\b[^<>]*/>|<ref\b[^<>]*>[^<]*</ref>|<!--[^<>]*-->|\{\{[^{}]*\}\})")
_ASIDE_DEPTH = 3
_LINK_TARGET = re.compile(r"\[\[[^][|\n]*\||\[https?://[^][\s]*")
# IWSLT has an element of this name for each talk.
_DOCUMENT = "doc"


def wiki_pages(file: InputFile, reading: RawReading) -> Iterator[Text]:
    """Every page of every namespace."""
    parser = PageParser(file.place, keeps_all=True)
    for data in _data_to_the_end(file):
        for page in parser.feed(data, last=not data):
            yield Text(page.id, _prose_then_asides(page.text))


def xml_text(file: InputFile, reading: RawReading) -> Iterator[Text]:
    """The text and the attributes' values of all elements. Those that are numbers only count sentences."""
    name = file.name.stem.removeprefix("ted2020-") if file.name.stem.startswith("ted2020-") else file.id
    found = [Text(name, "")]

    def add(text: str) -> None:
        found.append(Text(name, text, is_continued=True))

    def start(tag: str, attributes: dict[str, str]) -> None:
        if tag == _DOCUMENT:
            found.append(Text(attributes.get("docid") or attributes.get("id") or name, ""))
        for value in attributes.values():
            if not value.replace(".", "").isdigit():
                add(value)

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.CharacterDataHandler = start, add
    for data in _data_to_the_end(file):
        try:
            parser.Parse(data, not data)
        except (expat.ExpatError, LookupError, ValueError) as error:  # The last two: an unknown encoding.
            raise EnsueError(f"{file.place} is cut short or is not well-formed XML ({error}).") from error
        yield from found
        found.clear()


def _data_to_the_end(file: InputFile) -> Iterator[bytes]:
    """The last piece is empty, and tells a parser that no more is coming."""
    with file.open(is_streamed=True) as stream:
        while data := stream.read(PIECE):
            yield data
    yield b""


def _prose_then_asides(wikitext: str) -> str:
    asides: list[str] = []
    for _ in range(_ASIDE_DEPTH):
        # Splitting at a pattern with a group gives prose and asides in turn.
        parts = _ASIDE.split(wikitext)
        wikitext = "".join(parts[0::2])
        asides += parts[1::2]
    return _LINK_TARGET.sub("", "\n".join([wikitext, *asides]))
