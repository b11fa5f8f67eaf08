"""How many stories each task has in each language and split."""

from dataclasses import replace
from pathlib import Path

from ensue.corpora.stories import read_stories
from ensue.records.cells import Cell
from ensue.records.items import SPLITS
from ensue.records.specs import CellSource, SizesSpec
from ensue.reporting.description.products import setup_notes, setup_of, unmarked
from ensue.reporting.description.sources import (
    is_missing,
    stories_of,
)
from ensue.reporting.table_files import BRACKETS, Row, write_grid


def write(path: Path, spec: SizesSpec) -> None:
    rows = {
        task: [
            _cell(spec["parts"][f"{task} {language} {split}"], task, f"{language} {split}", paper)
            for language, sizes in by_language.items()
            for split, paper in zip(SPLITS, sizes, strict=True)
        ]
        for task, by_language in spec["paper"].items()
    }
    cells = [cell for row in rows.values() for cell in row]
    lines: list[Row] = [[task, *map(unmarked, row), setup_of(row)] for task, row in rows.items()]
    others = [f"{cell.row}, {cell.column}: {cell.note}" for cell in cells if cell.value and cell.note]
    header = ["task", *dict.fromkeys(cell.column for cell in cells)]
    write_grid(path, spec["title"], header, lines, [BRACKETS, *setup_notes(spec), *others], cells)


def _cell(source: CellSource, row: str, column: str, paper: int) -> Cell:
    cell = Cell(row=row, column=column, metric="stories", paper=paper, **source["labels"])
    if is_missing(source):
        return cell
    file = source["files"].get("source")
    count = len(read_stories(Path(file), "en", source.get("columns")) if file else stories_of(source))
    # Gated files have no checksum, so only the size tells another release from the paper's.
    if cell.status == "faithful" and count != paper:
        cell = replace(
            cell, status="substitute", setup="a file of another size", note="not the paper's file."
        )
    return replace(cell, value=count)
