"""The four files of every table."""

from collections.abc import Sequence
from dataclasses import astuple, fields
from pathlib import Path

from ensue.records.cells import Cell
from ensue.records.files import write_text
from ensue.reporting.grids import Grid, Value, to_csv, to_latex, to_markdown


def write_table(path: Path, data: Grid, readable: Grid, cells: Sequence[Cell]) -> None:
    """Write `data` to the CSV `path`; beside it, `readable` as Markdown and LaTeX, and the cells."""
    write_text(path, to_csv([data.header, *data.rows]))
    write_text(path.with_suffix(".md"), to_markdown(readable))
    write_text(path.with_suffix(".tex"), to_latex(readable))
    rows = [[_tidy(value) for value in astuple(cell)] for cell in cells]
    write_text(path.with_suffix(".cells.csv"), to_csv([[field.name for field in fields(Cell)], *rows]))


def _tidy(value: Value) -> Value:
    return round(value, 4) if isinstance(value, float) else value
