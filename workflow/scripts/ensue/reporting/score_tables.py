"""The papers' tables of scores, measured from saved predictions."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import get_args

from ensue.datasets.grouped_runs import RunReader, is_one_seed
from ensue.execution.adoption import Records
from ensue.metrics.accuracy import is_tie
from ensue.metrics.classification import Runs
from ensue.metrics.rotations import ROTATION_METRICS, rotation_measures
from ensue.records.cells import Cell
from ensue.records.files import read_json
from ensue.records.predictions import Failure
from ensue.records.specs import ScoredCell, ScoreTable
from ensue.reporting.derived_cells import CHANCE, derived_cells, is_derived
from ensue.reporting.grids import Grid
from ensue.reporting.headings import printed, printed_cells
from ensue.reporting.latex import Typeset
from ensue.reporting.table_files import BRACKETS, Shown, shown, warn_of_missing, write_table
from ensue.reporting.table_notes import (
    BASELINE,
    CHOSEN,
    CUT,
    LEAKED,
    ONE_SEED,
    TIES,
    as_shown,
    choice_notes,
    count_notes,
    full_setup,
    main_metric,
    one_seed_notes,
    rotation_notes,
    setup_notes,
    spread_note,
)
from ensue.reporting.typeset_scores import Ranking, ranking, typeset

FEW_GROUPS = 20
_ALWAYS_SHOWN = ("consistency", "position_bias")
_SHORT_NAMES = {"precision": "P", "recall": "R", "f1": "F1"}


def write_score_table(path: Path, spec: ScoreTable) -> None:
    reader = RunReader()
    cells = [_measured(planned, reader) for planned in spec["cells"]]
    warn_of_missing(path, cells)
    planned_of = {c: each for c, each in zip(cells, spec["cells"], strict=True) if each["predictions"]}
    runs = {cell: reader.runs(each["predictions"], each.get("design")) for cell, each in planned_of.items()}
    cells += derived_cells(spec, cells, runs)
    main = main_metric(cells)
    rotations = [each for cell, own in runs.items() for each in _rotation_cells(cell, own, main)]
    ranked = {cell: each for cell, each in planned_of.items() if cell.metric.removeprefix(BASELINE) == main}
    rows = [*spec["rows"], CHANCE] if spec.get("chance") else spec["rows"]
    spec = {**spec, "rows": rows, "columns": [*spec["columns"], *spec.get("means", {})]}
    readable, latex = _for_readers(spec, cells, rotations, ranking(ranked, runs, main))
    write_table(path, _data(spec, cells, rotations), readable, [*cells, *rotations], latex)


def _for_readers(
    spec: ScoreTable, cells: Sequence[Cell], rotations: Sequence[Cell], ranks: Ranking
) -> tuple[Grid, Typeset]:
    """The table in Markdown and in LaTeX, where a stand-in goes by its real name."""
    headings = spec.get("headings", {})
    cells, rotations = printed_cells(cells, headings), printed_cells(rotations, headings)
    ranks = Ranking(set(printed_cells(ranks.best, headings)), set(printed_cells(ranks.below, headings)))
    spec = {
        **spec,
        "title": printed(spec["title"], headings),
        "rows": [printed(row, headings) for row in spec["rows"]],
        "columns": [printed(column, headings) for column in spec["columns"]],
    }
    latex = typeset(spec["title"], spec["corner"], cells, ranks)
    latex = latex._replace(notes=[*latex.notes, *rotation_notes(rotations)])
    return _readable(spec, cells, rotations), latex


def _measured(planned: ScoredCell, reader: RunReader) -> Cell:
    cell, files, design = Cell(**planned["cell"]), planned["predictions"], planned.get("design")
    if not files:
        return cell
    runs = reader.runs(files, design)
    notes = _counts(runs)
    if design and "asked" in design:
        leaked = reader.size(design["asked"]) - len(runs.groups)
        if leaked > 0:
            notes.append(f"{LEAKED}: {leaked}")
    if is_one_seed(files, design):
        notes.append(ONE_SEED)
    if "choice" in planned:
        notes.append(CHOSEN + read_json(Path(planned["choice"]))["chosen"])
    estimate = runs.estimate(cell.metric.removeprefix(BASELINE))
    return replace(cell, **estimate, note="; ".join(notes), model=_with_revisions(planned))


def _with_revisions(planned: ScoredCell) -> str:
    """The predictions' record has the revision of a model that is not pinned, or a folder's checksum."""
    names = planned["cell"].get("model", "").split(" + ")
    record = Records().of(planned["predictions"][0])
    for file, name in planned.get("unpinned", {}).items():
        if record and (identity := record.models.get(file)):
            revision = identity.removeprefix("revision:")
            names = [f"{name}@{revision}" if each == name else each for each in names]
    return " + ".join(names)


def _counts(runs: Runs) -> list[str]:
    notes = []
    # A model that always takes the first letter ties in the mean, but in no rotation.
    if ties := fmean(sum(is_tie(each) for each in run if not each.rotations) for run in runs.predictions):
        notes.append(f"{TIES}: {round(ties, 2):g}")
    if cut := fmean(sum(each.is_cut for each in run) for run in runs.predictions):
        notes.append(f"{CUT}: {round(cut, 2):g}")
    if (groups := len(set(runs.groups))) < FEW_GROUPS:
        are_documents = groups == len({each.document for each in runs.predictions[0]})
        notes.append(f"only {groups} {'test documents' if are_documents else 'groups of test items'}")
    return notes


def _rotation_cells(cell: Cell, runs: Runs, main: str) -> Iterator[Cell]:
    if cell.metric == main and runs.predictions[0][0].rotations:
        found = list(map(rotation_measures, runs.predictions))
        for name in ROTATION_METRICS:
            value = fmean(each[name] for each in found)
            yield replace(
                cell, metric=name, value=value, std=None, ci_low=None, ci_high=None, paper=None, note=""
            )


def _data(spec: ScoreTable, cells: Sequence[Cell], rotations: Sequence[Cell]) -> Grid:
    metrics = list(dict.fromkeys(cell.metric for cell in cells))
    places = [(column, metric) for column in spec["columns"] for metric in metrics]
    header = [column if len(metrics) == 1 else f"{column}_{metric}" for column, metric in places]
    further = list(dict.fromkeys((cell.column, cell.metric) for cell in rotations))
    header += map("_".join, further)
    rows = []
    for label in spec["rows"]:
        own = {(cell.column, cell.metric): cell for cell in (*cells, *rotations) if cell.row == label}
        setup = _by_column(
            [(cell, full_setup(cell)) for cell in cells if cell.row == label and not is_derived(cell)]
        )
        rows.append([label, *(_shown(own.get(place)).data for place in (*places, *further)), setup])
    return Grid(spec["title"], [spec["corner"], *header, "setup"], rows)


def _readable(spec: ScoreTable, cells: Sequence[Cell], rotations: Sequence[Cell]) -> Grid:
    """A baseline, and each measure of rotations, gets a row under the one that it belongs to."""
    cells = as_shown(cells)
    by_place = {(cell.row, cell.column, cell.metric): cell for cell in cells}
    by_place |= {(c.row, c.column, c.metric): replace(c, status="faithful") for c in rotations}
    metrics = list(dict.fromkeys(cell.metric.removeprefix("baseline_") for cell in cells))
    places = [(column, metric) for column in spec["columns"] for metric in metrics]
    header = [
        column if len(metrics) == 1 else f"{column} {_SHORT_NAMES[metric]}" for column, metric in places
    ]
    rows = []
    for row in spec["rows"]:
        lines = {
            row: places,
            f"{row} baseline": [(column, f"baseline_{metric}") for column, metric in places],
        }
        for name in ROTATION_METRICS:
            if name in _ALWAYS_SHOWN or any(c.value for c in rotations if (c.row, c.metric) == (row, name)):
                lines[f"{row}: {name.replace('_', ' ')}" + " replies" * (name in get_args(Failure))] = [
                    (column, name * (metric == metrics[-1])) for column, metric in places
                ]
        for label, keys in lines.items():
            own = [by_place.get((row, *key)) for key in keys]
            if any(own) or label == row:
                rows.append([label, *(_shown(cell).text for cell in own)])
    notes = [*_notes(cells), *rotation_notes(rotations)[:2]]
    return Grid(spec["title"], [spec["corner"], *header], rows, notes)


def _notes(cells: Sequence[Cell]) -> list[str]:
    notes = []
    if any(cell.paper is not None for cell in cells):
        notes.append(BRACKETS)
    if any(cell.std is not None for cell in cells):
        notes.append(spread_note(cells))
    if spans := {
        c: c.ci_high - c.ci_low for c in cells if c.ci_high and c.ci_low is not None and not is_derived(c)
    }:
        sizes = sorted({pick(cell.n or 0 for cell in spans) for pick in (min, max)})
        widest = max(spans, key=spans.__getitem__)
        items, width = " to ".join(f"{size:,}" for size in sizes), f"{spans[widest]:.{_digits(widest)}f}"
        notes.append(f"Test items: {items}. The widest 95% interval spans {width}.")
    return [*notes, *one_seed_notes(cells), *count_notes(cells), *choice_notes(cells), *setup_notes(cells)]


def _digits(cell: Cell) -> int:
    if cell.metric in get_args(Failure):
        return 0
    return 1 if cell.metric in ("accuracy", *ROTATION_METRICS) else 2


def _shown(cell: Cell | None) -> Shown:
    return shown(cell, _digits(cell) if cell else 0)


def _by_column(remarks: Sequence[tuple[Cell, str]]) -> str:
    """Join what is said of cells, naming columns only where it does not hold for all of them."""
    columns: dict[str, dict[str, None]] = defaultdict(dict)
    for cell, text in remarks:
        prefix = "baseline: " if cell.metric.startswith("baseline_") and cell.setup else ""
        columns[prefix + text.removesuffix(".")][cell.column] = None
    every = {cell.column for cell, _ in remarks}
    return ". ".join(
        text if set(own) == every else f"{', '.join(own)}: {text}" for text, own in columns.items()
    )
