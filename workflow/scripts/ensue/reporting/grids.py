"""A table of plain values as CSV, Markdown and LaTeX."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import pandas as pd

from ensue.records.escaping import Value, latex_text, markdown_text, not_a_formula, one_line


@dataclass(frozen=True)
class Grid:
    title: str
    header: Sequence[Value]
    rows: Sequence[Sequence[Value]]
    notes: Sequence[str] = ()


def to_csv(rows: Iterable[Sequence[Value]]) -> str:
    # As objects, counts stay whole beside a missing value.
    frame = pd.DataFrame([list(map(not_a_formula, row)) for row in rows], dtype=object)
    return frame.to_csv(header=False, index=False, lineterminator="\n")


def to_markdown(grid: Grid) -> str:
    header, *rows = (" | ".join(map(markdown_text, row)) for row in [grid.header, *grid.rows])
    table = "\n".join(f"| {line} |" for line in [header, " | ".join(["---"] * len(grid.header)), *rows])
    return "\n\n".join([f"**{markdown_text(grid.title)}**", table, *map(markdown_text, grid.notes)]) + "\n"


def to_latex(grid: Grid) -> str:
    header, *rows = (" & ".join(map(latex_text, row)) + r" \\" for row in [grid.header, *grid.rows])
    longest = [max(map(len, map(one_line, column))) for column in zip(grid.header, *grid.rows, strict=True)]
    wide = sum(length > 40 for length in longest)
    columns = "".join(rf"p{{{0.75 / wide:.2f}\linewidth}}" if length > 40 else "l" for length in longest)
    caption = latex_text(" ".join([grid.title.removesuffix(".") + ".", *grid.notes]))
    tabular = [
        rf"\begin{{tabular}}{{{columns}}}",
        r"\hline",
        header,
        r"\hline",
        *rows,
        r"\hline",
        r"\end{tabular}",
    ]
    return "\n".join([r"\begin{table}", r"\centering", *tabular, rf"\caption{{{caption}}}", "\\end{table}\n"])
