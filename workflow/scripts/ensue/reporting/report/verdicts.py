"""What each study on the page is, and whether its paper's figures came out again."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import comb
from statistics import fmean
from typing import NamedTuple

from ensue.audit.cues import FEW_ITEMS
from ensue.metrics.metric import Metric, find_metric
from ensue.records.cells import Cell
from ensue.reporting.table_notes import ONE_SEED, direction_notes, main_metric
from ensue.reporting.text_cells import is_reference
from ensue.tasks import Task

# The share of true figures that a 95% interval misses, and the level at which more misses count.
MISSED = ALPHA = 0.05


class Paper(NamedTuple):
    name: str
    title: str
    authors: str


class Verdict(NamedTuple):
    word: str
    reason: str


PAPERS = {
    "cloze": Paper(
        "Stories",
        "Cloze Evaluation for Deeper Understanding of Commonsense Stories in Indonesian",
        "Koto, Baldwin and Lau, 2022",
    ),
    "coherence": Paper(
        "Coherence",
        "Coherent or Not? Stressing a Neural Language Model for Discourse Coherence in Multiple Languages",
        "Brunato, Dell'Orletta, Dini and Ravelli, 2023",
    ),
}


def digits_of(name: str) -> int:
    metric = find_metric(name)
    return metric.digits if metric else 2


def task_in_words(task: Task, metric: Metric) -> str:
    score = metric.title
    if not metric.unit:
        score += f", from {metric.scale.lowest:g} to {metric.scale.highest:g}"
    return " ".join([task.instruction, f"The score is {score}.", *direction_notes([metric])])


def is_outside(cell: Cell, digits: int) -> bool:
    """The paper's figure is rounded, so the interval is too."""
    if cell.paper is None or cell.ci_low is None or cell.ci_high is None:
        return False
    return not round(cell.ci_low, digits) <= cell.paper <= round(cell.ci_high, digits)


def published(cells: Sequence[Cell]) -> list[Cell]:
    """The cells of the main metric that the paper has a figure for."""
    main = main_metric(cells)
    return [cell for cell in cells if cell.metric == main and cell.paper is not None]


def comparable(cells: Iterable[Cell]) -> list[Cell]:
    """On few items, nearly any figure lies within the interval."""
    return [cell for cell in cells if cell.ci_low is not None and (cell.n or 0) >= FEW_ITEMS]


def comparison(cells: Sequence[Cell]) -> str:
    metric = find_metric(cells[0].metric)
    label = metric.label if metric else cells[0].metric
    digits = digits_of(cells[0].metric)
    gap = fmean((cell.value or 0) - (cell.paper or 0) for cell in cells)
    distance = (
        f"{abs(gap):.{digits}f} {'below' if gap < 0 else 'above'}" if round(gap, digits) else "level with"
    )
    text = (
        f"On average, {label} is {distance} the paper's, whose figure lies within the "
        f"95% interval in {len(cells) - _misses(cells)} of {len(cells)} cells."
    )
    if single := sum(ONE_SEED in cell.note for cell in cells):
        text += f" With {ONE_SEED} in {single} of them, this speaks of those runs and not of other seeds."
    return text


def verdict(tables: Iterable[Sequence[Cell]]) -> Verdict:
    """Only faithful cells of current tables of scores can reproduce a paper, or differ from it."""
    cells = [cell for own in tables for cell in published(own)]
    if not (measured := [cell for cell in cells if cell.value is not None]):
        return Verdict("Cannot tell", "No current table here has a score to set beside the paper's.")
    if not (usable := comparable(measured)):
        size = max(cell.n or 0 for cell in measured)
        return Verdict("Cannot tell", f"The test sets have at most {size:,} items, too few to compare.")
    faithful = [cell for cell in usable if cell.status == "faithful"]
    share = f"{len(faithful):,} of the {len(cells):,} scores here were measured with the paper's setup."
    if not faithful:
        reason = "The models, data or settings are substitutes for the paper's."
        return Verdict("Cannot tell", f"{reason} {comparison(usable)}")
    if _chance_of(_misses(faithful), len(faithful)) <= ALPHA:
        return Verdict("Differs", f"{share} {comparison(faithful)} Chance does not explain so many misses.")
    if 2 * len(faithful) < len(cells):
        return Verdict("Cannot tell", f"Only {share} {comparison(faithful)}")
    return Verdict("Reproduced", f"{share} {comparison(faithful)}")


def _misses(cells: Sequence[Cell]) -> int:
    return sum(is_outside(cell, digits_of(cell.metric)) for cell in cells)


def _chance_of(misses: int, cells: int) -> float:
    """The chance of so many misses or more, if the intervals missed independently."""
    fewer = sum(comb(cells, k) * MISSED**k * (1 - MISSED) ** (cells - k) for k in range(misses))
    return round(1 - fewer, 9)


def ingredients(
    tables: Mapping[str, Sequence[Cell]], tasks: Sequence[str], tested: Mapping[str, int]
) -> dict[str, list[str]]:
    """What a study is made of, by heading. A setup names its method, and then what is special in its data."""
    found: dict[str, dict[str, None]] = defaultdict(dict)
    found["Task"] = dict.fromkeys(tasks)
    found["Tested on"] = dict.fromkeys(f"{name} ({size:,} items)" for name, size in tested.items())
    for cell in (cell for cells in tables.values() for cell in cells if cell.value is not None):
        if is_reference(cell):
            continue
        method, *data = cell.setup.split("; ")
        if not data and cell.paper is not None:
            data = ["the released data"]
        found["Data"] |= dict.fromkeys(data)
        found["Models"][method] = None
    return {heading: list(texts) for heading, texts in found.items() if texts}
