"""A table of plain values as CSV, Markdown and LaTeX."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import pandas as pd

from ensue.records.escaping import Value, markdown_text, not_a_formula
from ensue.reporting.latex import Typeset, latex_table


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


def to_latex(grid: Grid, label: str = "") -> str:
    return latex_table(Typeset(grid.title, grid.header, grid.rows, grid.notes), label)
