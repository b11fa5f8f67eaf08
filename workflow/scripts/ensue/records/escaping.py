"""Users' text stays text in Markdown, LaTeX and spreadsheets."""

import re

Value = str | int | float | None

_LATEX = {
    **{character: "\\" + character for character in "&%$#_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "±": r"$\pm$", "†": r"\dag{}"},
    **{"`": r"\textasciigrave{}", "−": "$-$"},
    # A row that opens with one of these would be read as an argument of the line break before it.
    **{"[": "{[}", "]": "{]}", "*": "{*}"},
}


def markdown_text(value: Value) -> str:
    return re.sub(r"[\\`*_\[\]<>|~&$]|^[#+-](?=\s)", r"\\\g<0>", one_line(value))


def latex_text(value: Value) -> str:
    text = "".join(_LATEX.get(character, character) for character in one_line(value))
    # Two hyphens would become a dash.
    return re.sub("-(?=-)", "-{}", text)


def one_line(value: Value) -> str:
    return "" if value is None else " ".join(str(value).split())


def not_a_formula(value: Value) -> Value:
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(tuple("=+-@")) else value
