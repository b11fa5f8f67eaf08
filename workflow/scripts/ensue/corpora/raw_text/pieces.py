"""A document's text in pieces of a bounded size, however long its file or its lines are."""

import codecs
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import IO, Any, NamedTuple

from ensue.corpora.input_files import InputFile
from ensue.corpora.languages.code_pages import code_page
from ensue.corpora.plain_text import LOST
from ensue.errors import EnsueError

PIECE = 1 << 16
# Text has next to none of these. In compressed or other binary data, they are a tenth of the bytes or more.
_CONTROL = bytes([*range(0x09), *range(0x0E, 0x1B)])
_MOST_CONTROL = 0.05
# So many odd bytes say nothing about a file.
_FEW = 10
_WEB_PAGES = (".html", ".htm")
_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


class Text(NamedTuple):
    """With `is_continued`, it goes on where the piece before it ended."""

    document: str
    text: str
    is_continued: bool = False


@dataclass(frozen=True)
class RawReading:
    """A corpus's settings. `unread` counts the files that are not text, by the ends of their names.

    `in_code_page` counts the files of which some part was read in a code page, by that page.
    """

    language: str = ""
    format: str = ""
    options: Mapping[str, Any] = field(default_factory=dict)
    unread: Counter[str] = field(default_factory=Counter)
    in_code_page: Counter[str] = field(default_factory=Counter)

    def skip(self, file: InputFile) -> None:
        self.unread[file.name.suffix.lower() or "no suffix"] += 1


class NotTextError(EnsueError):
    """A file is a picture, a recording or the like, or is packed in a way that Ensue does not know."""


def one_document(name: str, pieces: Iterable[str]) -> Iterator[Text]:
    for number, piece in enumerate(pieces):
        yield Text(name, piece, is_continued=number > 0)


def text_pieces(file: InputFile, reading: RawReading) -> Iterator[str]:
    """Read the encodings that `decoding.py` reads. That needs the whole file, and refuses a stray byte.

    A crawl has stray bytes, and joins texts of several encodings. Neither must hide the text around them.
    """
    may_be_web_page = not file.alone or file.name.suffix.lower() in _WEB_PAGES
    with file.open(may_be_web_page, is_streamed=True) as stream:
        raw = _piece(stream)
        stated = reading.options.get("encoding") or ("utf-16" if raw.startswith(_UTF16_MARKS) else "")
        page = code_page(reading.language)
        if not stated:
            _check_start(raw, file.place, page)
        try:
            decoder = codecs.getincrementaldecoder(stated or "utf-8-sig")("replace")
        except LookupError as error:
            raise EnsueError(f"Unknown encoding '{stated}'. Give one such as cp1251 or gb18030.") from error
        has_code_page = False
        while raw:
            text = decoder.decode(raw)
            if page and not stated and _is_mostly_lost(text, raw):
                text, has_code_page = raw.decode(f"cp{page}", "replace"), True
            yield text
            raw = _piece(stream)
        if has_code_page:
            reading.in_code_page[f"Windows-{page}"] += 1


def _piece(stream: IO[bytes]) -> bytes:
    """A piece ends with a line where one ends soon, so that markup is seldom cut."""
    return stream.read(PIECE) + stream.readline(PIECE)


def _check_start(raw: bytes, place: str, page: int | None) -> None:
    controls = len(raw) - len(raw.translate(None, _CONTROL))
    if controls > max(_FEW, _MOST_CONTROL * len(raw)):
        raise NotTextError(f"{place} is not text. Unpack it, or save it as UTF-8.")
    text = raw.decode("utf-8", "replace")
    if not page and text.count(LOST) > _FEW and _is_mostly_lost(text, raw):
        raise EnsueError(
            f"{place} is not UTF-8. Save it as that, or name its code page in the option encoding."
        )


def _is_mostly_lost(text: str, raw: bytes) -> bool:
    """Whether reading `raw` as UTF-8 has lost most of the characters that are not ASCII."""
    if LOST not in text:
        return False
    lost = text.count(LOST) - raw.count(LOST.encode())
    return 2 * lost > len(text) - len(text.encode("ascii", "ignore"))
