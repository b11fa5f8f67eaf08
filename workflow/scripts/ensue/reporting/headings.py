"""Putting the printed names of stand-ins in the place of a table's labels. CSV files keep the labels."""

from collections.abc import Iterable
from dataclasses import replace

from ensue.audit.store import RunFindings
from ensue.records.cells import Cell
from ensue.records.specs import AuditedRun, Headings, RunAudit, run_label


def printed(label: str, headings: Headings) -> str:
    return headings.get(label, label)


def printed_cells(cells: Iterable[Cell], headings: Headings) -> list[Cell]:
    return [
        replace(cell, row=printed(cell.row, headings), column=printed(cell.column, headings))
        for cell in cells
    ]


def printed_audit(spec: RunAudit) -> RunAudit:
    headings = spec.get("headings", {})

    def printed_run(run: AuditedRun) -> AuditedRun:
        row, column = printed(run["row"], headings), printed(run["column"], headings)
        return {**run, "row": row, "column": column, "label": run_label(row, column, run["is_baseline"])}

    runs = list(map(printed_run, spec["runs"]))
    return {**spec, "title": printed(spec["title"], headings), "runs": runs}


def printed_findings(findings: RunFindings, spec: RunAudit) -> RunFindings:
    """`findings` are those of `spec`, before its labels were replaced."""
    pairs = zip(spec["runs"], printed_audit(spec)["runs"], strict=True)
    labels = {run["label"]: shown["label"] for run, shown in pairs}
    return {
        **findings,
        "scores": {labels[label]: scores for label, scores in findings["scores"].items()},
        "comparisons": [
            {**test, "first": printed(test["first"], labels), "second": printed(test["second"], labels)}
            for test in findings["comparisons"]
        ],
    }
