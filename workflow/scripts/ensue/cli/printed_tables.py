"""Tables on the terminal."""

import textwrap
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from rich import box
from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.table import Table

from ensue.records.escaping import one_line
from ensue.reporting.column_fitting import column_groups, fitted_widths, naming_columns

if TYPE_CHECKING:
    from ensue.reporting.grids import Grid

SHOWN_ROWS = 40
PIPED_WIDTH = 120
# In characters: the gap between columns, and the narrowest that a column of long texts may become.
GAP, NARROWEST_TEXT = 3, 22

# A table's header, and then its rows.
Lines = Sequence[Sequence[str]]


def print_table(stem: str) -> None:
    from ensue.reporting.table_files import read_table

    grid, _ = read_table(stem)
    print_grid(grid, SHOWN_ROWS)


def print_grid(grid: "Grid", most_rows: int) -> None:
    """A table that is too wide is turned if it then fits, and is otherwise split. No word is ever broken."""
    console = Console(highlight=False, markup=False, emoji=False)
    console.width = console.width if console.is_terminal else PIPED_WIDTH
    lines = [list(map(one_line, row)) for row in [grid.header, *grid.rows[:most_rows]]]
    turned = [list(column) for column in zip(*lines, strict=True)]
    if not _fits(lines, console.width) and _fits(turned, console.width) and len(turned) <= SHOWN_ROWS:
        lines = turned
    console.print()
    _print_text(console, grid.title, "bold")
    widths = [least + GAP for least in _least_widths(lines)]
    groups = column_groups(lines[0], widths, console.width + GAP, naming_columns(lines[1:]))
    parts = [[[line[at] for at in group] for line in lines] for group in groups]
    if all(_fits(part, console.width) for part in parts):
        for number, part in enumerate(parts):
            if number:
                console.print()
            console.print(_table(part, console.width))
    else:
        _print_as_list(console, lines)
    more = [f"{len(rest):,} more rows are in the file."] if (rest := grid.rows[most_rows:]) else []
    for note in [*more, *grid.notes]:
        _print_text(console, note, "dim")
    console.print()


def _least_widths(lines: Lines) -> list[int]:
    """A heading may be wrapped between any two words, but an entry only if it is long."""
    widths = []
    for heading, *entries in zip(*lines, strict=True):
        words = [cell_len(word) for text in (heading, *entries) for word in text.split()]
        widths.append(max([1, *words, *(min(cell_len(text), NARROWEST_TEXT) for text in entries)]))
    return widths


def _fits(lines: Lines, width: int) -> bool:
    return sum(_least_widths(lines)) + GAP * (len(lines[0]) - 1) <= width


def _table(lines: Lines, width: int) -> Table:
    header, *rows = lines
    unwrapped = [max(1, *map(cell_len, column)) for column in zip(*lines, strict=True)]
    widths = fitted_widths(_least_widths(lines), unwrapped, width - GAP * (len(header) - 1))
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for heading, own in zip(header, widths, strict=True):
        # Every word fits, so all that can be cropped is a space after it.
        table.add_column(heading, width=int(own), overflow="crop")
    for row in rows:
        table.add_row(*row)
    return table


def _print_as_list(console: Console, lines: Lines) -> None:
    """For a terminal that has no room even for a row's name and one column."""
    header, *rows = lines
    for row in rows:
        for heading, text in zip(header, row, strict=True):
            _print_text(console, f"{heading}: {text}")
        console.print()


def _print_text(console: Console, text: str, style: str = "") -> None:
    """A terminal would cut a long line in mid-word. In a pipe the line stays whole, for `grep`."""
    if console.is_terminal:
        text = textwrap.fill(text, console.width, break_long_words=False, break_on_hyphens=False)
    console.print(text, style=style, soft_wrap=True)


def print_columns(rows: Iterable[Sequence[str]]) -> None:
    """A line for each row, whatever the terminal's width, so that `grep` and `awk` work."""
    lines = list(rows)
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(map(set_cell_size, line, widths)).rstrip())
