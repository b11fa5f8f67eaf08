"""What each study on the page is, and whether its paper's figures came out again."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import comb
from statistics import fmean
from typing import NamedTuple

from ensue.audit.cues import FEW_ITEMS
from ensue.records.cells import Cell
from ensue.reporting.table_notes import ONE_SEED, main_metric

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
TASKS = {
    "accuracy": "Choose the ending that belongs to a story. The score is accuracy (%).",
    "f1": "Judge whether a sentence stands next to a passage. The score is macro F1, from 0 to 1.",
}


def digits_of(metric: str) -> int:
    return 1 if metric == "accuracy" else 2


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
    metric = cells[0].metric
    digits, gap = digits_of(metric), fmean((cell.value or 0) - (cell.paper or 0) for cell in cells)
    distance = (
        f"{abs(gap):.{digits}f} {'below' if gap < 0 else 'above'}" if round(gap, digits) else "level with"
    )
    text = (
        f"On average, {metric.replace('f1', 'F1')} is {distance} the paper's, whose figure lies within the "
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
    """Of that many or more, if each interval missed by itself."""
    fewer = sum(comb(cells, k) * MISSED**k * (1 - MISSED) ** (cells - k) for k in range(misses))
    return round(1 - fewer, 9)


def ingredients(tables: Mapping[str, Sequence[Cell]], tested: Mapping[str, int]) -> dict[str, list[str]]:
    """By heading. A setup names its method first, and then how its data departs from the released."""
    found: dict[str, dict[str, None]] = defaultdict(dict)
    for cells in filter(None, tables.values()):
        found["Task"][TASKS.get(main_metric(cells), TASKS["f1"])] = None
    found["Tested on"] = dict.fromkeys(f"{name} ({size:,} items)" for name, size in tested.items())
    for cell in (cell for cells in tables.values() for cell in cells if cell.value is not None):
        method, *data = cell.setup.split("; ")
        found["Data"] |= dict.fromkeys(data or ["the released data"] * (cell.paper is not None))
        found["Models"][method] = None
    return {heading: list(texts) for heading, texts in found.items() if texts}
