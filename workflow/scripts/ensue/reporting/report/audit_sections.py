"""The audits as the page tells them.

A table on disk may have been built with other settings, or from data that has changed since. So only those
planned runs are audited that still give the table's scores.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import Any

from ensue.audit import findings
from ensue.audit.datasets import audit_dataset
from ensue.audit.run_comparisons import BALANCED, audit_runs
from ensue.audit.store import Audit, PairedTest, RunFindings
from ensue.datasets.grouped_runs import RunReader
from ensue.metrics.computation import UndefinedScoreError, value_of
from ensue.metrics.metric import Metric, metric_named
from ensue.records.cells import Cell, Estimate
from ensue.records.cues import NEUTRAL
from ensue.records.files import read_json_lines
from ensue.records.items import read_items
from ensue.records.specs import AuditedDataset, AuditedRun, AuditSettings, RunAudit
from ensue.reporting.dataset_audits import COLUMNS, NOTES, audit_row, flaw_counts
from ensue.reporting.derived_cells import is_derived
from ensue.reporting.grids import Grid
from ensue.reporting.headings import printed_audit, printed_findings
from ensue.reporting.report.explanations import CUE, paired_test_in_words, run_name
from ensue.reporting.report.pictures import Audited
from ensue.reporting.run_audits import (
    CUE_NOTE,
    SUBSET_NOTES,
    TEST_NOTES,
    one_seed_runs,
    paired_tests_grid,
    seed_notes,
)
from ensue.reporting.table_notes import LEAKED

TOLD_AT_MOST = 4
INTERVAL_NOTE = "The intervals are not corrected, so one may leave out 0 where the test says no."


def on_disk(dataset: AuditedDataset) -> AuditedDataset:
    files = {split: file for split, file in dataset["files"].items() if Path(file).is_file()}
    return {**dataset, "files": files}


def matched_runs(spec: RunAudit, cells: Sequence[Cell]) -> tuple[RunAudit, int]:
    """Return `spec` with just the runs that give the `cells`, and how many measured cells have none."""
    metric, answers = metric_named(spec["metric"]), cache(_answers)
    reader = RunReader()
    measured = {
        (cell.row, cell.column, cell.is_baseline): cell
        for cell in cells
        if cell.value is not None and not is_derived(cell) and cell.metric_name == metric.name
    }

    def is_behind(run: AuditedRun, cell: Cell | None) -> bool:
        if cell is None or not run["predictions"] or run["labels"]["setup"] != cell.setup:
            return False
        tests = [run["test"], spec["datasets"][run["dataset"]]["files"]["test"]]
        design = run["design"]
        needed = [*tests, design["items"], *run["predictions"]]
        if not all(Path(file).is_file() for file in needed):
            return False
        tested, whole = map(answers, tests)
        if LEAKED in cell.note:
            answered = {item for item, _, _ in _answered(run["predictions"][0])}
            tested = [answer for answer in tested if answer[0] in answered]
        if not set(tested) <= set(whole) or any(_answered(file) != tested for file in run["predictions"]):
            return False
        try:
            value = fmean(
                value_of(metric, each) for each in reader.runs(run["predictions"], design).predictions
            )
        except UndefinedScoreError:
            return False
        return abs(value - (cell.value or 0)) < 1e-3

    runs = [r for r in spec["runs"] if is_behind(r, measured.get((r["row"], r["column"], r["is_baseline"])))]
    tested = {run["dataset"] for run in runs}
    datasets = {folder: on_disk(each) for folder, each in spec["datasets"].items() if folder in tested}
    return {**spec, "runs": runs, "datasets": datasets}, len(measured) - len(runs)


def _answers(file: str) -> list[tuple[str, str, int]]:
    items = read_items(Path(file))
    return [(item.id, *pair) for item in items for pair in zip(item.candidates, item.labels, strict=True)]


def _answered(file: str) -> list[tuple[str, str, int]]:
    return [(line["item"], line["candidate"], line["label"]) for line in read_json_lines(Path(file))]


def describe_datasets(planned: Sequence[AuditedDataset], settings: AuditSettings) -> dict[str, Any]:
    audits = {each["name"]: audit_dataset(each, settings) for each in map(on_disk, planned) if each["files"]}
    encoder_notes = {each["name"]: each.get("encoder_note") for each in planned}
    rows = [audit_row(name, audit) for name, audit in audits.items()]
    each = [
        {
            "name": name,
            "is_tested_on": audit["judged_on"] == "test",
            "has_cue": bool(findings.cues_with(audit, "found")),
            "headline": findings.headline(audit),
            "basis": " ".join(filter(None, [findings.basis(audit), encoder_notes[name]])),
            "cues": findings.cue_findings(audit),
            "flaws": list(findings.flaw_findings(audit)),
            "leaks": flaw_counts(audit)["overlap"],
        }
        for name, audit in audits.items()
    ]
    return {"grid": Grid("", ["dataset", *COLUMNS], rows, NOTES), "each": each}


def describe_runs(spec: RunAudit) -> dict[str, Any]:
    """`spec` holds only runs whose files are there."""
    audit, metric = printed_findings(audit_runs(spec), spec), metric_named(spec["metric"])
    spec = printed_audit(spec)
    datasets = {name: audit_dataset(each, spec["settings"]) for name, each in spec["datasets"].items()}
    cues = dict.fromkeys(
        ["length", *(cue for each in datasets.values() for cue in findings.cues_with(each, "found"))]
    )
    neutral = [NEUTRAL] if all(NEUTRAL in score for score in audit["scores"].values()) else []
    columns = [
        "all",
        *neutral,
        BALANCED,
        *(f"{cue} {outcome}" for cue in cues for outcome in ("holds", "fails")),
    ]
    rows = [
        (label, [_shown(score[name], metric) for name in columns]) for label, score in audit["scores"].items()
    ]
    tests, alpha = audit["comparisons"], spec["settings"]["alpha"]
    alone = one_seed_runs(spec["runs"])
    return {
        "meanings": _reliance(spec, audit["scores"], datasets, metric),
        "tested": _tested(tests, metric),
        "subsets": {"corner": "run", "columns": columns, "rows": rows},
        "subset_notes": SUBSET_NOTES,
        "tests": paired_tests_grid(
            "", tests, [*TEST_NOTES, *seed_notes(spec["runs"]), CUE_NOTE, INTERVAL_NOTE]
        ),
        "pairs": [
            [
                test["first"],
                run_name(test["second"]),
                paired_test_in_words(test, metric, len(tests), alpha, alone),
            ]
            for test in tests
        ],
        "audited": _audited(spec, audit),
    }


def _audited(spec: RunAudit, audit: RunFindings) -> dict[tuple[str, str], Audited]:
    """A run's lead over the context-free baseline gives that baseline's score in the table's own metric."""
    leads = {test["first"]: test["value"] for test in audit["comparisons"] if test["second"].startswith(CUE)}
    found = {}
    for run in spec["runs"]:
        if run["is_baseline"]:
            continue
        score, lead = audit["scores"][run["label"]], leads.get(run["label"])
        context_free = None if lead is None else score["all"]["value"] - lead
        found[run["row"], run["column"]] = Audited(score.get(NEUTRAL), context_free)
    return found


def _reliance(
    spec: RunAudit, scores: Mapping[str, dict[str, Estimate]], datasets: Mapping[str, Audit], metric: Metric
) -> list[str]:
    sentences = []
    for folder, audit in datasets.items():
        labels = [run["label"] for run in spec["runs"] if run["dataset"] == folder]
        best = max(labels, key=lambda label: metric.merit(scores[label]["all"]["value"]))
        if text := findings.reliance(scores[best], audit, metric):
            sentences.append(f"On {spec['datasets'][folder]['name']}, the best run ({best}) {text}")
    return sentences[:TOLD_AT_MOST]


def _tested(tests: Sequence[PairedTest], metric: Metric) -> str:
    against_cues = [test for test in tests if test["second"].startswith(CUE)]
    others = [test for test in tests if not test["second"].startswith(CUE)]
    ahead = sum(test["significant"] and metric.merit(test["value"]) > 0 for test in against_cues)
    text = f"Runs that significantly beat the best context-free baseline: {ahead} of {len(against_cues)}."
    if others:
        count = sum(test["significant"] for test in others)
        text += f" Significant differences between runs: {count} of {len(others)}."
        if count < len(others):
            text += " The rest could be luck."
    return text


def _shown(score: Estimate, metric: Metric) -> dict[str, str] | None:
    if not score["n"]:
        return None
    value, low, high = (metric.printed(score[key]) for key in ("value", "ci_low", "ci_high"))
    return {"value": value, "interval": f"{low} to {high}", "items": f"{score['n']:,}"}
