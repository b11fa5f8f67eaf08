"""Language codes as people write them."""

import re
from difflib import get_close_matches
from functools import cache

from langcodes import Language, tag_is_valid
from langcodes.registry_parser import parse_registry

# A code starts with two or three letters. The others are a private one, and Simple English's on Wikipedia.
_PRIMARY = re.compile("[a-z]{2,3}|x|simple")
_TRACK_NAME = re.compile(r"\.([a-z]{2,3}(?:[-_]\w+)*)(?:\.(?:sdh|cc|hi|forced))?\.\w+$")


def language_fault(code: str) -> str:
    """Say why `code` is no language code, if it is none. One that is not yet assigned may stand for any."""
    if _PRIMARY.fullmatch(primary_language(code)):
        return ""
    entries = (
        each for each in parse_registry() if each.get("Type") == "language" and "Deprecated" not in each
    )
    # Those with two letters come first in the registry, and are the likelier ones.
    codes: dict[str, str] = {}
    for entry in entries:
        for name in entry["Description"]:
            codes.setdefault(name.partition(" (")[0].lower(), entry["Subtag"])
    close = get_close_matches(primary_language(code), codes, n=1, cutoff=0.8)
    advice = (
        f"Did you mean '{codes[close[0]]}', for {close[0].title()}"
        if close
        else "Give one such as id or pt-BR"
    )
    return f"'{code}' is no language code. {advice}{'?' if close else '.'}"


def primary_language(code: str) -> str:
    """Return `pt` for `pt-BR`, `pt_br` or `PT`."""
    return re.split(r"[-_]", code.strip().lower())[0]


def two_letter_code(tag: str) -> str | None:
    """Return `fr` for `fr`, `fr-CA`, `fra` or `fre`, and None for a word that is no such code."""
    primary = primary_language(tag)
    if not re.fullmatch("[a-z]{2,3}", primary) or not tag_is_valid(primary):
        return None
    return next((code for code in (Language.get(primary).language, primary) if code and len(code) == 2), None)


def track_language(name: str) -> str | None:
    """Return the language that ends a subtitle file's name, as in `talk.pt-BR.srt` or `talk.fre.sdh.srt`."""
    named = _TRACK_NAME.search(name)
    return two_letter_code(named[1]) if named else None


@cache
def same_language(first: str, second: str) -> bool:
    first, second = (two_letter_code(tag) or primary_language(tag) for tag in (first, second))
    return first == second
