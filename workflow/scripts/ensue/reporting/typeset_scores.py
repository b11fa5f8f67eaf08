"""A table of scores as a paper has it: with intervals, the best in bold, and a star on those below it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from ensue.metrics.significance import holm, paired_test, resamples_for
from ensue.records.cells import Cell
from ensue.records.digests import digest
from ensue.records.files import read_json_lines
from ensue.records.predictions import read_predictions
from ensue.reporting.latex import Entry, Score, Typeset
from ensue.reporting.table_notes import (
    BASELINE,
    as_shown,
    choice_notes,
    count_notes,
    main_metric,
    setup_notes,
    spread_note,
)

ALPHA = 0.05
METRIC_NAMES = {"precision": "P", "recall": "R", "f1": "F1"}
MARKS_NOTE = (
    "Bold is the best on its test set, and * significantly below it "
    f"(paired permutation test, p < {ALPHA} after Holm's correction for all pairs)."
)


def typeset(title: str, corner: str, cells: Sequence[Cell], files: Sequence[Sequence[str]]) -> Typeset:
    """`files` has the predictions behind each cell. A baseline gets a row under its model's."""
    cells, main = as_shown(cells), main_metric(cells)
    runs = {cell: own for cell, own in zip(cells, files, strict=True) if own and _metric(cell) == main}
    best, below = ranking(runs, main)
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
        *count_notes(cells),
        *choice_notes(cells),
        *setup_notes(cells),
    ]
    return Typeset(title, [corner, *header], body, notes)


def ranking(runs: Mapping[Cell, Sequence[str]], metric: str) -> tuple[set[Cell], set[Cell]]:
    """Among cells that answered the same items: the best, and those significantly below.

    The best is known only afterwards, so every pair counts in the correction.
    """
    rivals = defaultdict(list)
    for cell, files in runs.items():
        if len(sheets := set(map(_questions, files))) == 1:
            rivals[sheets.pop()].append(cell)
    groups = [sorted(own, key=lambda cell: -(cell.value or 0)) for own in rivals.values() if own[1:]]
    best = {cell for own in groups for cell in own if cell.value == own[0].value}
    pairs = [(own[0], cell) for own in groups for cell in own if cell not in best]
    possible = sum(len(own) * (len(own) - 1) // 2 for own in groups)
    p_values = []
    for pair in pairs:
        first, second = ([read_predictions(Path(file)) for file in runs[cell]] for cell in pair)
        p_values.append(paired_test(first, second, metric, resamples_for(possible, ALPHA)).p)
    adjusted = holm([*p_values, *[1.0] * (possible - len(pairs))])
    return best, {cell for (_, cell), p in zip(pairs, adjusted, strict=False) if p < ALPHA}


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
    return [
        *[f"Square brackets give the 95% bootstrap interval, on {items} test items."] * bool(sizes),
        *["Round brackets give the paper's figure."] * any(cell.paper is not None for cell in cells),
        *[spread_note(cells)] * any(cell.std is not None for cell in cells),
    ]
