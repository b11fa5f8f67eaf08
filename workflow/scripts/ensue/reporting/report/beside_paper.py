"""A table's cells beside the paper's, with differences and intervals."""

import re
from collections.abc import Sequence
from typing import Any

from ensue.records.cells import Cell
from ensue.reporting.grids import Grid
from ensue.reporting.report.verdicts import comparable, comparison, is_outside, published
from ensue.reporting.table_notes import main_metric, setups, ties_of

MAIN_METRIC = "f1"
# These explain the Markdown table's brackets and marks, or say what the page's own legend and cells say.
_REPLACED_NOTES = re.compile(
    r"The paper's figure is in brackets|± is|†|Test items|Ties, counted|(Setup|Missing|Substitute[^:]*):"
)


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
        "notes": [note for note in grid.notes if not _is_told_anew(note, is_replaced)],
        "panels": _panels(compared, str(grid.header[0]) if is_replaced else ""),
        "has_paper": has_paper,
        "is_missing": {cell.status for cell in cells} == {"missing"},
        "setups": {
            status: own for status, own in setups(cells).items() if is_replaced or status == "missing"
        },
        "legend": _legend(compared),
        "summary": _summary(cells),
    }


def _is_told_anew(note: str, is_replaced: bool) -> bool:
    return bool(_REPLACED_NOTES.match(note)) if is_replaced else note.startswith("Missing")


def _legend(cells: Sequence[Cell]) -> list[str]:
    """Just what these cells show."""
    measured = [cell for cell in cells if cell.value is not None]
    sizes = sorted({cell.n for cell in measured if cell.n and cell.ci_low is not None})
    items = " to ".join(dict.fromkeys(f"{size:,}" for size in sizes[:1] + sizes[-1:]))
    entries = {
        f"The range with a value is its 95% interval, on {items} items.": sizes,
        "± is the standard deviation over seeds.": [cell for cell in cells if cell.std is not None],
        "The difference from the paper is in brackets.": [
            cell for cell in measured if cell.paper is not None
        ],
        "It is marked where the paper's figure lies outside the interval.": [
            cell for cell in measured if is_outside(cell, _digits([cell]))
        ],
        "A tie counts as wrong.": list(filter(ties_of, cells)),
    }
    return [text for text, applies in entries.items() if applies]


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
        "differs": is_outside(cell, digits),
        "ties": ties_of(cell),
        "status": cell.status,
        "note": cell.note,
    }


def _summary(cells: Sequence[Cell]) -> str:
    absent = sum(cell.status == "missing" for cell in cells)
    if absent == len(cells):
        return "All of it is missing." if cells else ""
    main = main_metric(cells)
    scores = [c for c in cells if c.metric == main and main in ("f1", "accuracy") and c.ci_low is not None]
    sentences = [f"{absent:,} of {len(cells):,} cells are missing."] * bool(absent)
    if usable := comparable(published(scores)):
        sentences.append(comparison(usable))
    elif scores:
        sentences.append(_range(scores, "F1" if main == MAIN_METRIC else "Accuracy"))
    return " ".join(sentences)


def _range(cells: Sequence[Cell], metric: str) -> str:
    ends = (pick(cells, key=lambda cell: cell.value or 0) for pick in (min, max))
    low, high = (f"{cell.value:.{_digits(cells)}f} ({cell.row} / {cell.column})" for cell in ends)
    if len({cell.value for cell in cells}) == 1:
        return f"{metric} is {cells[0].value:.{_digits(cells)}f}{' throughout' * (len(cells) > 1)}."
    return f"{metric} runs from {low} to {high}."
