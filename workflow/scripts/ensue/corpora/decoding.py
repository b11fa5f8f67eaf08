"""Bytes to text, for files that people save themselves."""

import logging
from collections.abc import Callable

from charset_normalizer import from_bytes

from ensue.errors import EnsueError

logger = logging.getLogger(__name__)

# An open guess among all code pages would misread short files without a word.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def decode(raw: bytes, name: str, remedy: str = "", warn: Callable[[str], None] = logger.warning) -> str:
    """`remedy` is what else a user can do about another encoding."""
    match = from_bytes(raw, cp_isolation=ENCODINGS).best()
    if match is None:
        raise EnsueError(f"{name}: not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8{remedy}.")
    if match.encoding == "cp1252" and not raw.isascii():
        # Any other single-byte code page also passes for this one.
        warn(f"{name}: read as Windows-1252. If letters come out wrong, save it as UTF-8{remedy}.")
    return str(match)
