"""How many stories each task has in each language and split."""

from dataclasses import replace
from pathlib import Path

from ensue.corpora.stories import read_stories
from ensue.records.cells import Cell
from ensue.records.items import SPLITS
from ensue.reporting.description.parts import Layout, Part, is_missing, stories_of
from ensue.reporting.description.wording import BRACKETS, setup_notes, setup_of, shown
from ensue.reporting.grids import Grid, Value
from ensue.reporting.table_files import write_table


def write(path: Path, layout: Layout) -> None:
    rows = {
        task: [
            _cell(layout["parts"][f"{task} {language} {split}"], task, f"{language} {split}", paper)
            for language, sizes in by_language.items()
            for split, paper in zip(SPLITS, sizes, strict=True)
        ]
        for task, by_language in layout["paper"].items()
    }
    cells = [cell for row in rows.values() for cell in row]
    data: list[list[Value]] = [
        [task, *(cell.value for cell in row), setup_of(row)] for task, row in rows.items()
    ]
    readable = [[task, *map(shown, row)] for task, row in rows.items()]
    others = [f"{cell.row}, {cell.column}: {cell.note}" for cell in cells if cell.value and cell.note]
    title, header = layout["title"], ["task", *dict.fromkeys(cell.column for cell in cells)]
    notes = [BRACKETS, *setup_notes(layout), *others]
    write_table(path, Grid(title, [*header, "setup"], data), Grid(title, header, readable, notes), cells)


def _cell(part: Part, row: str, column: str, paper: int) -> Cell:
    cell = Cell(row=row, column=column, metric="stories", paper=paper, **part["labels"])
    if is_missing(part):
        return cell
    source = part["files"].get("source")
    count = len(read_stories(Path(source), "und", part.get("columns")) if source else stories_of(part))
    # Gated files have no checksum, so only the size tells another release from the paper's.
    if cell.status == "faithful" and count != paper:
        cell = replace(
            cell, status="substitute", setup="a file of another size", note="not the paper's file."
        )
    return replace(cell, value=count)
