"""The coherence paper's tables of example pairs."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ensue.datasets.derived import sample
from ensue.records.cells import Cell
from ensue.records.items import read_items
from ensue.reporting.grids import Grid, Value
from ensue.reporting.table_files import write_table

logger = logging.getLogger(__name__)

HEADER = ["id", "source", "prompt", "target", "position", "class"]


def write_pair_samples(path: Path, layout: Mapping[str, Any]) -> None:
    """Each row of `layout` names a test file and a label, and gets another prompt where there is one."""
    rows: list[list[Value]] = []
    cells = []
    for number, row in enumerate(layout["rows"]):
        place = {"row": row["position"], "column": "class", "metric": "label", **row["cell"]}
        if row["file"] is None:
            logger.warning("%s has a missing row. %s", path.name, place["note"])
            rows.append([None, row["source"], None, None, row["position"], None])
            cells.append(Cell(**place))
            continue
        items = [item for item in read_items(Path(row["file"])) if item.labels[0] == row["label"]]
        item = sample(items, number + 1)[-1]
        texts = [" ".join(item.context), item.candidates[0]]
        rows.append([item.id, row["source"], *texts, row["position"], item.labels[0]])
        cells.append(Cell(**place, value=item.labels[0], n=1))
    setups = [cell.setup or "missing" for cell in cells]
    data = Grid(
        layout["title"], [*HEADER, "setup"], [[*r, setup] for r, setup in zip(rows, setups, strict=True)]
    )
    notes = list(dict.fromkeys(cell.note or f"From {cell.setup}." for cell in cells))
    write_table(path, data, Grid(layout["title"], HEADER, rows, notes), cells)
