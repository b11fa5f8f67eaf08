"""What each test set of a table can detect, as a table."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

from ensue.audit.power import SetPower, points, table_power
from ensue.metrics.metric import metric_named
from ensue.metrics.power import POWER, point_of
from ensue.records.cells import Cell
from ensue.records.specs import Labels, PowerSettings, PowerTable, RunAudit
from ensue.reporting.grids import Grid, Value
from ensue.reporting.headings import printed_audit
from ensue.reporting.run_audits import seed_notes
from ensue.reporting.table_files import write_table

HEADER = (
    *("test", "n", "detectable", "needed", "seeds_needed", "detectable_corrected", "detectable_noisiest"),
    *("groups", "metric", "first", "second", "basis", "advice"),
)


def write_power(path: Path, spec: PowerTable) -> None:
    audit = spec["audit"]
    powers = table_power(audit, spec["settings"])
    labels = {dataset["name"]: dataset["labels"] for dataset in audit["datasets"].values()}
    cells = [cell for each in powers for cell in power_cells(each, _labels(each) or labels[each.test])]
    readable = readable_power(spec["title"], powers, spec["settings"], audit)
    write_table(path, Grid(spec["title"], HEADER, list(map(_row, powers))), readable, cells)


def readable_power(
    title: str, powers: Sequence[SetPower], settings: PowerSettings, audit: RunAudit | None = None
) -> Grid:
    """`audit` has the table's runs, if there is a table."""
    runs = audit["runs"] if audit else []
    shown = printed_audit(audit)["runs"] if audit else []
    names = {run["label"]: printed["label"] for run, printed in zip(runs, shown, strict=True)}
    notes = [
        f"A paired test at {settings['alpha']:g} finds the detectable difference {POWER:.0%} of the time.",
        *dict.fromkeys(note for each in powers for note in _unit_notes(each)),
    ]
    for each in powers:
        pair = f" ({' and '.join(names[run['label']] for run in each.pair)})" if each.pair else ""
        basis = f" This rests on {each.basis}{pair}." if each.basis else ""
        notes.append(f"{each.test}: {each.advice}{basis}")
    if any(each.seeds or len(run["predictions"]) > 1 for each in powers for run in each.pair):
        notes.append("A few runs tell their spread only roughly, and the figures are no surer than that.")
    notes += seed_notes(shown)
    absences = (run["labels"]["note"] for run in runs if not run["predictions"])
    notes += (f"Some runs are missing. {note}" for note in dict.fromkeys(absences))
    header = ["test", "items", "detectable (points)", f"items needed for {points(settings['difference'])}"]
    rows = [[each.test, f"{each.n:,}", _printed(each.detectable), _needed(each)] for each in powers]
    return Grid(title, header, rows, notes)


def power_cells(power: SetPower, labels: Labels) -> Iterator[Cell]:
    """A figure that does not exist has no value, and the advice as its note."""
    for name, value in (("detectable", rounded_up(power.detectable)), ("needed", power.needed)):
        own: Labels = {**labels, "note": power.advice if value is None else f"This rests on {power.basis}."}
        yield Cell(row=power.test, column=name, metric=name, value=value, n=power.n, **own)


def rounded_up(difference: float | None, digits: int = 2) -> float | None:
    """A difference that was rounded down would not be detectable."""
    return None if difference is None else math.ceil(difference * 10**digits) / 10**digits


def _labels(power: SetPower) -> Labels | None:
    if not power.pair:
        return None
    sides = [run["labels"] for run in power.pair]
    is_faithful = all(side["status"] == "faithful" for side in sides)
    setup = " against ".join(dict.fromkeys(side["setup"] for side in sides))
    return {"status": "faithful" if is_faithful else "substitute", "setup": setup}


def _row(power: SetPower) -> list[Value]:
    first, second = [run["label"] for run in power.pair] or ["", ""]
    groups = None if power.groups is None else round(power.groups)
    return [
        *(power.test, power.n, rounded_up(power.detectable), power.needed, power.seeds),
        *(rounded_up(power.corrected), rounded_up(power.noisiest), groups, power.metric),
        *(first, second, power.basis, power.advice),
    ]


def _unit_notes(power: SetPower) -> Iterator[str]:
    metric = metric_named(power.metric)
    if (point := point_of(metric.scale)) != 1:
        yield f"A point of {metric.label} is {point:g}."


def _printed(difference: float | None) -> str:
    return "-" if difference is None else f"{rounded_up(difference, 1):.1f}"


def _needed(power: SetPower) -> str:
    return "-" if power.needed is None else f"{power.needed:,}"
