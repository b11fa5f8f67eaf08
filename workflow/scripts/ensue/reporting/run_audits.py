"""Scores on subsets of a test set, and paired tests between runs, as tables."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from ensue.audit.baselines import BASELINES
from ensue.audit.findings import p_value
from ensue.audit.run_comparisons import BALANCED, Comparison, audit_runs, compare, has_score
from ensue.audit.store import PairedTest, RunFindings
from ensue.datasets.grouped_runs import RunReader, is_one_seed
from ensue.errors import EnsueError
from ensue.metrics.metric import metric_named
from ensue.records.cells import Cell, Status
from ensue.records.cues import ENCODED, NEUTRAL
from ensue.records.specs import ComparedRun, Labels, RunAudit, RunComparisons
from ensue.reporting.grids import Grid, Value
from ensue.reporting.headings import printed_audit, printed_findings
from ensue.reporting.table_files import write_table
from ensue.reporting.table_notes import COVERED, ONE_SEED, direction_notes, one_seed_note
from ensue.reporting.text_cues import write_text_cues
from ensue.tasks import GRADED

SUBSETS = (
    "all",
    BALANCED,
    NEUTRAL,
    *(f"{cue} {outcome}" for cue in BASELINES for outcome in ("holds", "fails")),
)
SUBSET_NOTES = [
    "A cue holds where its context-free baseline is right, and fails elsewhere, ties included.",
    "On the length-balanced items, length says nothing of the answer.",
    "On the cue-neutral items, a stack of cues is at chance.",
]
TEST_NOTES = [
    "The difference is the first score minus the second.",
    "p is from a two-sided paired t-test, with Holm's correction for all tests here.",
    COVERED,
]
TEST_HEADER = (
    "first",
    "second",
    "metric",
    "difference",
    "ci_low",
    "ci_high",
    "p",
    "p_holm",
    "significant",
    "setup",
)
CUE_NOTE = "A cue stands for the best context-free baseline, which guesses at its ties."


def write_run_audits(cues: Path, significance: Path, spec: RunAudit) -> None:
    audit = audit_runs(spec)
    if spec["task"] == GRADED.name:
        write_text_cues(cues, spec)
    else:
        _write_subsets(cues, spec, audit)
    shown = printed_audit(spec)
    tests = printed_findings(audit, spec)["comparisons"]
    readable = _readable_tests(f"{shown['title']}: paired tests", tests, shown["runs"])
    _write_tests(significance, audit["comparisons"], spec["runs"], readable)


def write_comparisons(path: Path, spec: RunComparisons) -> None:
    """Test the pairs of runs that a user named, or those of a battery."""
    reader = RunReader(any_order=True)
    pairs = [
        _comparison(one, other, reader, spec.get("metric"))
        for one, other in spec["pairs"]
        if _has_items(one, reader) and _has_items(other, reader)
    ]
    runs = {run["label"]: run for pair in spec["pairs"] for run in pair}
    # A measure that gives every text the same score has no correlation to test.
    pairs = [
        pair for pair in pairs if has_score(pair.first, pair.metric) and has_score(pair.second, pair.metric)
    ]
    tests = compare(pairs, spec["settings"]["alpha"])
    chosen = list(runs.values())
    title = spec.get("title", "Paired tests of the chosen runs")
    _write_tests(path, tests, chosen, _readable_tests(title, tests, chosen))


def _has_items(run: ComparedRun, reader: RunReader) -> bool:
    """A test of the battery has none if every document is too short for it."""
    return bool(run["predictions"]) and ("design" not in run or reader.size(run["design"]["items"]) > 0)


def one_seed_runs(runs: Iterable[ComparedRun]) -> list[str]:
    """The labels of the random methods that were run with one seed."""
    return [run["label"] for run in runs if is_one_seed(run["predictions"], run.get("design"))]


def neutral_notes(spec: RunAudit, audit: RunFindings) -> list[str]:
    """Which cues the cue-neutral items are neutral to, and which encoder had a part in that."""
    notes = [f"The cue-neutral items are neutral to these cues: {', '.join(audit['cues'])}."]
    if ENCODED not in audit["cues"]:
        return [*notes, "The encoded candidate is not among them, because of `skip` or `audit.cues`."]
    names: dict[str, dict[str, None]] = defaultdict(dict)
    for dataset in spec["datasets"].values():
        if "encoder_note" in dataset:
            # A corpus is named once, and not for each of its configurations.
            names[dataset["encoder_note"]][dataset["name"].split()[0]] = None
    return [*notes, *(f"{', '.join(own)}: {note}" for note, own in names.items())]


def seed_notes(runs: Sequence[ComparedRun]) -> list[str]:
    single = one_seed_runs(runs)
    if not single:
        return []
    is_every_run = len(single) == sum(bool(run["predictions"]) for run in runs)
    return [one_seed_note("" if is_every_run else ", ".join(single))]


def _comparison(
    one: ComparedRun, other: ComparedRun, reader: RunReader, metric_name: str | None
) -> Comparison:
    first, second = (reader.runs(run["predictions"], run.get("design")) for run in (one, other))
    metric = metric_named(metric_name or first.task.default_metric)
    has_answers = bool(first.scored.groups and second.scored.groups)
    # Ensue leaves items out for a reason. What a user's file lacks may have been lost.
    if "design" in other:
        first = first.shared_with(second)
    if "design" in one:
        second = second.shared_with(first)
    if (has_answers and not first.questions) or first.questions != second.questions:
        raise EnsueError(
            f"{one['label']} and {other['label']} do not answer the same items with the same labels."
        )
    return Comparison(one["label"], other["label"], first, second, metric)


def _write_subsets(path: Path, spec: RunAudit, audit: RunFindings) -> None:
    metric, scores, cells = metric_named(spec["metric"]), audit["scores"], []
    single = one_seed_runs(spec["runs"])
    data: list[list[Value]] = []
    readable: list[list[Value]] = []
    shown = printed_audit(spec)
    for run, printed_run in zip(spec["runs"], shown["runs"], strict=True):
        label, found = run["label"], scores.get(run["label"], {})
        own = [
            Cell(row=label, column=name, metric=metric.name, **found.get(name, {}), **run["labels"])
            for name in SUBSETS
        ]
        if label in single:
            own = [replace(cell, note=ONE_SEED) for cell in own]
        cells += own
        values = [None if cell.value is None else float(metric.printed(cell.value)) for cell in own]
        data.append([label, *values, run["labels"].get("setup", "missing")])
        if found:
            texts = ["-" if c.value is None else f"{metric.printed(c.value)} ({c.n:,})" for c in own]
            readable.append([printed_run["label"], *texts])
    title, header = f"{shown['title']}: with and without cues", ["run", *SUBSETS]
    absences = _absences(run["labels"] for run in spec["runs"])
    notes = ["The number of items is in brackets.", *direction_notes([metric]), *SUBSET_NOTES]
    if scores:
        notes += neutral_notes(spec, audit)
    notes += [*seed_notes(shown["runs"]), *absences]
    write_table(path, Grid(title, [*header, "setup"], data), Grid(title, header, readable, notes), cells)


def _write_tests(
    path: Path, tests: Sequence[PairedTest], runs: Sequence[ComparedRun], readable: Grid
) -> None:
    labels, single = {run["label"]: run["labels"] for run in runs}, set(one_seed_runs(runs))
    cells = []
    data: list[list[Value]] = []
    for test in tests:
        names = [test["first"], test["second"]]
        sides = [labels[name] for name in names if name in labels]
        own, row = paired_test_cells(
            test,
            is_faithful=all(side["status"] == "faithful" for side in sides),
            setups=[side["setup"] for side in sides],
            has_one_seed=not single.isdisjoint(names),
        )
        cells += own
        data.append(row)
    write_table(path, Grid(readable.title, list(TEST_HEADER), data), readable, cells)


def paired_test_cells(
    test: PairedTest, is_faithful: bool, setups: Sequence[str], has_one_seed: bool
) -> tuple[list[Cell], list[Value]]:
    """A test's cells, and its row under `TEST_HEADER`."""
    first, second, metric = test["first"], test["second"], test["metric"]
    status: Status = "faithful" if is_faithful else "substitute"
    setup = " against ".join(dict.fromkeys(setups))
    value, low, high = numbers = test["value"], test["low"], test["high"]
    p, p_holm = _rounded_up(test["p"]), _rounded_up(test["p_holm"])
    note = ONE_SEED if has_one_seed else ""
    cell = partial(Cell, row=first, column=second, n=test["n"], status=status, setup=setup, note=note)
    cells = [
        cell(metric=f"{metric}_difference", value=value, ci_low=low, ci_high=high),
        cell(metric="p", value=p),
        cell(metric="p_holm", value=p_holm),
    ]
    verdict = "yes" if test["significant"] else "no"
    how = "; ".join(filter(None, [setup, note]))
    return cells, [first, second, metric, *(round(each, 4) for each in numbers), p, p_holm, verdict, how]


def _readable_tests(title: str, tests: Sequence[PairedTest], runs: Sequence[ComparedRun]) -> Grid:
    labels = {run["label"]: run["labels"] for run in runs}
    notes = [*TEST_NOTES, *seed_notes(runs)]
    if any(test["second"] not in labels for test in tests):
        notes.append(CUE_NOTE)
    return paired_tests_grid(title, tests, [*notes, *_absences(labels.values())])


def paired_tests_grid(title: str, tests: Sequence[PairedTest], notes: Sequence[str]) -> Grid:
    metrics = {name: metric_named(name) for name in dict.fromkeys(test["metric"] for test in tests)}
    # Tables of rated texts often have several metrics, of which only the first is tested.
    tested = [f"The score is {each.full_label}." for each in metrics.values() if GRADED.name in each.tasks]
    notes = [*tested, *notes, *direction_notes(metrics.values())]
    rows = []
    for test in tests:
        value, low, high = (
            metrics[test["metric"]].printed(test[key], "+") for key in ("value", "low", "high")
        )
        p, verdict = p_value(test["p_holm"]), "yes" if test["significant"] else "no"
        rows.append([test["first"], test["second"], value, f"{low} to {high}", p, verdict])
    return Grid(title, ["first", "second", "difference", "95% interval", "p", "significant"], rows, notes)


def _rounded_up(p: float) -> float:
    """Cells keep four decimals, and no p-value is zero."""
    return max(round(p, 4), 0.0001)


def _absences(labels: Iterable[Labels]) -> list[str]:
    notes = (each["note"] for each in labels if each["status"] == "missing")
    return [f"Some runs are missing. {note}" for note in dict.fromkeys(notes)]
