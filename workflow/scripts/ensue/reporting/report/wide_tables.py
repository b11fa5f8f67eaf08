"""Splitting a table that is too wide for the page, or for paper, into parts that each name the rows."""

from collections.abc import Mapping, Sequence
from typing import Any

from rich.cells import cell_len

from ensue.reporting.column_fitting import column_groups, naming_columns
from ensue.reporting.grids import Grid

# In characters: the page's width, the gap between columns, and the narrowest column of wrapped text.
ROOM, GAP, NARROWEST_TEXT = 108, 3, 22
# The width of a score with the small lines under it, such as "paper 78.2 (+21.8)".
SCORE = 14


def grid_parts(grid: Grid) -> list[list[int]]:
    """The positions of each part's columns."""
    headings = list(map(str, grid.header))
    rows = [list(map(str, row)) for row in grid.rows]
    widths = [_width(heading, [row[at] for row in rows]) for at, heading in enumerate(headings)]
    return column_groups(headings, widths, ROOM, naming_columns(rows))


def panel_parts(panel: Mapping[str, Any]) -> list[list[int]]:
    """For each part of a table of scores, the positions of its columns, without that of the rows' names."""
    widths = [_width(panel["corner"], [label for label, _ in panel["rows"]])]
    widths += [max(SCORE, _width(heading, [])) for heading in panel["columns"]]
    parts = column_groups([panel["corner"], *panel["columns"]], widths, ROOM)
    return [[at - 1 for at in part[1:]] for part in parts]


def _width(heading: str, entries: Sequence[str]) -> int:
    """A heading is wrapped between its words."""
    return GAP + max(min(cell_len(text), NARROWEST_TEXT) for text in ["", *heading.split(), *entries])
