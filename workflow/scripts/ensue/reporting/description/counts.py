"""How many stories, sentences and words there are."""

from functools import partial
from pathlib import Path
from statistics import median

from ensue.records.cells import Cell
from ensue.records.specs import CountsSpec
from ensue.reporting.description.products import setup_notes, setup_of, unmarked
from ensue.reporting.description.sources import (
    sentences_by_position,
    sentences_of,
    stories_of,
)
from ensue.reporting.table_files import BRACKETS, write_grid


def write(path: Path, spec: CountsSpec) -> None:
    source = spec["parts"]["stories"]
    stories = stories_of(source)
    lengths = [len(text.split()) for text in sentences_of(stories)]
    counts = {"stories": len(stories), "sentences": len(lengths), "words": sum(lengths)}
    cell = partial(Cell, column="value", metric="count", **source["labels"])
    cells = [cell(row=name, value=count or None, paper=spec["paper"][name]) for name, count in counts.items()]
    for position, texts in sentences_by_position(stories).items():
        if texts:
            words = median(len(text.split()) for text in texts)
            cells.append(cell(row=f"median words, {position}", metric="median", value=words, n=len(texts)))
    rows = [
        (each.row, unmarked(each, 1 if each.metric == "median" else 0), setup_of([each])) for each in cells
    ]
    notes = ["Words are split on white space. All splits and both endings count.", BRACKETS]
    write_grid(path, spec["title"], ["quantity", "value"], rows, [*notes, *setup_notes(spec)], cells)
