"""The audits, as the page tells them."""

from collections.abc import Mapping, Sequence
from typing import Any

from ensue.audit import findings
from ensue.audit.datasets import audit_dataset
from ensue.audit.findings import number, p_value
from ensue.audit.runs import audit_runs
from ensue.audit.subsets import BALANCED
from ensue.reporting.dataset_audits import COLUMNS, NOTES, flaw_counts, shown_cue
from ensue.reporting.grids import Grid
from ensue.reporting.report.matching import on_disk
from ensue.reporting.run_audits import CUE_NOTE, SUBSET_NOTES, TEST_NOTES

Layout = Mapping[str, Any]
TOLD_AT_MOST = 4


def describe_datasets(planned: Sequence[Layout], settings: Layout) -> dict[str, Any]:
    audits = {each["name"]: audit_dataset(each, settings) for each in map(on_disk, planned) if each["files"]}
    rows = [
        [name, *(shown_cue(cue, audit) for cue in audit["cues"].values()), *flaw_counts(audit).values()]
        for name, audit in audits.items()
    ]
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


def describe_runs(layout: Layout) -> dict[str, Any]:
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
        "tests": Grid(
            "",
            ["first", "second", "difference", "95% interval", "p", "significant"],
            list(map(_test_row, tests)),
            [*TEST_NOTES, CUE_NOTE],
        ),
    }


def _reliance(layout: Layout, scores: Layout, datasets: Layout) -> list[str]:
    sentences = []
    for folder, audit in datasets.items():
        labels = [run["label"] for run in layout["runs"] if run["dataset"] == folder]
        best = max(labels, key=lambda label: scores[label]["all"]["value"])
        if text := findings.reliance(scores[best], audit, layout["metric"]):
            sentences.append(f"On {layout['datasets'][folder]['name']}, the best run ({best}) {text}")
    return sentences[:TOLD_AT_MOST]


def _tested(tests: Sequence[Layout]) -> str:
    against_cues = [test for test in tests if test["second"].startswith("cue: ")]
    others = [test for test in tests if not test["second"].startswith("cue: ")]
    ahead = sum(test["significant"] and test["value"] > 0 for test in against_cues)
    text = f"Runs that significantly beat the best context-free baseline: {ahead} of {len(against_cues)}."
    if others:
        count = sum(test["significant"] for test in others)
        text += f" Significant differences between runs: {count} of {len(others)}. The rest could be luck."
    return text.removesuffix(" The rest could be luck.") if all(t["significant"] for t in others) else text


def _shown(score: Layout, metric: str) -> dict[str, Any] | None:
    if not score["n"]:
        return None
    value, low, high = (number(score[key], metric) for key in ("value", "ci_low", "ci_high"))
    return {"value": value, "interval": f"{low} to {high}", "items": f"{score['n']:,}"}


def _test_row(test: Layout) -> list[str]:
    value, low, high = (number(test[key], test["metric"], "+") for key in ("value", "low", "high"))
    verdict = "yes" if test["significant"] else "no"
    return [test["first"], test["second"], value, f"{low} to {high}", p_value(test["p_holm"]), verdict]
