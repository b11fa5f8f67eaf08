"""Random access to a multistream dump: bzip2 streams of about 100 pages each, laid end to end.

The dump is cut into spans of bytes, and a stream belongs to the span in which it starts, so all
streams are equally likely to be read. The head of the index gives the first spans. The rest have
a fixed size, and their streams are found by bzip2's signature: the index of a large wiki takes
longer to unpack than a whole dataset takes to build.
"""

import bz2
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from ensue.corpora.limits import check_unpacked
from ensue.corpora.wikipedia.pages import MAX_PAGE_CHARACTERS, Batch, PageParser
from ensue.corpora.wikipedia.ranges import Ranges, is_url
from ensue.errors import EnsueError

Span = tuple[int, int]

# Enough for one whole bzip2 block of index lines.
INDEX_HEAD_BYTES = 512 * 1024
SPAN_BYTES = 256 * 1024
_MAX_STREAM_BYTES = 64 * 1024 * 1024
_CHUNK_BYTES = 1024 * 1024
# A stream has 100 pages. A bot may have filled them all with much the same text, which packs very small.
_FULL_STREAM_BYTES = 100 * MAX_PAGE_CHARACTERS
# A stream's header and that of its first block: 80 bits, too many to occur by chance.
_SIGNATURE = re.compile(rb"BZh[1-9]1AY&SY")
_SIGNATURE_BYTES = 10
_INDEX_LINE = re.compile(rb"^(\d+):\d+:", re.MULTILINE)
_DUMP_NAME = re.compile(r"(.*?)(\d*)\.xml((?:-p\d+p\d+)?)\.bz2")


@dataclass(frozen=True, slots=True)
class Streams:
    """Whole streams, still compressed, that start at `offset` of the dump called `name`."""

    name: str
    offset: int
    data: bytes

    def parse(self, namespaces: dict[int, str]) -> Batch:
        parser = PageParser(f"{self.name}, from byte {self.offset},", namespaces)
        pages = parser.feed(b"<mediawiki>") if self.offset else []
        end = b""
        for chunk in self.unpack():
            pages += parser.feed(chunk)
            end = (end + chunk)[-64:]
        pages += parser.feed(b"" if b"</mediawiki>" in end else b"</mediawiki>", last=True)
        return Batch(pages, parser.namespaces)

    def unpack(self) -> Iterator[bytes]:
        size = 0
        for chunk in self._chunks():
            size += len(chunk)
            check_unpacked(size, len(self.data), f"{self.name}, from byte {self.offset}", _FULL_STREAM_BYTES)
            yield chunk

    def _chunks(self) -> Iterator[bytes]:
        # Not bz2.decompress, which passes over a damaged stream unless it is the first.
        data = self.data
        while data:
            stream = bz2.BZ2Decompressor()
            try:
                yield stream.decompress(data, _CHUNK_BYTES)
                while not stream.eof:
                    if stream.needs_input:
                        raise EOFError
                    yield stream.decompress(b"", _CHUNK_BYTES)
            except (OSError, EOFError) as error:
                raise EnsueError(
                    f"{self.name} is truncated or damaged after byte {self.offset}. Download it again."
                ) from error
            data = stream.unused_data


def index_beside(dump: str) -> str | None:
    """Return the index that Wikimedia's naming pairs with `dump`, or None if a local dump has none."""
    named = _DUMP_NAME.fullmatch(dump)
    if is_url(dump):
        if not named or "multistream" not in dump.rpartition("/")[2]:
            raise EnsueError(
                f"{dump} is not named like a multistream dump (...-multistream.xml.bz2), and no other "
                "kind can be read from a server. Download it, or give its index in the `index` setting."
            )
        return named.expand(r"\1-index\2.txt\3.bz2")
    names = [named.expand(r"\1-index\2.txt\3") + suffix for suffix in (".bz2", "")] if named else []
    return next((name for name in names if Path(name).is_file()), None)


def shuffled_spans(dump: Ranges, index: Ranges, seed: int) -> list[Span]:
    if not _SIGNATURE.match(dump.read(0, _SIGNATURE_BYTES)):
        raise EnsueError(
            f"{dump.name} is not a multistream .bz2 dump. "
            "A failed download may leave an HTML error page under the dump's name."
        )
    offsets = _first_offsets(index)
    if offsets[-1] >= dump.size:
        raise EnsueError(f"{dump.name} is truncated, or {index.name} is the index of another dump.")
    if not _SIGNATURE.match(dump.read(offsets[-1], offsets[-1] + _SIGNATURE_BYTES)):
        raise EnsueError(f"{index.name} is not the index of {dump.name}. Take both from the same date.")
    spans = list(pairwise(sorted({0, *offsets, *range(offsets[-1], dump.size, SPAN_BYTES), dump.size})))
    random.Random(seed).shuffle(spans)
    return spans


def fetch(dump: Ranges, span: Span) -> Streams:
    """Return the streams that start within `span`, which may be none."""
    start, stop = span
    data = dump.read(start, stop + _SIGNATURE_BYTES)
    first = _SIGNATURE.search(data)
    if not first or start + first.start() >= stop:
        return Streams(dump.name, start, b"")
    while not (following := _SIGNATURE.search(data, stop - start)) and start + len(data) < dump.size:
        if len(data) > _MAX_STREAM_BYTES:
            raise EnsueError(f"{dump.name} is damaged after byte {start}, or is not a multistream dump.")
        data += dump.read(start + len(data), start + len(data) + max(1024, len(data) // 2))
    end = following.start() if following else None
    return Streams(dump.name, start + first.start(), data[first.start() : end])


def read_namespaces(dump: Ranges) -> dict[int, str]:
    return fetch(dump, (0, 1)).parse({}).namespaces


def check_complete(dump: Ranges) -> None:
    """Look at the last stream now: a random read might never reach it."""
    length = 1024
    while True:
        start = max(0, dump.size - length)
        tail = dump.read(start, dump.size)
        starts = [found.start() for found in _SIGNATURE.finditer(tail)]
        if starts or not start or length > _MAX_STREAM_BYTES:
            break
        length *= 8
    end = b""
    for chunk in Streams(dump.name, start + starts[-1], tail[starts[-1] :]).unpack() if starts else ():
        end = (end + chunk)[-64:]
    if b"</mediawiki>" not in end:
        raise EnsueError(f"{dump.name} is truncated: its XML is never closed. Download it again.")


def _first_offsets(index: Ranges) -> list[int]:
    head = index.read(0, INDEX_HEAD_BYTES)
    try:
        lines = bz2.BZ2Decompressor().decompress(head, INDEX_HEAD_BYTES) if head[:3] == b"BZh" else head
    except OSError:
        lines = b""
    if not _INDEX_LINE.match(lines):
        raise EnsueError(f"{index.name} is damaged or is no multistream index (lines of offset:id:title).")
    # Cut alike, so that a packed and an unpacked index give the same order.
    return sorted({int(offset) for offset in _INDEX_LINE.findall(lines[:INDEX_HEAD_BYTES])})
