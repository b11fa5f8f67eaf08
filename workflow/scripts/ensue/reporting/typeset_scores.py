"""A table of scores as a paper has it: with intervals, the best in bold, and a star on those below it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ensue.metrics.computation import UndefinedScoreError
from ensue.metrics.metric import Metric, main_metrics
from ensue.metrics.model_runs import Runs
from ensue.metrics.significance import compare_runs, holm
from ensue.records.cells import Cell
from ensue.records.digests import digest
from ensue.records.files import read_json_lines
from ensue.records.specs import ScoredCell
from ensue.reporting.latex import Entry, Score, Typeset
from ensue.reporting.table_notes import (
    COVERED,
    as_shown,
    choice_notes,
    count_notes,
    direction_notes,
    one_seed_notes,
    setup_notes,
    spread_note,
)

ALPHA = 0.05
_TEST = f"(paired t-test, p < {ALPHA} after Holm's correction for all pairs)"
MARKS_NOTE = f"Bold is the best on its test set, and * significantly below it {_TEST}."
# For a table in which some metric is better where it is lower.
WORSE_NOTE = f"Bold is the best on its test set, and * significantly worse {_TEST}."


class Ranking(NamedTuple):
    """The cells that are best on their test set, and those that are significantly worse."""

    best: set[Cell]
    worse: set[Cell]


def typeset(
    title: str, corner: str, cells: Sequence[Cell], ranks: Ranking, metrics: Mapping[str, Metric]
) -> Typeset:
    """A baseline gets a row under its model's."""
    shown, with_interval = as_shown(cells), main_metrics(metrics)
    rows: dict[str, dict[tuple[str, str], Score]] = defaultdict(dict)
    for given, cell in zip(cells, shown, strict=True):
        row = f"{cell.row} baseline" if cell.is_baseline else cell.row
        marks = "*" if given in ranks.worse else ""
        if cell.status == "substitute":
            marks += "†"
        metric = metrics[cell.metric_name]
        under = _lines_under(cell, metric, metric.name in with_interval)
        rows[row][cell.column, metric.name] = Score(_text(cell, metric), marks, given in ranks.best, under)
    # The fullest row gives the order of the columns, as another may start further right.
    places = list(dict.fromkeys([*max(rows.values(), key=len), *(at for row in rows.values() for at in row)]))
    header = [column_heading(column, name, metrics) for column, name in places]
    body: list[list[Entry]] = [
        [label, *(row.get(place, "-") for place in places)] for label, row in rows.items()
    ]
    notes = [*_legend(shown), *direction_notes(metrics.values())]
    if ranks.best:
        notes.append(MARKS_NOTE if all(each.is_higher_better for each in metrics.values()) else WORSE_NOTE)
    notes += [*one_seed_notes(shown), *count_notes(shown), *choice_notes(shown), *setup_notes(shown)]
    return Typeset(title, [corner, *header], body, notes)


def column_heading(column: str, name: str, metrics: Mapping[str, Metric]) -> str:
    """It names the metric only in a table that has several."""
    return column if len(metrics) == 1 else f"{column} {metrics[name].short_label}"


def ranking(
    planned: Mapping[Cell, ScoredCell], runs: Mapping[Cell, Runs], metrics: Sequence[Metric]
) -> Ranking:
    """The best is known only afterwards, so every pair of rivals counts in the correction."""
    best: set[Cell] = set()
    p_values: dict[Cell, float] = {}
    possible = 0
    for metric in metrics:
        own = {cell: each for cell, each in planned.items() if cell.metric_name == metric.name}
        own = {cell: each for cell, each in own.items() if cell.value is not None}
        for rivals in _rivals(own):
            if len(rivals) == 1:
                continue
            possible += len(rivals) * (len(rivals) - 1) // 2
            leader = _best_of(rivals, metric)
            for cell in rivals:
                if cell.value == leader.value:
                    best.add(cell)
                else:
                    p_values[cell] = _p_of_lead(runs[leader], runs[cell], metric)
    untested = [1.0] * (possible - len(p_values))
    adjusted = holm([*p_values.values(), *untested])
    return Ranking(best, {cell for cell, p in zip(p_values, adjusted, strict=False) if p < ALPHA})


def _best_of(cells: Sequence[Cell], metric: Metric) -> Cell:
    return max(cells, key=lambda cell: metric.merit(cell.value or 0))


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


def _p_of_lead(first: Runs, second: Runs, metric: Metric) -> float:
    first, second = first.shared_with(second), second.shared_with(first)
    if not first.questions:
        return 1.0
    try:
        found = compare_runs(first, second, metric)
    except UndefinedScoreError:
        return 1.0
    return found.p if metric.merit(found.value) > 0 else 1.0


def _questions(file: str) -> str:
    rows = read_json_lines(Path(file))
    return digest([(row["item"], row["candidate"], row["label"], row.get("rating")) for row in rows], 16)


def _text(cell: Cell, metric: Metric) -> str:
    if cell.value is None:
        return "missing"
    if cell.std is None:
        return metric.printed(cell.value)
    return f"{metric.printed(cell.value)} ± {metric.printed(cell.std)}"


def _lines_under(cell: Cell, metric: Metric, has_interval: bool) -> list[str]:
    lines = []
    if has_interval and cell.ci_low is not None and cell.ci_high is not None:
        lines.append(f"[{metric.printed(cell.ci_low)}, {metric.printed(cell.ci_high)}]")
    if cell.paper is not None:
        lines.append(f"({metric.printed(cell.paper)})")
    return lines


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
