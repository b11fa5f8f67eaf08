"""The audits of several datasets as one table."""

import logging
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from ensue.audit.datasets import audit_dataset
from ensue.audit.findings import NOT_ENCODED, basis, cues_with, headline, ties_matter
from ensue.audit.power import SetPower, assumed_power, points
from ensue.audit.store import OPPOSITE, Audit, Cue
from ensue.metrics.power import POWER
from ensue.records.cells import Cell
from ensue.records.cues import CUES, ENCODED
from ensue.records.specs import DatasetAudit, Labels
from ensue.reporting.grids import Grid, Value
from ensue.reporting.power import power_cells, rounded_up
from ensue.reporting.table_files import write_table

logger = logging.getLogger(__name__)

FLAWS = ("repeated", "overlap", "damaged")
COLUMNS = (*CUES, *FLAWS)
# These follow the setup in the CSV file.
LATER_COLUMNS = (*(f"{name} guessing ties" for name in CUES), "detectable", "needed")
NOTES = [
    "The first five columns give the accuracy (%) of baselines that never see the context.",
    "The stack combines the other four.",
    "Word overlap sees the context, but only counts shared words. A tie is wrong.",
    "Where ties matter, the accuracy with a guess at each is in brackets.",
    "** marks a cue, which beats chance significantly and by a margin, and * a weak one.",
    "? marks too few items to tell.",
    "The last three count items: repeated in a split, overlapping an earlier split, and with damaged text.",
]
_MARKS = {"found": "**", "weak": "*", "none": "", "too few": "?"}


def write_dataset_audits(path: Path, spec: DatasetAudit) -> None:
    cells: list[Cell] = []
    data: list[list[Value]] = []
    readable: list[list[Value]] = []
    named: dict[str, list[str]] = defaultdict(list)
    of_power: dict[str, list[str]] = defaultdict(list)
    for dataset in spec["datasets"]:
        name, labels = dataset["name"], dataset["labels"]
        if not dataset["files"]:
            cells += [Cell(row=name, column=column, metric="accuracy", **labels) for column in CUES]
            cells += [Cell(row=name, column=column, metric="count", **labels) for column in FLAWS]
            data.append([name, *[None] * len(COLUMNS), "missing", *[None] * len(LATER_COLUMNS)])
            named[f"Missing. {labels['note']}"].append(name)
            continue
        audit = audit_dataset(dataset, spec["settings"])
        cells += _cells(name, audit, labels)
        cues = list(map(audit["cues"].get, CUES))
        values = [round(cue["accuracy"][0], 1) if cue else None for cue in cues]
        guessed = [round(cue["guessing_ties"][0], 1) if cue else None for cue in cues]
        if ENCODED not in audit["cues"]:
            cells.append(
                Cell(row=name, column=ENCODED, metric="accuracy", status="missing", note=NOT_ENCODED)
            )
            named[NOT_ENCODED].append(name)
        sizes: list[Value] = [None, None]
        if "test" in dataset["files"]:
            power = assumed_power(name, Path(dataset["files"]["test"]), spec["power"])
            sizes = [rounded_up(power.detectable), power.needed]
            cells += power_cells(power, labels)
            of_power[_power_sentence(power)].append(name)
        data.append([name, *values, *flaw_counts(audit).values(), labels["setup"], *guessed, *sizes])
        readable.append(audit_row(name, audit))
        named[headline(audit)].append(name)
        if "encoder_note" in dataset:
            named[dataset["encoder_note"]].append(name)
        if opposite := audit["repeats"][OPPOSITE]["items"]:
            example = audit["repeats"][OPPOSITE]["examples"][0]["item"]
            finding = f"Items that repeat another with the opposite answer: {opposite:,}, such as {example}."
            named[finding].append(name)
            logger.warning("Audit of %s: %s", name, finding)
        level = logging.WARNING if cues_with(audit, "found") else logging.INFO
        logger.log(level, "Audit of %s: %s", name, headline(audit))
    title, header = spec["title"], ["dataset", *COLUMNS]
    notes = [*NOTES, *(f"{_some(names)}: {text}" for text, names in (named | of_power).items())]
    columns = [*header, "setup", *LATER_COLUMNS]
    write_table(path, Grid(title, columns, data), Grid(title, header, readable, notes), cells)


def audit_row(name: str, audit: Audit) -> list[Value]:
    cues = (shown_cue(audit["cues"][cue]) if cue in audit["cues"] else "-" for cue in CUES)
    return [name, *cues, *flaw_counts(audit).values()]


def flaw_counts(audit: Audit) -> dict[str, int | None]:
    """A dataset with one split has no overlap to count."""
    overlap = audit["overlap"]["any"]["items"] if audit["overlap"] else None
    counts = [audit["repeats"]["repeated item"]["items"], overlap, audit["damage"]["any"]["items"]]
    return dict(zip(FLAWS, counts, strict=True))


def shown_cue(cue: Cue) -> str:
    text = f"{cue['accuracy'][0]:.1f}"
    if ties_matter(cue):
        text += f" ({cue['guessing_ties'][0]:.1f})"
    return text + _MARKS[cue["verdict"]]


def _power_sentence(power: SetPower) -> str:
    if (difference := rounded_up(power.detectable, 1)) is None:
        return power.advice
    return (
        f"Its test set detects a difference of {points(difference)}, with {POWER:.0%} power. "
        f"{power.advice} This rests on {power.basis}."
    )


def _some(names: list[str]) -> str:
    return ", ".join(names) if len(names) <= 4 else f"{', '.join(names[:3])} and {len(names) - 3} more"


def _cells(name: str, audit: Audit, labels: Labels) -> Iterator[Cell]:
    judged, total = audit["sizes"][audit["judged_on"]], sum(audit["sizes"].values())
    for column, cue in audit["cues"].items():
        cell = partial(Cell, row=name, column=column, n=judged, **labels)
        accuracies = {"accuracy": cue["accuracy"], "accuracy_guessing_ties": cue["guessing_ties"]}
        for metric, (value, low, high) in accuracies.items():
            yield cell(metric=metric, value=value, ci_low=low, ci_high=high, note=f"cue: {cue['verdict']}")
        yield cell(metric="ties", value=cue["ties"])
        yield cell(metric="p_holm", value=cue["p"], note=basis(audit))
    for column, count in flaw_counts(audit).items():
        if count is not None:
            size = judged if column == "overlap" else total
            yield Cell(row=name, column=column, metric="count", value=count, n=size, **labels)
    if opposite := audit["repeats"][OPPOSITE]["items"]:
        yield Cell(row=name, column=OPPOSITE, metric="count", value=opposite, n=total, **labels)
