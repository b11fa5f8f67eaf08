"""Language codes as people write them."""

import re

from langcodes import Language, tag_is_valid


def primary_language(code: str) -> str:
    """Return `pt` for `pt-BR`, `pt_br` or `PT`."""
    return re.split(r"[-_]", code.strip().lower())[0]


def two_letter_code(tag: str) -> str | None:
    """Return `fr` for `fr`, `fr-CA`, `fra` or `fre`, and None for a word that is no such code."""
    primary = primary_language(tag)
    if not re.fullmatch("[a-z]{2,3}", primary) or not tag_is_valid(primary):
        return None
    return next((code for code in (Language.get(primary).language, primary) if code and len(code) == 2), None)


def same_language(first: str, second: str) -> bool:
    first, second = (two_letter_code(tag) or primary_language(tag) for tag in (first, second))
    return first == second
