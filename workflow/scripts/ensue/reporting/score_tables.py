"""Tables of scores, measured from saved predictions."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import get_args

from ensue.datasets.grouped_runs import RunReader, is_one_seed
from ensue.errors import EnsueError
from ensue.execution.adoption import Records
from ensue.metrics.computation import UndefinedScoreError
from ensue.metrics.metric import Metric, main_metrics, metric_named
from ensue.metrics.model_runs import Runs
from ensue.metrics.rotations import ROTATION_METRICS, rotation_measures
from ensue.records.cells import BASELINE, Cell
from ensue.records.files import read_json
from ensue.records.predictions import Failure
from ensue.records.specs import ScoredCell, ScoreTable
from ensue.reporting.battery_cells import battery_counts
from ensue.reporting.derived_cells import CHANCE, derived_cells, is_derived
from ensue.reporting.grids import Grid
from ensue.reporting.headings import printed, printed_cells
from ensue.reporting.latex import Typeset
from ensue.reporting.table_files import BRACKETS, Shown, shown, warn_of_missing, write_table
from ensue.reporting.table_notes import (
    CHOSEN,
    CUT,
    GUESSED_TIES,
    LEAKED,
    ONE_SEED,
    TIES,
    as_shown,
    choice_notes,
    count_notes,
    direction_notes,
    full_setup,
    main_metric,
    one_seed_notes,
    rotation_notes,
    setup_notes,
    spread_note,
)
from ensue.reporting.text_cells import blank_counts, is_on, measured_texts, references_of
from ensue.reporting.typeset_scores import Ranking, column_heading, ranking, typeset
from ensue.tasks import GRADED

FEW_GROUPS = 20
_ALWAYS_SHOWN = ("consistency", "position_bias")

# A table's metrics by name, in its order.
Metrics = Mapping[str, Metric]


def write_score_table(path: Path, spec: ScoreTable) -> None:
    reader = RunReader()
    names = dict.fromkeys(each["cell"]["metric"].removeprefix(BASELINE) for each in spec["cells"])
    metrics = {name: metric_named(name) for name in names}
    cells = [_measured(planned, reader, metrics) for planned in spec["cells"]]
    words = spec.get("words")
    # It is no news that length alone has no correlation without length.
    warn_of_missing(path, [cell for cell in cells if not (words and is_on(words, cell))])
    planned_of = {c: each for c, each in zip(cells, spec["cells"], strict=True) if each["predictions"]}
    runs = {cell: reader.runs(each["predictions"], each.get("design")) for cell, each in planned_of.items()}
    references = _references(spec, runs, metrics)
    cells += references
    cells += derived_cells(spec, cells, runs | references, metrics)
    main = main_metric(cells)
    rotations = [each for cell, own in runs.items() for each in _rotation_cells(cell, own, main)]
    ranks = ranking(planned_of, runs, [metrics[name] for name in main_metrics(metrics)])
    rows = list(dict.fromkeys([*spec["rows"], *(cell.row for cell in references)]))
    columns = list(dict.fromkeys([*spec["columns"], *(cell.column for cell in references)]))
    if spec.get("chance"):
        rows.append(CHANCE)
    spec = {**spec, "rows": rows, "columns": [*columns, *spec.get("means", {})]}
    readable, latex = _for_readers(spec, cells, rotations, ranks, metrics)
    write_table(path, _data(spec, cells, rotations, metrics), readable, [*cells, *rotations], latex)


def _references(spec: ScoreTable, runs: Mapping[Cell, Runs], metrics: Metrics) -> dict[Cell, Runs]:
    """The cells that a table of rated texts works out from the ratings alone."""
    references: dict[Cell, Runs] = {}
    for cell, own in runs.items():
        if "words" in spec and is_on(spec["words"], cell):
            references.update(references_of(cell, own, spec["words"], metrics[cell.metric_name]))
    return references


def _for_readers(
    spec: ScoreTable, cells: Sequence[Cell], rotations: Sequence[Cell], ranks: Ranking, metrics: Metrics
) -> tuple[Grid, Typeset]:
    """The table in Markdown and in LaTeX, where a stand-in goes by its real name."""
    headings = spec.get("headings", {})
    cells, rotations = printed_cells(cells, headings), printed_cells(rotations, headings)
    ranks = Ranking(set(printed_cells(ranks.best, headings)), set(printed_cells(ranks.worse, headings)))
    spec = {
        **spec,
        "title": printed(spec["title"], headings),
        "rows": [printed(row, headings) for row in spec["rows"]],
        "columns": [printed(column, headings) for column in spec["columns"]],
    }
    latex = typeset(spec["title"], spec["corner"], cells, ranks, metrics)
    readable = _readable(spec, cells, rotations, metrics)
    first = [spec["column_note"]] if "column_note" in spec else []
    latex = latex._replace(notes=[*first, *latex.notes, *rotation_notes(rotations)])
    return replace(readable, notes=[*first, *readable.notes]), latex


def _measured(planned: ScoredCell, reader: RunReader, metrics: Metrics) -> Cell:
    cell, files, design = Cell(**planned["cell"]), planned["predictions"], planned.get("design")
    if not files:
        return cell
    runs = reader.runs(files, design)
    if "counts" in planned and not runs.groups:
        return replace(cell, status="missing", n=0, note="Every document is too short for this test.")
    notes = _counts(runs, metrics[cell.metric_name])
    if "counts" in planned:
        notes += battery_counts(planned)
    if design and "asked" in design:
        leaked = reader.size(design["asked"]) - len(runs.groups)
        if leaked > 0:
            notes.append(f"{LEAKED}: {leaked}")
    if runs.task == GRADED:
        notes += blank_counts(runs, design)
    if is_one_seed(files, design):
        notes.append(ONE_SEED)
    if "choice" in planned:
        notes.append(CHOSEN + read_json(Path(planned["choice"]))["chosen"])
    if runs.task == GRADED:
        cell = replace(cell, note="; ".join(notes), model=with_revisions(planned))
        return measured_texts(cell, runs, metrics[cell.metric_name])
    try:
        estimate = runs.estimate(metrics[cell.metric_name])
    except UndefinedScoreError as error:
        raise EnsueError(f"{cell.row} / {cell.column}: {error}") from None
    return replace(cell, **estimate, note="; ".join(notes), model=with_revisions(planned))


def with_revisions(planned: ScoredCell) -> str:
    """The predictions' record has the revision of a model that is not pinned, or a folder's checksum."""
    names = planned["cell"].get("model", "").split(" + ")
    record = Records().of(planned["predictions"][0])
    for file, name in planned.get("unpinned", {}).items():
        if record and (identity := record.models.get(file)):
            revision = identity.removeprefix("revision:")
            names = [f"{name}@{revision}" if each == name else each for each in names]
    return " + ".join(names)


def _counts(runs: Runs, metric: Metric) -> list[str]:
    notes = []
    # A model that always takes the first letter ties in the mean, but in no rotation.
    if ties := fmean(sum(each.is_tie for each in run if not each.rotations) for run in runs.predictions):
        notes.append(f"{GUESSED_TIES if metric.guesses_ties else TIES}: {round(ties, 2):g}")
    if cut := fmean(sum(each.is_cut for each in run) for run in runs.predictions):
        notes.append(f"{CUT}: {round(cut, 2):g}")
    if (groups := len(set(runs.groups))) < FEW_GROUPS:
        are_documents = groups == len({each.document for each in runs.predictions[0]})
        notes.append(f"only {groups} {'test documents' if are_documents else 'groups of test items'}")
    return notes


def _rotation_cells(cell: Cell, runs: Runs, main: str) -> Iterator[Cell]:
    if cell.metric == main and runs.groups and runs.task != GRADED and runs.predictions[0][0].rotations:
        found = list(map(rotation_measures, runs.predictions))
        for name in ROTATION_METRICS:
            value = fmean(each[name] for each in found)
            yield replace(
                cell, metric=name, value=value, std=None, ci_low=None, ci_high=None, paper=None, note=""
            )


def _data(spec: ScoreTable, cells: Sequence[Cell], rotations: Sequence[Cell], metrics: Metrics) -> Grid:
    names = list(dict.fromkeys(cell.metric for cell in cells))
    places = [(column, name) for column in spec["columns"] for name in names]
    header = [column if len(names) == 1 else f"{column}_{name}" for column, name in places]
    further = list(dict.fromkeys((cell.column, cell.metric) for cell in rotations))
    header += map("_".join, further)
    rows = []
    for label in spec["rows"]:
        own = {(cell.column, cell.metric): cell for cell in (*cells, *rotations) if cell.row == label}
        setup = _by_column(
            [(cell, full_setup(cell)) for cell in cells if cell.row == label and not is_derived(cell)]
        )
        values = [_shown(own.get(place), metrics).data for place in (*places, *further)]
        rows.append([label, *values, setup])
    return Grid(spec["title"], [spec["corner"], *header, "setup"], rows)


def _readable(spec: ScoreTable, cells: Sequence[Cell], rotations: Sequence[Cell], metrics: Metrics) -> Grid:
    """A baseline, and each measure of rotations, gets a row under the one that it belongs to."""
    cells = as_shown(cells)
    by_place = {(cell.row, cell.column, cell.metric): cell for cell in cells}
    by_place |= {(c.row, c.column, c.metric): replace(c, status="faithful") for c in rotations}
    places = [(column, name) for column in spec["columns"] for name in metrics]
    header = [column_heading(column, name, metrics) for column, name in places]
    last_metric = list(metrics)[-1]
    rows = []
    for row in spec["rows"]:
        lines = {
            row: [by_place.get((row, column, name)) for column, name in places],
            f"{row} baseline": [by_place.get((row, column, BASELINE + name)) for column, name in places],
        }
        for measure in ROTATION_METRICS:
            has_value = any(cell.value for cell in rotations if (cell.row, cell.metric) == (row, measure))
            if measure in _ALWAYS_SHOWN or has_value:
                # It is the same for each metric, so it stands only under a column's last.
                lines[_rotation_label(row, measure)] = [
                    by_place.get((row, column, measure)) if name == last_metric else None
                    for column, name in places
                ]
        for label, own in lines.items():
            if any(own) or label == row:
                rows.append([label, *(_shown(cell, metrics).text for cell in own)])
    notes = [*_notes(cells, metrics), *rotation_notes(rotations)[:2]]
    return Grid(spec["title"], [spec["corner"], *header], rows, notes)


def _rotation_label(row: str, measure: str) -> str:
    if measure in get_args(Failure):
        return f"{row}: {measure} replies"
    return f"{row}: {measure.replace('_', ' ')}"


def _notes(cells: Sequence[Cell], metrics: Metrics) -> list[str]:
    notes = direction_notes(metrics.values())
    if any(cell.paper is not None for cell in cells):
        notes.append(BRACKETS)
    if any(cell.std is not None for cell in cells):
        notes.append(spread_note(cells))
    notes += _interval_notes(cells, metrics)
    return [*notes, *one_seed_notes(cells), *count_notes(cells), *choice_notes(cells), *setup_notes(cells)]


def _interval_notes(cells: Sequence[Cell], metrics: Metrics) -> list[str]:
    spans = {
        cell: cell.ci_high - cell.ci_low
        for cell in cells
        if cell.ci_high is not None and cell.ci_low is not None and not is_derived(cell)
    }
    if not spans:
        return []
    sizes = [cell.n or 0 for cell in spans]
    items = " to ".join(f"{size:,}" for size in sorted({min(sizes), max(sizes)}))
    if len({metric.scale for metric in metrics.values()}) == 1:
        widest = max(spans, key=lambda cell: spans[cell])
        width = metrics[widest.metric_name].printed(spans[widest])
    else:
        # Widths on different scales cannot be compared.
        widths = []
        for name, metric in metrics.items():
            if own := [span for cell, span in spans.items() if cell.metric_name == name]:
                widths.append(f"{metric.printed(max(own))} in {metric.label}")
        width = ", ".join(widths)
    return [f"Test items: {items}. The widest 95% interval spans {width}."]


def _shown(cell: Cell | None, metrics: Metrics) -> Shown:
    if cell is None or cell.metric in get_args(Failure):
        return shown(cell, decimals=0)
    if cell.metric in ROTATION_METRICS:
        return shown(cell, decimals=1)
    return shown(cell, metrics[cell.metric_name].digits)


def _by_column(remarks: Sequence[tuple[Cell, str]]) -> str:
    """Join what is said of cells, naming columns only where it does not hold for all of them."""
    columns: dict[str, dict[str, None]] = defaultdict(dict)
    for cell, text in remarks:
        prefix = "baseline: " if cell.is_baseline and cell.setup else ""
        columns[prefix + text.removesuffix(".")][cell.column] = None
    every = {cell.column for cell, _ in remarks}
    return ". ".join(
        text if set(own) == every else f"{', '.join(own)}: {text}" for text, own in columns.items()
    )
