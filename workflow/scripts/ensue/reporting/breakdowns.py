"""A table's scores in each category of its items, and paired tests within the categories.

The files call a category a `group`, as users do. Here that word is left to an item's kin.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from ensue.audit.run_comparisons import Comparison, compare, has_score
from ensue.corpora.sheet_files import whole_number
from ensue.datasets.grouped_runs import RunReader, is_one_seed
from ensue.errors import EnsueError
from ensue.metrics.metric import metric_named
from ensue.metrics.model_runs import Runs
from ensue.records.categories import read_categories
from ensue.records.cells import Cell
from ensue.records.contamination import CONTAMINATION, ids_by_status, read_searches
from ensue.records.specs import Breakdown, ScoredCell, run_label
from ensue.reporting.grids import Grid, Value
from ensue.reporting.headings import printed_cells
from ensue.reporting.run_audits import TEST_HEADER, TEST_NOTES, paired_test_cells, paired_tests_grid
from ensue.reporting.score_tables import with_revisions
from ensue.reporting.table_files import write_table
from ensue.reporting.table_notes import (
    ONE_SEED,
    as_shown,
    direction_notes,
    main_metric,
    one_seed_notes,
    setup_notes,
)
from ensue.reporting.text_cells import is_on, measured_texts, references_of
from ensue.tasks import GRADED

MAX_CATEGORIES = 200
EMPTY = "(empty)"


class Part(NamedTuple):
    """One cell of the table, on the items of one category."""

    cell: Cell
    runs: Runs
    # Its measure, if its model lists several.
    measure: str | None = None


def write_breakdown(scores: Path, tests: Path, spec: Breakdown) -> None:
    reader = RunReader()
    ids = _categories(spec)
    parts: list[Part] = []
    cells: list[Cell] = []
    for planned in spec["table"]["cells"]:
        if planned["predictions"]:
            own = list(_parts(planned, ids[planned["cell"]["column"]], reader))
            measure = spec.get("measures", {}).get(planned["predictions"][0])
            parts += (part._replace(measure=measure) for part in own)
            cells += (part.cell for part in own)
            cells += _references(spec, own)
        else:
            cells.append(Cell(**planned["cell"]))
    write_table(scores, _data(spec, cells), _readable(spec, cells, tests), cells)
    _write_tests(tests, spec, parts)


def _references(spec: Breakdown, parts: Sequence[Part]) -> Iterator[Cell]:
    """Those of rated texts, within each category. They follow the baseline."""
    words = spec["table"].get("words")
    for part in parts:
        if words and is_on(words, part.cell):
            metric = metric_named(part.cell.metric_name)
            yield from (cell for cell, _ in references_of(part.cell, part.runs, words, metric))


def _categories(spec: Breakdown) -> dict[str, dict[str, set[str]]]:
    """For each column of the table, the ids in each category."""
    searches = spec.get("searches", {})
    headers = [header for header in spec["by"] if header != CONTAMINATION or not searches]
    tests = {
        each["cell"]["column"]: each["design"]["items"] for each in spec["table"]["cells"] if "design" in each
    }
    categories = {}
    for column, test in tests.items():
        ids = _ids_by_category(Path(spec["categories"][column]), headers) if headers else {}
        if searches:
            by_status = ids_by_status(read_searches(searches[test]), test)
            ids |= {f"{CONTAMINATION}={status}": own for status, own in by_status.items() if own}
        categories[column] = ids
    return categories


def _ids_by_category(file: Path, by: Sequence[str]) -> dict[str, set[str]]:
    """A category is named as in `Culture=1`."""
    found, cells_by_id = {}, read_categories(file)
    for header in by:
        ids = defaultdict(set)
        for id, cells in cells_by_id.items():
            ids[cells[header] or EMPTY].add(id)
        if len(ids) > MAX_CATEGORIES:
            raise EnsueError(f"by: '{header}' has {len(ids):,} values, and the limit is {MAX_CATEGORIES}.")
        for value in sorted(ids, key=lambda value: (whole_number(value) or 0, value)):
            found[f"{header}={value}"] = ids[value]
    return found


def _parts(planned: ScoredCell, ids: Mapping[str, set[str]], reader: RunReader) -> Iterator[Part]:
    files, design = planned["predictions"], planned["design"]
    whole = replace(Cell(**planned["cell"]), model=with_revisions(planned))
    if is_one_seed(files, design):
        whole = replace(whole, note=ONE_SEED)
    metric = metric_named(whole.metric_name)
    for category, own in ids.items():
        runs = reader.runs(files, design).on_items(own)
        cell = replace(whole, category=category, n=len(runs.groups))
        if runs.groups and runs.task == GRADED:
            yield Part(measured_texts(cell, runs, metric), runs)
        elif has_score(runs, metric):
            yield Part(replace(cell, **runs.estimate(metric)), runs)
        elif runs.groups:
            yield Part(replace(cell, note=f"{metric.label} is undefined on these items"), runs)


def _data(spec: Breakdown, cells: Sequence[Cell]) -> Grid:
    rows: list[list[Value]] = []
    for cell in cells:
        metric = metric_named(cell.metric_name)
        numbers = [
            None if each is None else round(each, metric.digits)
            for each in (cell.value, cell.ci_low, cell.ci_high)
        ]
        rows.append([cell.row, cell.column, cell.category, cell.metric, *numbers, cell.n, cell.setup])
    header = [spec["table"]["corner"], "test", "group", "metric", "value", "ci_low", "ci_high", "n", "setup"]
    return Grid(spec["title"], header, rows)


def _readable(spec: Breakdown, cells: Sequence[Cell], tests: Path) -> Grid:
    """A row for each category, and a column for each model."""
    cells = printed_cells(as_shown(cells), spec["table"].get("headings", {}))
    measured = [cell for cell in cells if cell.category]
    models = list(dict.fromkeys(cell.row for cell in measured))
    lines: dict[tuple[str, str, str], dict[str, Cell]] = defaultdict(dict)
    for cell in measured:
        lines[cell.column, cell.category, cell.metric][cell.row] = cell
    rows: list[list[Value]] = []
    for (test, category, name), own in lines.items():
        sizes = sorted({cell.n or 0 for cell in own.values()})
        items = f"{sizes[0]:,}" if len(sizes) == 1 else f"{sizes[0]:,} to {sizes[-1]:,}"
        scores = [_with_interval(own.get(model)) for model in models]
        rows.append([test, category, metric_named(name).label, items, *scores])
    metrics = map(metric_named, dict.fromkeys(cell.metric_name for cell in measured))
    notes = [
        f"The 95% interval is in brackets. {tests.name} compares the models within each group.",
        *direction_notes(metrics),
        *one_seed_notes(cells),
        *setup_notes(cells),
    ]
    return Grid(spec["title"], ["test", "group", "metric", "items", *models], rows, notes)


def _with_interval(cell: Cell | None) -> str:
    if cell is None or cell.value is None or cell.ci_low is None or cell.ci_high is None:
        return "-"
    value, low, high = map(metric_named(cell.metric_name).printed, (cell.value, cell.ci_low, cell.ci_high))
    return f"{value} ({low} to {high})"


def _pairs(parts: Sequence[Part]) -> Iterator[tuple[Cell, Cell, Comparison]]:
    """Each two models in each category of a test set, by the table's first main metric."""
    main = main_metric([part.cell for part in parts])
    rivals = defaultdict(list)
    for part in parts:
        if part.cell.metric == main:
            rivals[part.cell.column, part.cell.category].append(part)
    for own in rivals.values():
        for one, other in combinations(own, 2):
            # Testing one measure against another would only weaken the tests between models.
            if one.measure and other.measure and one.measure != other.measure:
                continue
            metric = metric_named(one.cell.metric)
            first, second = one.runs.shared_with(other.runs), other.runs.shared_with(one.runs)
            # Items that are all kin give no measure of chance.
            if len(set(first.groups)) > 1 and has_score(first, metric) and has_score(second, metric):
                labels = [run_label(part.cell.row, part.cell.column, False) for part in (one, other)]
                yield one.cell, other.cell, Comparison(labels[0], labels[1], first, second, metric)


def _write_tests(path: Path, spec: Breakdown, parts: Sequence[Part]) -> None:
    pairs = list(_pairs(parts))
    tests = compare([comparison for *_, comparison in pairs], spec["alpha"])
    cells: list[Cell] = []
    data: list[list[Value]] = []
    shown = []
    for (*sides, _), test in zip(pairs, tests, strict=True):
        own, row = paired_test_cells(
            test,
            is_faithful=all(side.status == "faithful" for side in sides),
            setups=[side.setup for side in sides],
            has_one_seed=any(ONE_SEED in side.note for side in sides),
        )
        cells += (replace(cell, category=sides[0].category) for cell in own)
        data.append([sides[0].category, *row])
        first, second = printed_cells(sides, spec["table"].get("headings", {}))
        names = [run_label(side.row, side.column, False) for side in (first, second)]
        shown.append(test | {"first": names[0], "second": names[1]})
    title = f"{spec['title']}: paired tests"
    grid = paired_tests_grid(title, shown, TEST_NOTES)
    rows = [[line[0], *row] for line, row in zip(data, grid.rows, strict=True)]
    readable = Grid(title, ["group", *grid.header], rows, grid.notes)
    write_table(path, Grid(title, ["group", *TEST_HEADER], data), readable, cells)
