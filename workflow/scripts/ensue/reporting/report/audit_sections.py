"""The audits, as the page tells them."""

from collections.abc import Mapping, Sequence
from typing import Any

from ensue.audit import findings
from ensue.audit.datasets import audit_dataset
from ensue.audit.findings import number
from ensue.audit.runs import BALANCED, audit_runs
from ensue.audit.store import Audit, PairedTest
from ensue.records.cells import Estimate
from ensue.records.layouts import AuditedDataset, AuditSettings, RunAudit
from ensue.reporting.dataset_audits import COLUMNS, NOTES, audit_row, flaw_counts
from ensue.reporting.grids import Grid
from ensue.reporting.report.matching import on_disk
from ensue.reporting.run_audits import CUE_NOTE, SUBSET_NOTES, TEST_NOTES, paired_tests_grid

TOLD_AT_MOST = 4


def describe_datasets(planned: Sequence[AuditedDataset], settings: AuditSettings) -> dict[str, Any]:
    audits = {each["name"]: audit_dataset(each, settings) for each in map(on_disk, planned) if each["files"]}
    rows = [audit_row(name, audit) for name, audit in audits.items()]
    each = [
        {
            "name": name,
            "is_tested_on": audit["judged_on"] == "test",
            "has_cue": bool(findings.cues_with(audit, "found")),
            "headline": findings.headline(audit),
            "basis": findings.basis(audit),
            "cues": findings.cue_findings(audit),
            "flaws": list(findings.flaw_findings(audit)),
            "leaks": flaw_counts(audit)["overlap"],
        }
        for name, audit in audits.items()
    ]
    return {"grid": Grid("", ["dataset", *COLUMNS], rows, NOTES), "each": each}


def describe_runs(layout: RunAudit) -> dict[str, Any]:
    """`layout` holds only runs whose files are there."""
    audit, metric = audit_runs(layout), layout["metric"]
    datasets = {name: audit_dataset(each, layout["settings"]) for name, each in layout["datasets"].items()}
    cues = dict.fromkeys(
        ["length", *(cue for each in datasets.values() for cue in findings.cues_with(each, "found"))]
    )
    columns = ["all", BALANCED, *(f"{cue} {outcome}" for cue in cues for outcome in ("holds", "fails"))]
    rows = [
        (label, [_shown(score[name], metric) for name in columns]) for label, score in audit["scores"].items()
    ]
    tests = audit["comparisons"]
    return {
        "meanings": _reliance(layout, audit["scores"], datasets),
        "tested": _tested(tests),
        "subsets": {"corner": "run", "columns": columns, "rows": rows},
        "subset_notes": SUBSET_NOTES,
        "tests": paired_tests_grid("", tests, [*TEST_NOTES, CUE_NOTE]),
    }


def _reliance(
    layout: RunAudit, scores: Mapping[str, dict[str, Estimate]], datasets: Mapping[str, Audit]
) -> list[str]:
    sentences = []
    for folder, audit in datasets.items():
        labels = [run["label"] for run in layout["runs"] if run["dataset"] == folder]
        best = max(labels, key=lambda label: scores[label]["all"]["value"])
        if text := findings.reliance(scores[best], audit, layout["metric"]):
            sentences.append(f"On {layout['datasets'][folder]['name']}, the best run ({best}) {text}")
    return sentences[:TOLD_AT_MOST]


def _tested(tests: Sequence[PairedTest]) -> str:
    against_cues = [test for test in tests if test["second"].startswith("cue: ")]
    others = [test for test in tests if not test["second"].startswith("cue: ")]
    ahead = sum(test["significant"] and test["value"] > 0 for test in against_cues)
    text = f"Runs that significantly beat the best context-free baseline: {ahead} of {len(against_cues)}."
    if others:
        count = sum(test["significant"] for test in others)
        text += f" Significant differences between runs: {count} of {len(others)}. The rest could be luck."
    return text.removesuffix(" The rest could be luck.") if all(t["significant"] for t in others) else text


def _shown(score: Estimate, metric: str) -> dict[str, str] | None:
    if not score["n"]:
        return None
    value, low, high = (number(score[key], metric) for key in ("value", "ci_low", "ci_high"))
    return {"value": value, "interval": f"{low} to {high}", "items": f"{score['n']:,}"}
