"""Fitting a table's columns into a given width: on a terminal, on the report's page and in LaTeX."""

from collections.abc import Sequence
from itertools import groupby
from math import ceil


def column_groups(
    headings: Sequence[str], widths: Sequence[float], room: float, repeated: int = 1
) -> list[list[int]]:
    """Split a table into parts that fit, and return the positions of each part's columns.

    Each part starts with the first `repeated` columns, which name the rows. A width includes the gap after
    its column. A part is too wide only where it has a single column of its own.
    """
    labels, others = list(range(repeated)), list(range(repeated, len(widths)))
    if sum(widths) <= room or not others:
        return [list(range(len(widths)))]
    room -= sum(widths[at] for at in labels)
    # Columns whose headings start with one word, such as "EN P" and "EN R", stay together if they can.
    units: list[list[int]] = []
    for _, found in groupby(others, lambda at: headings[at].partition(" ")[0]):
        family = list(found)
        if sum(widths[at] for at in family) <= room:
            units.append(family)
        else:
            units += [[at] for at in family]
    fullest = _packed(units, widths, room, len(others))
    even = _packed(units, widths, room, ceil(len(others) / len(fullest)))
    return [[*labels, *part] for part in (even if len(even) == len(fullest) else fullest)]


def _packed(units: Sequence[list[int]], widths: Sequence[float], room: float, enough: int) -> list[list[int]]:
    """Start a new part when the next unit does not fit, or when the last part has `enough` columns."""
    parts = [list(units[0])]
    for unit in units[1:]:
        if len(parts[-1]) < enough and sum(widths[at] for at in [*parts[-1], *unit]) <= room:
            parts[-1] += unit
        else:
            parts.append(list(unit))
    return parts


def naming_columns(rows: Sequence[Sequence[object]]) -> int:
    """How many columns each part must repeat: the first, and the second if the first has a name twice."""
    if rows and len(rows[0]) > 3 and len({row[0] for row in rows}) < len(rows):
        return 2
    return 1


def fitted_widths(least: Sequence[float], unwrapped: Sequence[float], room: float) -> list[float]:
    """Give each column its `least` width, and share out the rest among those that would have to wrap."""
    wanted = [whole - own for own, whole in zip(least, unwrapped, strict=True)]
    if sum(unwrapped) <= room or not sum(wanted):
        return list(unwrapped)
    share = max(0, room - sum(least)) / sum(wanted)
    return [own + share * more for own, more in zip(least, wanted, strict=True)]
