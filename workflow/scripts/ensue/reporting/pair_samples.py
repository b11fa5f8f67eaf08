"""The coherence paper's tables of example pairs."""

from dataclasses import replace
from pathlib import Path

from ensue.datasets.derived import sample
from ensue.records.cells import Cell
from ensue.records.specs import SampleTable
from ensue.reporting.quoting import Quoting
from ensue.reporting.table_files import Row, warn_of_missing, write_grid

HEADER = ["id", "source", "prompt", "target", "position", "class"]
KEY = (
    "The paper calls the context the prompt, and the candidate the target. "
    "The class is 1 if the candidate stands next to the context, and 0 if it does not."
)


def write_pair_samples(path: Path, spec: SampleTable) -> None:
    """Each row of `spec` names a test file and a label, and gets another prompt where there is one."""
    rows: list[Row] = []
    cells, quoting = [], Quoting()
    for number, row in enumerate(spec["rows"]):
        cell = Cell(row=row["position"], column="class", metric="label", **row["cell"])
        id = prompt = target = None
        if row["file"]:
            items = [item for item in quoting.items(row["file"]) if item.labels[0] == row["label"]]
            item = sample(items, number + 1)[-1]
            id, prompt, target = item.id, " ".join(item.context), item.candidates[0]
            cell = replace(cell, value=item.labels[0], n=1)
        cells.append(cell)
        rows.append([id, row["source"], prompt, target, cell.row, cell.value, cell.setup or "missing"])
    warn_of_missing(path, cells)
    notes = list(dict.fromkeys(cell.note or f"From {cell.setup}." for cell in cells))
    write_grid(path, spec["title"], HEADER, rows, [KEY, *notes], cells)
