"""The four files of every table: writing them, and reading them back."""

import logging
import re
from collections.abc import Iterable, Sequence
from dataclasses import astuple, fields
from pathlib import Path
from typing import NamedTuple, get_args

import pandas as pd

from ensue.errors import EnsueError
from ensue.records.cells import Cell, Status
from ensue.records.files import write_text
from ensue.records.jobs import CELLS
from ensue.reporting.grids import Grid, Value, to_csv, to_latex, to_markdown
from ensue.reporting.latex import Typeset, latex_table

logger = logging.getLogger(__name__)

BRACKETS = "The paper's figure is in brackets."
_COLUMNS = [field.name for field in fields(Cell) if field.name != "category"]
# The header of a cell's category.
_GROUP = "group"
_NUMBERS = dict.fromkeys(["value", "std", "ci_low", "ci_high", "paper"], "float64")
_NUMBERS |= dict.fromkeys(["runs", "n"], "Int64")


class Shown(NamedTuple):
    """An entry that is one thing in the CSV file, and another for readers."""

    data: Value
    text: Value


Row = Sequence[Value | Shown]


def shown(cell: Cell | None, decimals: int = 0, mark: str = "†", paper_format: str = "") -> Shown:
    """A substitute gets the `mark`."""
    if cell is None:
        return Shown(None, "-")
    # With z, a value that rounds to 0 has no minus sign.
    form = f"z,.{decimals}f"
    text = "missing" if cell.value is None else f"{cell.value:{form}}"
    text += "" if cell.std is None else f" ± {cell.std:{form}}"
    text += mark if cell.status == "substitute" else ""
    text += "" if cell.paper is None else f" ({cell.paper:{paper_format or form}})"
    return Shown(cell.value and round(cell.value, decimals), text)


def warn_of_missing(path: Path, cells: Iterable[Cell]) -> None:
    for note in dict.fromkeys(cell.note for cell in cells if cell.status == "missing"):
        logger.warning("%s has missing cells. %s", path.name, note)


def write_grid(
    path: Path, title: str, header: Row, rows: Sequence[Row], notes: Sequence[str], cells: Sequence[Cell]
) -> None:
    """Each row ends with its setup, which only the CSV file has."""
    lines = [[*header, "setup"], *rows]
    data = [[each.data if isinstance(each, Shown) else each for each in line] for line in lines]
    text = [[each.text if isinstance(each, Shown) else each for each in line[:-1]] for line in lines]
    write_table(path, Grid(title, data[0], data[1:]), Grid(title, text[0], text[1:], notes), cells)


def write_table(
    path: Path, data: Grid, readable: Grid, cells: Sequence[Cell], typeset: Typeset | None = None
) -> None:
    """Write `data` to the CSV `path`; beside it the cells, and `readable` as Markdown and as LaTeX.

    `typeset` takes its place in the LaTeX.
    """
    label = f"{path.parent.name}-{path.stem}"
    write_text(path, to_csv([data.header, *data.rows]))
    write_text(path.with_suffix(".md"), to_markdown(readable))
    write_text(
        path.with_suffix(".tex"), latex_table(typeset, label) if typeset else to_latex(readable, label)
    )
    rows = [[round(each, 4) if isinstance(each, float) else each for each in astuple(cell)] for cell in cells]
    header = [*_COLUMNS, _GROUP] if any(cell.category for cell in cells) else _COLUMNS
    write_text(path.with_suffix(CELLS), to_csv([header, *(row[: len(header)] for row in rows)]))


def read_cells(stem: str) -> pd.DataFrame:
    """Only an empty number is missing, so a label such as NA or 007 stays as it is."""
    try:
        frame = pd.read_csv(
            stem + CELLS,
            dtype=dict.fromkeys([*_COLUMNS, _GROUP], "str") | _NUMBERS,
            keep_default_na=False,
            na_values={name: [""] for name in _NUMBERS},
        )
        # Tables of earlier releases have no `model`.
        columns = [*_COLUMNS, _GROUP] if _GROUP in frame else _COLUMNS
        frame = frame.assign(model=frame.get("model", ""))[columns]
    except (ValueError, TypeError, KeyError) as error:
        raise _changed(stem) from error
    if not frame["status"].isin(get_args(Status)).all():
        raise _changed(stem)
    # The quotation mark only kept a spreadsheet from reading a formula.
    return frame.replace(r"^'(\s*[=+\-@])", r"\1", regex=True)


def read_table(stem: str) -> tuple[Grid, list[Cell]]:
    """Return a table as it is shown to readers, and its cells."""
    frame = read_cells(stem).rename(columns={_GROUP: "category"})
    cells = [Cell(**row) for row in frame.astype(object).where(frame.notna(), None).to_dict("records")]
    try:
        title, table, *notes = Path(f"{stem}.md").read_text("utf-8").strip().split("\n\n")
        header, _, *rows = (
            _plain(re.findall(r"\|((?:\\.|[^\\|])*)(?=\|)", line)) for line in table.split("\n")
        )
    except ValueError as error:
        raise _changed(stem) from error
    return Grid(_plain([title[2:-2]])[0], header, rows, _plain(notes)), cells


def _plain(markdown: Iterable[str]) -> list[str]:
    return [re.sub(r"\\(.)", r"\1", text).strip() for text in markdown]


def _changed(stem: str) -> EnsueError:
    advice = f"Delete both, and ask for {stem}.csv again."
    return EnsueError(f"{stem}{CELLS} or {stem}.md was changed after Ensue wrote it. {advice}")
