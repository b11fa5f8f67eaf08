"""A table's cells beside the paper's, with differences and intervals."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from ensue.records.cells import Cell
from ensue.reporting.grids import Grid

MAIN_METRIC = "f1"
NAMED_PLACES = 5
# These explain the Markdown table's brackets and marks, or say what `_remarks` says.
_REPLACED_NOTES = re.compile(r"The paper's figure is in brackets|± is|†|(Setup|Missing|Substitute[^:]*):")


def describe_table(grid: Grid, cells: Sequence[Cell], is_scores: bool) -> dict[str, Any]:
    """A table of scores is drawn from its cells. Any other keeps its own layout, above the comparison."""
    has_paper = any(cell.paper is not None for cell in cells)
    lacks_intervals = "95% interval" not in grid.header
    compared = [
        c for c in cells if is_scores or c.paper is not None or (c.ci_low is not None and lacks_intervals)
    ]
    is_numbers = not any(
        re.search(r"[^\W\d]", str(text).replace("missing", "")) for row in grid.rows for text in row[1:]
    )
    is_replaced = is_scores or (is_numbers and len(compared) == len(cells) > 0)
    return {
        "title": grid.title,
        "grid": None if is_replaced else grid,
        "notes": [note for note in grid.notes if not (is_replaced and _REPLACED_NOTES.match(note))],
        "panels": _panels(compared, str(grid.header[0]) if is_replaced else ""),
        "has_paper": has_paper,
        "is_missing": {cell.status for cell in cells} == {"missing"},
        "remarks": _remarks(cells),
        "summary": _summary(cells, has_paper),
    }


def _panels(cells: Sequence[Cell], corner: str) -> list[dict[str, Any]]:
    """One grid if a row and a column name a cell, and otherwise one for each metric."""
    metrics = list(dict.fromkeys(cell.metric for cell in cells))
    if not cells:
        return []
    if len({(cell.row, cell.column) for cell in cells}) == len(cells):
        return [_panel("", cells, corner)]
    metrics.sort(key=lambda metric: metric != MAIN_METRIC)
    panels = []
    for metric in metrics:
        name, own = metric.replace("_", " ").replace("f1", "F1"), [c for c in cells if c.metric == metric]
        panels.append(_panel(name, own, corner, is_folded=MAIN_METRIC in metrics and metric != MAIN_METRIC))
    return panels


def _panel(name: str, cells: Sequence[Cell], corner: str, is_folded: bool = False) -> dict[str, Any]:
    digits = {
        metric: _digits([c for c in cells if c.metric == metric]) for metric in {c.metric for c in cells}
    }
    shown = {(cell.row, cell.column): _shown(cell, digits[cell.metric]) for cell in cells}
    rows, columns = (list(dict.fromkeys(place[axis] for place in shown)) for axis in (0, 1))
    # A column may start below the first row, which would move it to the end.
    widest = max(([column for at, column in shown if at == row] for row in rows), key=len)
    columns = list(dict.fromkeys([*widest, *columns]))
    body = [(row, [shown.get((row, column)) for column in columns]) for row in rows]
    return {"name": name, "corner": corner, "columns": columns, "rows": body, "is_folded": is_folded}


def _digits(cells: Sequence[Cell]) -> int:
    numbers = [number for cell in cells for number in (cell.value, cell.paper) if number is not None]
    if cells[0].metric == "accuracy":
        return 1
    if all(number.is_integer() for number in numbers) and all(cell.ci_low is None for cell in cells):
        return 0
    is_fine = any(cell.paper is not None and round(cell.paper, 1) != cell.paper for cell in cells)
    return 2 if is_fine or max(map(abs, numbers), default=0) <= 1 else 1


def _shown(cell: Cell, digits: int) -> dict[str, str | bool]:
    def text(number: float | None, sign: str = "") -> str:
        return "" if number is None else f"{number:{sign}z,.{digits}f}".replace("-", "−")

    # Of the figures as printed, so that the reader's subtraction agrees.
    difference = None if cell.value is None or cell.paper is None else round(cell.value, digits) - cell.paper
    return {
        "value": text(cell.value),
        "std": text(cell.std),
        "interval": f"{text(cell.ci_low)} to {text(cell.ci_high)}" if cell.ci_low is not None else "",
        "paper": text(cell.paper),
        "difference": text(difference, "+"),
        "differs": _is_outside(cell, digits),
        "status": cell.status,
        "note": cell.note,
    }


def _is_outside(cell: Cell, digits: int) -> bool:
    """The paper's figure is rounded, so the interval is too."""
    if cell.paper is None or cell.ci_low is None or cell.ci_high is None:
        return False
    return not round(cell.ci_low, digits) <= cell.paper <= round(cell.ci_high, digits)


def _remarks(cells: Sequence[Cell]) -> list[dict[str, str]]:
    """How the cells were made, and then what the missing ones need."""
    groups: dict[tuple[str, str], list[Cell]] = defaultdict(list)
    for cell in sorted(cells, key=lambda cell: cell.status == "missing"):
        groups[cell.status, cell.note if cell.status == "missing" else cell.setup].append(cell)
    return [
        {"status": status, "text": text, "where": _where(own, cells)}
        for (status, text), own in groups.items()
        if text
    ]


def _where(own: Sequence[Cell], cells: Sequence[Cell]) -> str:
    rows, columns = (dict.fromkeys(getattr(cell, axis) for cell in own) for axis in ("row", "column"))
    axes = [(rows, {cell.row for cell in cells}), (columns, {cell.column for cell in cells})]
    named = [", ".join(some) for some, every in axes if len(some) < len(every) and len(some) <= NAMED_PLACES]
    count = "all cells" if len(own) == len(cells) else f"{len(own):,} cell{'s' * (len(own) > 1)}"
    return f"{count} in {' × '.join(named)}" if named else count


def _summary(cells: Sequence[Cell], has_paper: bool) -> str:
    counts, sentences = Counter(cell.status for cell in cells), []
    if counts["missing"] == len(cells):
        return "All of it is missing." if cells else ""
    if counts["missing"]:
        sentences.append(f"{counts['missing']:,} of {len(cells):,} cells are missing.")
    if has_paper and counts["substitute"]:
        share = "All" if not counts["faithful"] else f"{counts['substitute']:,} of the"
        sentences.append(f"{share} measured cells are substitutes for the paper's setup.")
    main = next((name for name in (MAIN_METRIC, "accuracy") if any(c.metric == name for c in cells)), None)
    own = [cell for cell in cells if cell.metric == main and cell.ci_low is not None]
    if gaps := [cell.value - cell.paper for cell in own if cell.value is not None and cell.paper is not None]:
        digits, gap = _digits(own), fmean(gaps)
        inside = sum(cell.paper is not None and not _is_outside(cell, digits) for cell in own)
        distance = (
            f"{abs(gap):.{digits}f} {'below' if gap < 0 else 'above'}" if round(gap, digits) else "level with"
        )
        sentences.append(
            f"On average, {'F1' if main == MAIN_METRIC else main} is {distance} the paper's, "
            f"whose figure lies within the 95% interval in {inside} of {len(gaps)} cells."
        )
    if own and not has_paper:
        sentences.append(_range(own, "F1" if main == MAIN_METRIC else "Accuracy"))
    return " ".join(sentences)


def _range(cells: Sequence[Cell], metric: str) -> str:
    ends = (pick(cells, key=lambda cell: cell.value or 0) for pick in (min, max))
    low, high = (f"{cell.value:.{_digits(cells)}f} ({cell.row} / {cell.column})" for cell in ends)
    if len({cell.value for cell in cells}) == 1:
        return f"{metric} is {cells[0].value:.{_digits(cells)}f}{' throughout' * (len(cells) > 1)}."
    return f"{metric} runs from {low} to {high}."
