"""A table as LaTeX. It needs the package booktabs, and a wide one is shrunk where graphicx is loaded."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ensue.records.escaping import Value, latex_text, one_line

# In characters: a text that is wrapped, a table that may not fit a column, and one that needs both columns.
LONG_TEXT, NARROW, WIDE = 40, 36, 70
# Up to this many columns, an interval stands beside its number and not below it.
SIDE_BY_SIDE = 3
_NUMBER = re.compile(r"[-+−<\d]|missing$|$")


@dataclass(frozen=True)
class Score:
    """A number with raised `marks`, above some lines of numbers in small type."""

    text: str
    marks: str = ""
    is_best: bool = False
    below: Sequence[str] = ()


Entry = Value | Score


class Typeset(NamedTuple):
    title: str
    header: Sequence[Entry]
    rows: Sequence[Sequence[Entry]]
    notes: Sequence[str]


def latex_table(table: Typeset, label: str = "") -> str:
    title, header, rows, notes = table
    is_stacked = len(header) > SIDE_BY_SIDE
    columns = [[_plain(entry, is_stacked) for entry in column] for column in zip(header, *rows, strict=True)]
    widths = [max(map(len, column)) for column in columns]
    wrapped = sum(width > LONG_TEXT for width in widths)
    kinds = [
        rf"p{{{0.7 / wrapped:.2f}\linewidth}}" if width > LONG_TEXT else _alignment(column[1:], place)
        for place, (column, width) in enumerate(zip(columns, widths, strict=True))
    ]
    first, *lines = (" & ".join(_entry(each, is_stacked) for each in row) + r" \\" for row in [header, *rows])
    body = [
        rf"\begin{{tabular}}{{{''.join(kinds)}}}",
        r"\toprule",
        first,
        r"\midrule",
        *lines,
        r"\bottomrule",
    ]
    width = sum(widths) + 2 * len(widths)
    if width > NARROW:
        shrink = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
        body = [r"\providecommand{\resizebox}[3]{#3}", shrink, *body, r"\end{tabular}}"]
    else:
        body.append(r"\end{tabular}")
    if notes:
        body += [r"\par\smallskip", r"{\footnotesize\raggedright", *map(latex_text, notes), r"\par}"]
    body.append(rf"\caption{{{latex_text(title.removesuffix('.'))}.}}")
    body += [rf"\label{{tab:{re.sub('[^A-Za-z0-9_-]', '-', label)}}}"] if label else []
    float_ = "table*" if width > WIDE else "table"
    opening = [r"% Needs \usepackage{booktabs}.", rf"\begin{{{float_}}}", r"\centering\small"]
    return "\n".join([*opening, *body, rf"\end{{{float_}}}"]) + "\n"


def _plain(entry: Entry, is_stacked: bool) -> str:
    """Its text without markup, to tell how wide it will be printed."""
    if not isinstance(entry, Score):
        return one_line(entry)
    lines = [entry.text, *entry.below]
    return max(lines, key=len) if is_stacked else " ".join(lines)


def _alignment(texts: Sequence[str], place: int) -> str:
    if any(text.startswith(("[", "(")) or text.endswith("]") for text in texts) and place:
        return "c"
    return "r" if place and all(map(_NUMBER.match, texts)) else "l"


def _entry(entry: Entry, is_stacked: bool) -> str:
    if not isinstance(entry, Score):
        return latex_text(entry)
    text = rf"\textbf{{{latex_text(entry.text)}}}" if entry.is_best else latex_text(entry.text)
    # The marks take no room, so that the numbers stay in line.
    marks = entry.marks.replace("†", r"\dagger")
    text += rf"\rlap{{$^{{{marks}}}$}}" if marks else ""
    lines = [text, *(rf"{{\scriptsize {line}}}" for line in entry.below)]
    if is_stacked and entry.below:
        return r"\begin{tabular}[t]{@{}c@{}}" + r"\\[-0.4ex]".join(lines) + r"\end{tabular}"
    return r"\quad".join(lines)
