"""Tables on the terminal."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from rich import box
from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.table import Table

from ensue.records.escaping import one_line

if TYPE_CHECKING:
    from ensue.reporting.grids import Grid

SHOWN_ROWS = 40
PIPED_WIDTH = 120


def print_table(stem: str) -> None:
    from ensue.reporting.table_files import read_table

    grid, _ = read_table(stem)
    print_grid(grid, SHOWN_ROWS)


def print_grid(grid: "Grid", most_rows: int) -> None:
    console = Console(highlight=False, markup=False, emoji=False)
    console.width = console.width if console.is_terminal else PIPED_WIDTH
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for heading in grid.header:
        table.add_column(one_line(heading), overflow="fold")
    for row in grid.rows[:most_rows]:
        table.add_row(*map(one_line, row))
    console.print(f"\n{grid.title}", style="bold", soft_wrap=True)
    console.print(table)
    more = [f"{len(rest):,} more rows are in the file."] if (rest := grid.rows[most_rows:]) else []
    console.print("\n".join([*more, *grid.notes, ""]), style="dim", soft_wrap=True)


def print_columns(rows: Iterable[Sequence[str]]) -> None:
    """A line for each row, whatever the terminal's width, so that `grep` and `awk` work."""
    lines = list(rows)
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(map(set_cell_size, line, widths)).rstrip())
