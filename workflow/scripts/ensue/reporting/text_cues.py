"""How much of a measure's agreement with the ratings is left without two cues: length, and the system."""

from pathlib import Path

from ensue.datasets.grouped_runs import RunReader
from ensue.metrics.metric import metric_named
from ensue.records.cells import Cell
from ensue.records.specs import RunAudit
from ensue.reporting.grids import Value
from ensue.reporting.headings import printed_audit
from ensue.reporting.table_files import Shown, shown, write_grid
from ensue.reporting.table_notes import as_shown, setup_notes
from ensue.reporting.text_cells import measured_texts

METRIC_OF_COLUMN = {
    "all": "spearman",
    "without length": "spearman_without_length",
    "within each system": "spearman_by_system",
}
NOTE = (
    "Each figure is Spearman's correlation with the ratings. Without length, it is the partial correlation "
    "given the number of words. Within each system, it gains nothing by knowing which system wrote a text."
)


def write_text_cues(path: Path, spec: RunAudit) -> None:
    reader, printed = RunReader(), printed_audit(spec)
    cells: list[Cell] = []
    rows: list[list[Value | Shown]] = []
    for run, printed_run in zip(spec["runs"], printed["runs"], strict=True):
        row: list[Value | Shown] = [Shown(run["label"], printed_run["label"])]
        for column, name in METRIC_OF_COLUMN.items():
            cell, metric = (
                Cell(row=run["label"], column=column, metric=name, **run["labels"]),
                metric_named(name),
            )
            if run["predictions"]:
                cell = measured_texts(cell, reader.runs(run["predictions"], run.get("design")), metric)
            cells.append(cell)
            row.append(shown(cell, metric.digits, mark=""))
        rows.append([*row, run["labels"].get("setup", "missing")])
    title = f"{printed['title']}: with and without cues"
    write_grid(path, title, ["run", *METRIC_OF_COLUMN], rows, [NOTE, *setup_notes(as_shown(cells))], cells)
