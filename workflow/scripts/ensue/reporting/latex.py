"""A table as LaTeX that fits a two-column page, with no package but booktabs.

Its type is never made smaller. A table that is too wide for a column takes the page's width, and its texts
are wrapped. If that is not enough, its columns are split into parts. A long one goes on in further floats.
"""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from math import ceil
from typing import NamedTuple

from ensue.records.escaping import Value, latex_text, one_line
from ensue.reporting.column_fitting import column_groups, fitted_widths, naming_columns
from ensue.reporting.latex_sizes import (
    COLUMN_WIDTH,
    FOOTNOTE,
    NORMAL,
    PAGE_HEIGHT,
    PAGE_WIDTH,
    SCRIPT,
    SMALL,
    breakable,
    least_width,
    line_count,
    width_of,
)

# In points: the gap between columns, and the narrowest that a column of text may become.
GAP, NARROWEST_TEXT = 10, 80
# In points: the height of a line in a table, in its notes and in its caption, and that of the three rules.
LINE, NOTE_LINE, CAPTION_LINE, RULES = 12, 11, 14, 20
# Up to this many columns, an interval may stand beside its number and not below it.
SIDE_BY_SIDE = 3
# A longer note is cut into paragraphs, so that it can go on in the next float.
NOTE_CHARACTERS = 1500
ROW_LINES = 25
_NUMBER = re.compile(r"[-+−<\d]|missing$|$")
_BEYOND_LATIN = re.compile("[\u0180-\u1fff\u2e80-\U0010ffff]")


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


class Layout(NamedTuple):
    """The width to fill, and whether a score's small lines stand below it."""

    width: float
    is_stacked: bool


class Block(NamedTuple):
    """Some LaTeX that must stay on one page, and its height."""

    code: str
    height: float


def latex_table(table: Typeset, label: str = "") -> str:
    title = one_line(table.title).removesuffix(".")
    label = f"tab:{re.sub('[^A-Za-z0-9_-]', '-', label)}" if label else ""
    layout = _layout_for(table)
    environment = "table" if layout.width == COLUMN_WIDTH else "table*"
    lines = [r"% Needs \usepackage{booktabs}. With graphicx too, it shrinks to fit an unusually narrow page."]
    for number, blocks in enumerate(_floats(table, layout)):
        lines += [
            rf"\begin{{{environment}}}",
            rf"\centering\small\setlength{{\tabcolsep}}{{{GAP / 2:g}pt}}",
            r"\providecommand{\resizebox}[3]{#3}",
            *(block.code for block in blocks),
        ]
        if number == 0:
            lines.append(rf"\caption{{{breakable(title)}.}}")
            lines += [rf"\label{{{label}}}"] if label else []
        else:
            name = rf"\tablename~\ref{{{label}}}" if label else breakable(title)
            lines.append(rf"\smallskip{{\normalsize {name}, continued.\par}}")
        lines.append(rf"\end{{{environment}}}")
    if _BEYOND_LATIN.search("".join(lines)):
        lines.insert(1, "% pdfLaTeX may lack some of its letters. Then use XeLaTeX, with a font for them.")
    return "\n".join(lines) + "\n"


def _layout_for(table: Typeset) -> Layout:
    """The narrowest one that keeps the table in one piece, or else the whole page's."""
    stackings = [False, True] if len(table.header) <= SIDE_BY_SIDE else [True]
    for layout in (Layout(width, each) for width in (COLUMN_WIDTH, PAGE_WIDTH) for each in stackings):
        least, unwrapped = _widths(table, layout)
        # Running text is hard to read in a narrow column of a narrow table.
        is_cramped = layout.width == COLUMN_WIDTH and max(unwrapped) > COLUMN_WIDTH
        fits = sum(least) + GAP * len(least) <= layout.width and not is_cramped
        if fits and len(_floats(table, layout)) == 1:
            return layout
    return Layout(PAGE_WIDTH, stackings[0])


def _floats(table: Typeset, layout: Layout) -> list[list[Block]]:
    room = PAGE_HEIGHT - CAPTION_LINE * (1 + line_count(f"Table 10: {table.title}", NORMAL, layout.width))
    floats: list[list[Block]] = [[]]
    for block in [*_tabulars(table, layout, room), *_notes(table.notes, layout)]:
        if floats[-1] and sum(each.height for each in floats[-1]) + block.height > room:
            floats.append([])
        floats[-1].append(block)
    return floats


def _widths(table: Typeset, layout: Layout) -> tuple[list[float], list[float]]:
    """Each column's least width, and its width if nothing in it is wrapped."""
    least, unwrapped = [], []
    for heading, *entries in zip(table.header, *table.rows, strict=True):
        own = [least_width(_plain(heading), SMALL)]
        for entry in entries:
            whole = _width(entry, layout)
            is_wrappable = not isinstance(entry, Score) and whole > NARROWEST_TEXT
            own.append(max(NARROWEST_TEXT, least_width(_plain(entry), SMALL)) if is_wrappable else whole)
        least.append(max(own))
        unwrapped.append(max(_width(entry, layout) for entry in (heading, *entries)))
    return least, unwrapped


def _tabulars(table: Typeset, layout: Layout, room: float) -> Iterator[Block]:
    """Each part of the columns, in as many pieces as its rows need."""
    least, unwrapped = _widths(table, layout)
    headings = list(map(_plain, table.header))
    repeated = naming_columns([list(map(_plain, row)) for row in table.rows])
    for part in column_groups(headings, [each + GAP for each in least], layout.width, repeated):
        widths = fitted_widths(
            [least[at] for at in part], [unwrapped[at] for at in part], layout.width - GAP * len(part)
        )
        kinds = [_alignment([row[at] for row in table.rows], at) for at in part]
        header = _row([table.header[at] for at in part], widths, kinds, layout, is_header=True)
        rows: list[Block] = []
        for entries in (each for row in table.rows for each in _short_rows([row[at] for at in part], widths)):
            row = _row(entries, widths, kinds, layout)
            if rows and RULES + sum(each.height for each in (header, *rows, row)) > room:
                yield _tabular(header, rows, kinds)
                rows = []
            rows.append(row)
        yield _tabular(header, rows, kinds)


def _short_rows(entries: Sequence[Entry], widths: Sequence[float]) -> Iterator[Sequence[Entry]]:
    """A row cannot go on over the page, so a very long text goes on in further rows."""
    pieces: list[Sequence[Entry]] = []
    for entry, width in zip(entries, widths, strict=True):
        count = ceil(line_count(_plain(entry), SMALL, width) / ROW_LINES)
        if count > 1:
            pieces.append(textwrap.wrap(_plain(entry), ceil(len(_plain(entry)) / count)))
        else:
            pieces.append([entry])
    return zip_longest(*pieces, fillvalue="")


def _tabular(header: Block, rows: Sequence[Block], kinds: Sequence[str]) -> Block:
    lines = [
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{{''.join(kinds)}}}",
        r"\toprule",
        header.code,
        r"\midrule",
        *(row.code for row in rows),
        r"\bottomrule",
        r"\end{tabular}}\par\medskip",
    ]
    return Block("\n".join(lines), RULES + sum(each.height for each in (header, *rows)))


def _row(
    entries: Sequence[Entry],
    widths: Sequence[float],
    kinds: Sequence[str],
    layout: Layout,
    is_header: bool = False,
) -> Block:
    codes, lines = [], 1
    for entry, width, kind in zip(entries, widths, kinds, strict=True):
        if isinstance(entry, Score):
            codes.append(_score(entry, layout))
            lines = max(lines, 1 + len(entry.below) if layout.is_stacked else 1)
        elif _width(entry, layout) <= width:
            codes.append(latex_text(entry))
        else:
            ragged = {"l": r"\raggedright", "c": r"\centering", "r": r"\raggedleft"}[kind]
            box = rf"\parbox[{'b' if is_header else 't'}]{{{width:.1f}pt}}"
            codes.append(rf"{box}{{{ragged}\strut {breakable(one_line(entry))}\strut}}")
            lines = max(lines, line_count(one_line(entry), SMALL, width))
    return Block(" & ".join(codes) + r" \\", LINE * lines)


def _notes(notes: Sequence[str], layout: Layout) -> Iterator[Block]:
    """Short notes run on in one paragraph."""
    text = " ".join(map(one_line, notes))
    for paragraph in textwrap.wrap(text, NOTE_CHARACTERS, break_long_words=False, break_on_hyphens=False):
        height = NOTE_LINE * line_count(paragraph, FOOTNOTE, layout.width)
        yield Block(f"{{\\footnotesize\\raggedright\n{breakable(paragraph)}\n\\par}}", height)


def _plain(entry: Entry) -> str:
    return entry.text if isinstance(entry, Score) else one_line(entry)


def _width(entry: Entry, layout: Layout) -> float:
    if not isinstance(entry, Score):
        return width_of(one_line(entry), SMALL)
    # Bold digits are wider.
    number = width_of(entry.text, 1.15 * SMALL if entry.is_best else SMALL)
    small = [width_of(line, SCRIPT) for line in entry.below]
    return max([number, *small]) if layout.is_stacked else number + sum(SMALL + each for each in small)


def _alignment(entries: Sequence[Entry], place: int) -> str:
    if not place:
        return "l"
    if any(isinstance(entry, Score) and entry.below for entry in entries):
        return "c"
    return "r" if all(_NUMBER.match(_plain(entry)) for entry in entries) else "l"


def _score(score: Score, layout: Layout) -> str:
    text = rf"\textbf{{{latex_text(score.text)}}}" if score.is_best else latex_text(score.text)
    # The marks take no room, so that the numbers stay in line.
    marks = score.marks.replace("†", r"\dagger")
    text += rf"\rlap{{$^{{{marks}}}$}}" if marks else ""
    lines = [text, *(rf"{{\scriptsize {line}}}" for line in score.below)]
    if layout.is_stacked and score.below:
        return r"\begin{tabular}[t]{@{}c@{}}" + r"\\[-0.4ex]".join(lines) + r"\end{tabular}"
    return r"\quad".join(lines)
