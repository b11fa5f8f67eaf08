"""What a table's notes say of its cells. Each thing is said once, with the cells that it holds for."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple, get_args

from ensue.metrics.metric import Metric, main_metrics
from ensue.records.cells import Cell, Status
from ensue.records.predictions import Failure

STATUS_LABELS = {"faithful": "Setup", "substitute": "† Not the paper's setup", "missing": "Missing"}
CHOSEN = "chosen on dev: "
MOST_NAMES = 12
# A cell's note may count items of these kinds, as in "ties, counted wrong: 3".
TIES = "ties, counted wrong"
GUESSED_TIES = "ties, counted as half"
CUT = "items cut to fit the model"
LEAKED = "items left out of the test set, as they leak from the training data"
COUNTED = (TIES, GUESSED_TIES, CUT, LEAKED)
# A cell of rated texts may count anything in a clause of its note that starts with this.
COUNT = "number of "
ONE_SEED = "one seed of a random method"
COVERED = (
    "Intervals and tests take a group of related items as one unit, and include the variation between "
    "seeds and between templates where there are several."
)

# "baseline" or no text, then a cell's column and its row.
Place = tuple[str, str, str]


class Remark(NamedTuple):
    """`where` is empty for what holds throughout."""

    where: str
    text: str

    def __str__(self) -> str:
        return f"{self.where}: {self.text}." if self.where else f"{self.text}."


def as_shown(cells: Sequence[Cell]) -> list[Cell]:
    """A table without a paper's figures has no paper's setup to depart from."""
    if any(cell.paper is not None for cell in cells):
        return list(cells)
    return [replace(cell, status="faithful") if cell.status == "substitute" else cell for cell in cells]


def main_metric(cells: Sequence[Cell]) -> str:
    """The name of the metric that a table's plot, audit and summary are about."""
    names = main_metrics(cell.metric for cell in cells)
    return names[0] if names else ""


def direction_notes(metrics: Iterable[Metric]) -> list[str]:
    labels = [metric.label for metric in metrics if not metric.is_higher_better]
    return [f"Lower is better: {', '.join(labels)}."] if labels else []


def setup_notes(cells: Sequence[Cell]) -> list[str]:
    return [f"{STATUS_LABELS[status]}: {' '.join(map(str, own))}" for status, own in setups(cells).items()]


def setups(cells: Sequence[Cell]) -> dict[Status, list[Remark]]:
    """How the measured cells were made, clause by clause, and what the missing ones need."""
    cells = as_shown(cells)
    measured = [cell for cell in cells if cell.status != "missing" and cell.setup]

    def clauses_of(status: Status) -> list[Remark]:
        return remarks(measured, lambda cell: cell.setup.split("; ") if cell.status == status else [])

    found: dict[Status, list[Remark]] = {
        "faithful": clauses_of("faithful"),
        "substitute": clauses_of("substitute"),
        "missing": remarks(cells, lambda cell: [cell.note] if cell.status == "missing" else []),
    }
    return {status: own for status, own in found.items() if own}


def remarks(cells: Sequence[Cell], texts: Callable[[Cell], Iterable[str]]) -> list[Remark]:
    """Gather the `texts` of each cell, and join those that hold for the same cells."""
    places: dict[str, dict[Place, None]] = defaultdict(dict)
    for cell in cells:
        for text in filter(None, texts(cell)):
            places[text.removesuffix(".")][_place(cell)] = None
    by_place, among = defaultdict(list), set(map(_place, cells))
    for text, own in places.items():
        by_place[tuple(own)].append(text)
    found = [Remark(_where(own, among), "; ".join(said)) for own, said in by_place.items()]
    return sorted(found, key=lambda remark: bool(remark.where))


def count_of(cell: Cell, kind: str) -> str:
    """How many of a cell's items are of a `COUNTED` kind, as a mean over its runs. Empty if none is."""
    found = re.search(rf"{re.escape(kind)}: ([\d.e+]+)", cell.note)
    return found[1] if found else ""


def ties_of(cell: Cell) -> str:
    return count_of(cell, TIES)


def count_notes(cells: Sequence[Cell]) -> list[str]:
    notes, among = [], set(map(_place, cells))
    for kind in COUNTED:
        # Leaked items are not among those that a cell was measured on.
        form = "{count}" if kind == LEAKED else "{count} of {n:,}"
        counts = {_place(c): form.format(count=count_of(c, kind), n=c.n) for c in cells if count_of(c, kind)}
        listed = [(count, [at]) for at, count in counts.items()]
        if kind == GUESSED_TIES:
            # A baseline that cannot see order ties on every item of a whole row, which is said once.
            listed = [
                (count, [at for at in counts if counts[at] == count])
                for count in dict.fromkeys(counts.values())
            ]
        told = [" in ".join(filter(None, [count, _where(own, among)])) for count, own in listed]
        if told:
            notes.append(f"{kind.capitalize()}: {'; '.join(told)}.")
    counted = remarks([cell for cell in cells if cell.value is not None], _counts_in)
    return [*notes, *(_sentence(remark) for remark in counted)]


def _counts_in(cell: Cell) -> list[str]:
    return [clause for clause in cell.note.split("; ") if clause.startswith(COUNT)]


def _sentence(remark: Remark) -> str:
    return str(remark) if remark.where else f"{remark.text[0].upper()}{remark.text[1:]}."


def one_seed_notes(cells: Sequence[Cell]) -> list[str]:
    measured = [cell for cell in cells if cell.ci_low is not None]
    found = remarks(measured, lambda cell: [ONE_SEED] if ONE_SEED in cell.note else [])
    return [one_seed_note(remark.where) for remark in found]


def one_seed_note(where: str = "") -> str:
    place = f" ({where})" if where else ""
    return (
        f"{ONE_SEED.capitalize()}{place}: intervals and tests speak of that one run, "
        "and another seed may score otherwise."
    )


def choice_notes(cells: Sequence[Cell]) -> list[str]:
    chosen = remarks(cells, lambda cell: [cell.note.partition(CHOSEN)[2].partition("; ")[0]])
    return [f"Chosen on dev: {' '.join(map(str, chosen))}"] if chosen else []


def spread_note(cells: Sequence[Cell]) -> str:
    has_templates = any("own templates" in cell.setup for cell in cells)
    return f"± is the standard deviation over {'seeds and templates' if has_templates else 'seeds'}."


def rotation_notes(cells: Sequence[Cell]) -> list[str]:
    """What the measures are, how many replies failed, and then each cell's measures."""
    if not cells:
        return []
    by_place: dict[Place, list[str]] = defaultdict(list)
    for cell in cells:
        by_place[_place(cell)].append(f"{cell.metric.replace('_', ' ')} {cell.value:.3g}")
    refused, unreadable = (sum(c.value or 0 for c in cells if c.metric == name) for name in get_args(Failure))
    return [
        "A prompted model's score is the mean over the rotations of the candidates. Consistency is the "
        "percentage of items with one choice in all rotations. Position bias is by how many points its "
        "favourite letter leads an even share.",
        f"Replies that count as wrong: {refused:,.0f} refused, {unreadable:,.0f} unreadable.",
        *(f"{row} / {column}: {', '.join(own)}." for (_, column, row), own in by_place.items()),
    ]


def full_setup(cell: Cell) -> str:
    """For the `setup` column of a CSV file, which has no notes."""
    counts = [f"{kind}: {count_of(cell, kind)}" for kind in COUNTED if count_of(cell, kind)]
    seeds = [ONE_SEED] if ONE_SEED in cell.note else []
    return "; ".join([cell.setup or "missing", *counts, *_counts_in(cell), *seeds])


def _place(cell: Cell) -> Place:
    return "baseline" if cell.is_baseline else "", cell.column, cell.row


def _where(own: Sequence[Place], among: set[Place]) -> str:
    """Name the places `own` as briefly as tells them from the others, such as by their rows alone."""
    if len(own) == len(among):
        return ""
    values = [dict.fromkeys(place[axis] for place in own) for axis in range(3)]
    for size in (1, 2, 3):
        for axes in combinations(range(3), size):
            matching = [place for place in among if all(place[axis] in values[axis] for axis in axes)]
            if len(matching) == len(own) and sum(len(values[axis]) for axis in axes) <= MOST_NAMES:
                names = [", ".join(values[axis]) for axis in reversed(axes)]
                return " / ".join(filter(None, names)) or "all but the baseline"
    if len(own) <= MOST_NAMES // 2:
        return ", ".join(f"{row} / {column} {baseline}".strip() for baseline, column, row in own)
    return f"{len(own):,} cells"
