"""What makes a cell's text unusable."""

import re

# What is left of a sentence that starts with "-" or "=" once a spreadsheet has taken it for a formula.
_FORMULA_ERROR = re.compile(r"#(NAME\?|REF!|VALUE!|ERROR!|DIV/0!|NUM!|N/A)")
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")


def text_problem(text: str, unit: str = "sentence") -> str | None:
    """The words that follow the column's name in a message."""
    if not text:
        return "is empty"
    if _FORMULA_ERROR.fullmatch(text):
        return f"holds the spreadsheet error {text}. Type the {unit} again after an apostrophe"
    if _HALF_CHARACTER.search(text):
        return "holds half of a character (a lone surrogate)"
    return None
