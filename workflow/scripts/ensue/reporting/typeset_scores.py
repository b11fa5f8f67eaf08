"""A table of scores as a paper has it: with intervals, the best in bold, and a star on those below it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ensue.metrics.classification import Runs
from ensue.metrics.significance import compare_runs, holm
from ensue.records.cells import Cell
from ensue.records.digests import digest
from ensue.records.files import read_json_lines
from ensue.records.specs import ScoredCell
from ensue.reporting.latex import Entry, Score, Typeset
from ensue.reporting.table_notes import (
    BASELINE,
    COVERED,
    as_shown,
    choice_notes,
    count_notes,
    main_metric,
    one_seed_notes,
    setup_notes,
    spread_note,
)

ALPHA = 0.05
METRIC_NAMES = {"precision": "P", "recall": "R", "f1": "F1"}
MARKS_NOTE = (
    "Bold is the best on its test set, and * significantly below it "
    f"(paired t-test, p < {ALPHA} after Holm's correction for all pairs)."
)


class Ranking(NamedTuple):
    """The cells that are best on their test set, and those significantly below."""

    best: set[Cell]
    below: set[Cell]


def typeset(title: str, corner: str, cells: Sequence[Cell], ranks: Ranking) -> Typeset:
    """A baseline gets a row under its model's."""
    as_given = dict(zip(as_shown(cells), cells, strict=True))
    cells, main = list(as_given), main_metric(cells)
    best = {cell for cell in cells if as_given[cell] in ranks.best}
    below = {cell for cell in cells if as_given[cell] in ranks.below}
    metrics = list(dict.fromkeys(map(_metric, cells)))
    rows: dict[str, dict[tuple[str, str], Score]] = defaultdict(dict)
    for cell in cells:
        row = cell.row + " baseline" * cell.metric.startswith(BASELINE)
        marks = "*" * (cell in below) + "†" * (cell.status == "substitute")
        rows[row][cell.column, _metric(cell)] = _score(cell, marks, cell in best, _metric(cell) == main)
    places = list(dict.fromkeys([*max(rows.values(), key=len), *(at for row in rows.values() for at in row)]))
    header = [f"{name} {METRIC_NAMES.get(each, each)}" if metrics[1:] else name for name, each in places]
    body: list[list[Entry]] = [
        [label, *(row.get(place, "-") for place in places)] for label, row in rows.items()
    ]
    notes = [
        *_legend(cells),
        *[MARKS_NOTE] * bool(best),
        *one_seed_notes(cells),
        *count_notes(cells),
        *choice_notes(cells),
        *setup_notes(cells),
    ]
    return Typeset(title, [corner, *header], body, notes)


def ranking(planned: Mapping[Cell, ScoredCell], runs: Mapping[Cell, Runs], metric: str) -> Ranking:
    """The best is known only afterwards, so every pair of rivals counts in the correction."""
    groups = [sorted(own, key=lambda cell: -(cell.value or 0)) for own in _rivals(planned) if own[1:]]
    best = {cell for own in groups for cell in own if cell.value == own[0].value}
    pairs = [(own[0], cell) for own in groups for cell in own if cell not in best]
    possible = sum(len(own) * (len(own) - 1) // 2 for own in groups)
    p_values = [_p_of_lead(runs[first], runs[second], metric) for first, second in pairs]
    adjusted = holm([*p_values, *[1.0] * (possible - len(pairs))])
    return Ranking(best, {cell for (_, cell), p in zip(pairs, adjusted, strict=False) if p < ALPHA})


def _rivals(planned: Mapping[Cell, ScoredCell]) -> list[list[Cell]]:
    """Cells that answered the same items, or one test set of which some left out leaked items."""
    by_test = defaultdict(list)
    for cell, each in planned.items():
        # A planned file of predictions is named after its test set.
        file = each["predictions"][0]
        by_test[Path(file).name if "design" in each else file].append(cell)
    rivals: dict[str, list[Cell]] = defaultdict(list)
    for cells in by_test.values():
        fullest = max(cells, key=lambda cell: cell.n or 0)
        rivals[_questions(planned[fullest]["predictions"][0])] += cells
    return list(rivals.values())


def _p_of_lead(first: Runs, second: Runs, metric: str) -> float:
    first, second = first.shared_with(second), second.shared_with(first)
    if not first.questions:
        return 1.0
    found = compare_runs(first, second, metric)
    return found.p if found.value > 0 else 1.0


def _questions(file: str) -> str:
    return digest([(row["item"], row["candidate"], row["label"]) for row in read_json_lines(Path(file))], 16)


def _metric(cell: Cell) -> str:
    return cell.metric.removeprefix(BASELINE)


def _score(cell: Cell, marks: str, is_best: bool, has_interval: bool) -> Score:
    form = ".1f" if _metric(cell) == "accuracy" else ".2f"
    text = "missing" if cell.value is None else f"{cell.value:{form}}"
    text += "" if cell.std is None else f" ± {cell.std:{form}}"
    below = (
        [f"[{cell.ci_low:{form}}, {cell.ci_high:{form}}]"] if has_interval and cell.ci_low is not None else []
    )
    return Score(text, marks, is_best, [*below, *([] if cell.paper is None else [f"({cell.paper:{form}})"])])


def _legend(cells: Sequence[Cell]) -> list[str]:
    sizes = sorted({cell.n for cell in cells if cell.n and cell.ci_low is not None})
    items = " to ".join(dict.fromkeys(f"{size:,}" for size in sizes[:1] + sizes[-1:]))
    notes = []
    if sizes:
        notes.append(f"Square brackets give the 95% interval, on {items} test items. {COVERED}")
    if any(cell.paper is not None for cell in cells):
        notes.append("Round brackets give the paper's figure.")
    if any(cell.std is not None for cell in cells):
        notes.append(spread_note(cells))
    return notes
