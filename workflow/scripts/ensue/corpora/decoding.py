"""Bytes to text, for files that people save themselves."""

import logging
from collections.abc import Callable

from charset_normalizer import from_bytes

from ensue.corpora.languages.code_pages import code_page
from ensue.errors import EnsueError

logger = logging.getLogger(__name__)


def decode(
    raw: bytes, name: str, language: str, remedy: str = "", warn: Callable[[str], None] = logger.warning
) -> str:
    """Read UTF-8, UTF-16 or the code page of `language`. `remedy` is what else a user can do about others."""
    page = code_page(language)
    # Guessing among all code pages would silently misread short files.
    encodings = ["utf_8", "utf_16", f"cp{page}"] if page else ["utf_8", "utf_16"]
    matches = from_bytes(raw, cp_isolation=encodings)
    # The library ranks a misread "€5" above the real one, but a code page is seldom valid UTF-8 by chance.
    match = min(matches, key=lambda each: each.encoding != "utf_8", default=None)
    if match is None:
        raise EnsueError(f"{name}: not text in {_tried(language, page)}. Save it as UTF-8{remedy}.")
    if not match.encoding.startswith("utf") and not raw.isascii():
        # Another code page may pass for this one.
        warn(
            f"{name}: read as Windows-{page}, the code page of the language '{language}'. "
            f"If letters come out wrong, save it as UTF-8{remedy}."
        )
    return str(match)


def _tried(language: str, page: int | None) -> str:
    if page:
        return f"UTF-8, UTF-16 or Windows-{page}, the code page of the language '{language}'"
    if language:
        return f"UTF-8 or UTF-16, and the language '{language}' has no Windows code page"
    return "UTF-8 or UTF-16, and no language is given that would name its code page"
