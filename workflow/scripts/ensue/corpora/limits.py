"""Limits that refuse a file before it fills the memory, however small it is on the disk."""

import io
from collections.abc import Iterator
from typing import IO, Any

from ensue.errors import EnsueError

MAX_MEGABYTES = 64
# Text packs to a third or a tenth of its size. Only endless repetition gets near this.
MAX_UNPACKING_RATIO = 50
_BLOCK = 1 << 16


def check_unpacked(unpacked_bytes: int, packed_bytes: int, place: str, allowed_bytes: int = 0) -> None:
    """Up to `MAX_MEGABYTES`, or up to `allowed_bytes` if that is more, any ratio is allowed."""
    limit = max(MAX_MEGABYTES * 2**20, allowed_bytes, MAX_UNPACKING_RATIO * packed_bytes)
    if unpacked_bytes > limit:
        raise EnsueError(
            f"{place}: unpacks to more than the limit of {limit >> 20:,} MB for a file of its size. "
            "If it really holds that much text, unpack it and give that."
        )


class _Limited(io.RawIOBase):
    def __init__(self, unpacked: IO[bytes], packed_bytes: int, place: str) -> None:
        self._unpacked, self._packed_bytes, self._place = unpacked, packed_bytes, place
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = self._unpacked.seek(offset, whence)
        return self._position

    def readinto(self, buffer: Any) -> int:
        block = self._unpacked.read(len(buffer))
        self._position += len(block)
        check_unpacked(self._position, self._packed_bytes, self._place)
        buffer[: len(block)] = block
        return len(block)


def limited(unpacked: IO[bytes], packed_bytes: int, place: str) -> io.BufferedReader:
    """The same stream, which is refused as soon as it has given more than `packed_bytes` can hold as text."""
    return io.BufferedReader(_Limited(unpacked, packed_bytes, place), _BLOCK)


def text_lines(
    stream: IO[bytes], place: str, errors: str = "strict", may_end_at_space: bool = False
) -> Iterator[str]:
    """Yield the lines of UTF-8 text. One that is too long is refused before the rest of it is read.

    With `may_end_at_space`, a line of any length comes in pieces, and all but its last end in a space.
    """
    text = io.TextIOWrapper(stream, encoding="utf-8-sig", errors=errors)
    parts: list[str] = []
    length, number = 0, 1
    while part := text.readline(_BLOCK):
        if may_end_at_space and " " in part and not part.endswith("\n"):
            start, space, part = part.rpartition(" ")
            yield "".join([*parts, start, space])
            parts, length = [], 0
        parts.append(part)
        length += len(part)
        if length > MAX_MEGABYTES * 2**20:
            raise EnsueError(
                f"{place}, line {number} is longer than the limit of {MAX_MEGABYTES} MB. "
                "Check that the file has its line breaks."
            )
        if part.endswith("\n"):
            yield "".join(parts)
            parts, length, number = [], 0, number + 1
    if parts:
        yield "".join(parts)
