"""A table's cells beside the paper's, with differences and intervals."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from ensue.metrics.metric import Metric, find_metric, main_metrics
from ensue.records.cells import BASELINE, Cell
from ensue.reporting.generation.scores import METRICS as ENDING_METRICS
from ensue.reporting.grids import Grid
from ensue.reporting.report.verdicts import comparable, comparison, is_outside, published
from ensue.reporting.table_files import BRACKETS
from ensue.reporting.table_notes import main_metric, setups, ties_of
from ensue.reporting.text_cells import is_reference
from ensue.studies.scores.headings import COLUMN_NOTE

# The page says what these notes do in its own legend, cells and list of setups.
_SETUP_NOTES = re.compile(r"(Setup|Missing|Substitute[^:]*|† Not the paper's setup)[:.]")
_LEGEND_NOTES = re.compile(r"The paper's figure is in brackets|± is|Test items|Ties, counted")
DASH = "A dash stands where a row and a column do not go together."


def describe_table(
    grid: Grid, cells: Sequence[Cell], is_scores: bool, neutral: Mapping[Cell, float] | None = None
) -> dict[str, Any]:
    """A table of scores is drawn from its cells. Any other keeps its own layout, above the comparison.

    `neutral` has the cells' scores on cue-neutral items.
    """
    has_paper = any(cell.paper is not None for cell in cells)
    lacks_intervals = "95% interval" not in grid.header
    compared = [
        c for c in cells if is_scores or c.paper is not None or (c.ci_low is not None and lacks_intervals)
    ]
    is_numbers = not any(
        re.search(r"[^\W\d]", str(text).replace("missing", "")) for row in grid.rows for text in row[1:]
    )
    is_replaced = is_scores or (is_numbers and len(compared) == len(cells) > 0)
    # A † beside a value is explained in the list of setups.
    lists_setups = is_replaced or has_paper
    notes = [note for note in grid.notes if not _is_told_anew(note, is_replaced, lists_setups)]
    if not is_replaced and compared:
        notes = [
            note.replace(BRACKETS, "In the first table, the paper's figure is in brackets.") for note in notes
        ]
    panels = _panels(compared, str(grid.header[0]) if is_replaced else "", neutral or {})
    has_gaps = any(None in row for panel in panels for _, row in panel["rows"])
    return {
        "title": grid.title,
        "grid": None if is_replaced else grid,
        "layout_notes": [note for note in notes if note.startswith(COLUMN_NOTE)],
        "notes": [note for note in notes if not note.startswith(COLUMN_NOTE)],
        "panels": panels,
        "has_paper": has_paper,
        "is_missing": {cell.status for cell in cells} == {"missing"},
        "setups": {
            status: own for status, own in setups(cells).items() if lists_setups or status == "missing"
        },
        "legend": [*_legend(compared), *([DASH] if has_gaps else [])],
        "summary": _summary(cells),
    }


def _is_told_anew(note: str, is_replaced: bool, lists_setups: bool) -> bool:
    if is_replaced and _LEGEND_NOTES.match(note):
        return True
    return bool(_SETUP_NOTES.match(note)) if lists_setups else note.startswith("Missing")


def _legend(cells: Sequence[Cell]) -> list[str]:
    """Just what these cells show."""
    measured = [cell for cell in cells if cell.value is not None]
    sizes = sorted({cell.n for cell in measured if cell.n and cell.ci_low is not None})
    items = " to ".join(dict.fromkeys(f"{size:,}" for size in sizes[:1] + sizes[-1:]))
    entries = {
        f"The range beside or below a value is its 95% interval, on {items} items.": sizes,
        "± is the standard deviation over seeds.": [cell for cell in cells if cell.std is not None],
        "After the paper's figure, in brackets, is how far the value lies above or below it.": [
            cell for cell in measured if cell.paper is not None
        ],
        "That is highlighted where the paper's figure lies outside the interval.": [
            cell for cell in measured if is_outside(cell, _digits([cell]))
        ],
        "A tie counts as wrong.": list(filter(ties_of, cells)),
    }
    return [text for text, applies in entries.items() if applies]


def _panels(cells: Sequence[Cell], corner: str, neutral: Mapping[Cell, float]) -> list[dict[str, Any]]:
    """One grid if a row and a column name a cell, and otherwise one for each metric."""
    if not cells:
        return []
    if len({(cell.row, cell.column) for cell in cells}) == len(cells):
        return [_panel("", cells, corner, neutral)]
    names = list(dict.fromkeys(cell.metric for cell in cells))
    metrics = {name: find_metric(name.removeprefix(BASELINE)) for name in names}
    # Secondary metrics make for many panels, so then only the main ones are open.
    has_secondary = any(metric.is_secondary for metric in metrics.values() if metric)
    opened = main_metrics(names) if has_secondary else names
    panels = []
    for name in dict.fromkeys([*opened, *names]):
        own = [cell for cell in cells if cell.metric == name]
        metric = metrics[name]
        heading = metric.label if metric else ENDING_METRICS.get(name, name.replace("_", " "))
        if metric and own[0].is_baseline:
            heading = f"baseline {heading}"
        panels.append(_panel(heading, own, corner, neutral, is_folded=name not in opened))
    return panels


def _panel(
    name: str, cells: Sequence[Cell], corner: str, neutral: Mapping[Cell, float], is_folded: bool = False
) -> dict[str, Any]:
    digits = {
        metric: _digits([c for c in cells if c.metric == metric]) for metric in {c.metric for c in cells}
    }
    shown = {(cell.row, cell.column): _shown(cell, digits[cell.metric], neutral.get(cell)) for cell in cells}
    rows, columns = (list(dict.fromkeys(place[axis] for place in shown)) for axis in (0, 1))
    # A column may start below the first row, which would move it to the end.
    widest = max(([column for at, column in shown if at == row] for row in rows), key=len)
    columns = list(dict.fromkeys([*widest, *columns]))
    body = [(row, [shown.get((row, column)) for column in columns]) for row in rows]
    return {"name": name, "corner": corner, "columns": columns, "rows": body, "is_folded": is_folded}


def _digits(cells: Sequence[Cell]) -> int:
    if metric := find_metric(cells[0].metric_name):
        return metric.digits
    numbers = [number for cell in cells for number in (cell.value, cell.paper) if number is not None]
    if all(number.is_integer() for number in numbers) and all(cell.ci_low is None for cell in cells):
        return 0
    is_fine = any(cell.paper is not None and round(cell.paper, 1) != cell.paper for cell in cells)
    # The interval shows that a value of 0 is a percentage.
    largest = max(map(abs, [*numbers, *(cell.ci_high or 0 for cell in cells)]))
    return 2 if is_fine or largest <= 1 else 1


def _shown(cell: Cell, digits: int, neutral: float | None) -> dict[str, str | bool]:
    def text(number: float | None, sign: str = "") -> str:
        return "" if number is None else f"{number:{sign}z,.{digits}f}".replace("-", "−")

    # The difference is between the figures as printed, so that it agrees with the reader's subtraction.
    difference = None if cell.value is None or cell.paper is None else round(cell.value, digits) - cell.paper
    return {
        "value": text(cell.value),
        "std": text(cell.std),
        "interval": f"{text(cell.ci_low)} to {text(cell.ci_high)}" if cell.ci_low is not None else "",
        "neutral": text(neutral),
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
    sentences = [f"{absent:,} of {len(cells):,} cells are missing."] if absent else []
    if metric := find_metric(main_metric(cells)):
        scores = [cell for cell in cells if cell.metric == metric.name and cell.ci_low is not None]
        scores = [cell for cell in scores if not is_reference(cell)]
        if usable := comparable(published(scores)):
            sentences.append(comparison(usable))
        elif scores:
            sentences.append(_range(scores, metric))
    return " ".join(sentences)


def _range(cells: Sequence[Cell], metric: Metric) -> str:
    name = metric.label[0].upper() + metric.label[1:]
    ends = (pick(cells, key=lambda cell: cell.value or 0) for pick in (min, max))
    low, high = (f"{metric.printed(cell.value or 0)} ({cell.row} / {cell.column})" for cell in ends)
    if len({cell.value for cell in cells}) > 1:
        return f"{name} runs from {low} to {high}."
    value = metric.printed(cells[0].value or 0)
    return f"{name} is {value} throughout." if len(cells) > 1 else f"{name} is {value}."
