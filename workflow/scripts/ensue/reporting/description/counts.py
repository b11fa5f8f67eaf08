"""How many stories, sentences and words there are."""

from pathlib import Path
from statistics import median

from ensue.records.cells import Cell
from ensue.reporting.description.parts import Layout, sentences_by_position, sentences_of, stories_of
from ensue.reporting.description.wording import BRACKETS, setup_notes, setup_of, shown
from ensue.reporting.grids import Grid, Value
from ensue.reporting.table_files import write_table


def write(path: Path, layout: Layout) -> None:
    part = layout["parts"]["stories"]
    stories = stories_of(part)
    lengths = [len(text.split()) for text in sentences_of(stories)]
    counts = {"stories": len(stories), "sentences": len(lengths), "words": sum(lengths)}
    cells = [
        Cell(
            row=name,
            column="value",
            metric="count",
            value=count or None,
            paper=layout["paper"][name],
            **part["labels"],
        )
        for name, count in counts.items()
    ]
    for position, texts in sentences_by_position(stories).items():
        if texts:
            words = median(len(text.split()) for text in texts)
            row = f"median words, {position}"
            cells.append(
                Cell(row=row, column="value", metric="median", value=words, n=len(texts), **part["labels"])
            )
    data: list[list[Value]] = [[cell.row, cell.value, setup_of([cell])] for cell in cells]
    readable = [[cell.row, shown(cell, 1 if cell.metric == "median" else 0)] for cell in cells]
    notes = [
        "Words are split on white space. All splits and both endings count.",
        BRACKETS,
        *setup_notes(layout),
    ]
    title, header = layout["title"], ["quantity", "value"]
    write_table(path, Grid(title, [*header, "setup"], data), Grid(title, header, readable, notes), cells)
