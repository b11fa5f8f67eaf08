"""Language codes as people write them."""

import re


def primary_language(code: str) -> str:
    """Return `pt` for `pt-BR`, `pt_br` or `PT`."""
    return re.split(r"[-_]", code.strip().lower())[0]
