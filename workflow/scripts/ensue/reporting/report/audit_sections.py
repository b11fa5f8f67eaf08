"""The audits as the page tells them.

A table on disk may have been built with other settings, or from data that has changed since. So only those
planned runs are audited that still give the table's scores.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import Any

from ensue.audit import findings
from ensue.audit.datasets import audit_dataset
from ensue.datasets.grouped_runs import RunReader
from ensue.metrics.computation import UndefinedScoreError, value_of
from ensue.metrics.metric import metric_named
from ensue.records.cells import Cell
from ensue.records.files import read_json_lines
from ensue.records.items import read_items
from ensue.records.specs import AuditedDataset, AuditedRun, AuditSettings, RunAudit
from ensue.reporting.dataset_audits import COLUMNS, NOTES, audit_row, flaw_counts
from ensue.reporting.derived_cells import is_derived
from ensue.reporting.grids import Grid
from ensue.reporting.table_notes import LEAKED
from ensue.reporting.text_cells import is_reference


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
        if cell.value is not None
        and cell.metric_name == metric.name
        and not (is_derived(cell) or is_reference(cell))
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
                value_of(metric, each) for each in reader.runs(run["predictions"], design).scored.predictions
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
    notes = {each["name"]: _notes(each) for each in planned}
    rows = [audit_row(name, audit) for name, audit in audits.items()]
    each = [
        {
            "name": name,
            "is_tested_on": audit["judged_on"] == "test",
            "has_cue": bool(findings.cues_with(audit, "found")),
            "headline": findings.headline(audit),
            "basis": " ".join([findings.basis(audit), *notes[name]]),
            "cues": findings.cue_findings(audit),
            "flaws": list(findings.flaw_findings(audit)),
            "leaks": flaw_counts(audit)["overlap"],
        }
        for name, audit in audits.items()
    ]
    return {"grid": Grid("", ["dataset", *COLUMNS], rows, NOTES), "each": each}


def _notes(dataset: AuditedDataset) -> list[str]:
    notes = [dataset["encoder_note"]] if "encoder_note" in dataset else []
    if unbuilt := [split for split in dataset["files"] if split not in on_disk(dataset)["files"]]:
        notes.append(
            f"Not built yet, and so left out of this audit: {', '.join(unbuilt)}. "
            "Ask for a table on this dataset together with the report, and they will count."
        )
    return notes
