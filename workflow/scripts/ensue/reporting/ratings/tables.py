"""A table of ratings, in the paper's shape."""

import logging
from dataclasses import replace
from pathlib import Path

from ensue.metrics.agreement import cohen_kappa, pearson
from ensue.ratings.answers import read_answers, read_faults
from ensue.ratings.tasks import GOLD, TASKS
from ensue.records.cells import Cell
from ensue.records.specs import RatingTable
from ensue.reporting.ratings.kinds import KINDS, examples
from ensue.reporting.ratings.rounds import Round, Subject, shown_round
from ensue.reporting.table_files import BRACKETS, Row, Shown, shown, warn_of_missing, write_grid
from ensue.reporting.table_notes import ONE_SEED, as_shown, remarks, setup_notes

logger = logging.getLogger(__name__)

# The tasks whose raters' agreement has no table of its own.
UNCOMPARED = ("choice", "analysis")


def write_rating_table(path: Path, spec: RatingTable) -> None:
    file = spec["answers"]
    answers, faults = (read_answers(Path(file)), read_faults(Path(file))) if file else ([], [])
    rounds = {label: shown_round(each, answers, faults) for label, each in spec["evaluations"].items()}
    cells = [
        replace(cell, paper=spec["paper"].get(cell.row, {}).get(cell.column))
        for cell in KINDS[spec["kind"]](rounds)
    ]
    warn_of_missing(path, cells)
    changes = remarks(cells, lambda cell: [] if cell.status == "missing" else [cell.note])
    for change in changes:
        logger.warning("%s: %s", path.name, change)
    if spec["task"] == "endings":
        cells = list(map(_with_one_seed, cells))
    texts = examples(*rounds.values()) if spec["kind"] == "code_mixing" else {}
    header = [spec["corner"], *dict.fromkeys(cell.column for cell in cells), *texts]
    rows: list[Row] = []
    for row in dict.fromkeys(cell.row for cell in cells):
        own = [cell for cell in as_shown(cells) if cell.row == row]
        beside = [each[row] for each in texts.values()]
        setup = " ".join(map(str, remarks(own, lambda cell: [_full_setup(cell)])))
        rows.append([row, *map(_shown, own), *beside, setup.removesuffix(".")])
    agreement = _agreement(*rounds.values()) if spec["task"] in UNCOMPARED else []
    notes = [spec["legend"]]
    if any(text for each in texts.values() for text in each.values()):
        notes.append("No rater disputes an example.")
    if any(cell.paper is not None for cell in cells):
        notes.append(BRACKETS)
    notes += [*map(_told, agreement), *setup_notes(cells)]
    if changes:
        notes.append(f"Note: {' '.join(map(str, changes))}")
    notes += [f"{label}: {note}" if label else note for label, each in rounds.items() for note in each.notes]
    write_grid(path, spec["title"], header, rows, notes, [*cells, *agreement])


def _with_one_seed(cell: Cell) -> Cell:
    """A generator is trained with one seed, so ratings of its endings speak of that one run."""
    if cell.ci_low is None or cell.row == GOLD:
        return cell
    return replace(cell, setup=f"{cell.setup}; {ONE_SEED}, so the interval speaks of that one run")


def _agreement(round: Round) -> list[Cell]:
    """A cell for each question on which it is defined. Counts are compared as numbers, and not as classes."""
    subject, cells = Subject(round, round.entries, next(iter(round.sources), "")), []
    for question in TASKS[round.evaluation["task"]].questions:
        metric, measure = ("pearson", pearson) if question.name == "sentences" else ("kappa", cohen_kappa)
        cells.append(
            subject.agreement(("agreement", question.name, metric), subject.ratings(question.name), measure)
        )
    return [cell for cell in cells if cell.value is not None]


def _told(cell: Cell) -> str:
    measure = "Cohen's kappa" if cell.metric == "kappa" else "Pearson's r"
    return f"Agreement between raters on {cell.column}: {measure} is {cell.value:.2f}, over {cell.n:,} rows."


def _full_setup(cell: Cell) -> str:
    return "missing" if cell.status == "missing" else "; ".join(filter(None, [cell.setup, cell.note]))


def _shown(cell: Cell) -> Shown:
    return shown(cell, 1, paper_format="g") if cell.metric in ("accuracy", "percent") else shown(cell, 2)
