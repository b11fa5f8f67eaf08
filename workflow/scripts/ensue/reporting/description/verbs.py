"""The verbs that the part-of-speech tagger finds in the stories."""

from functools import partial
from pathlib import Path

from ensue.metrics.frequencies import ranked, word_counts
from ensue.records.cells import Cell
from ensue.reporting.description.parts import Layout, is_missing, tagged_text
from ensue.reporting.description.wording import BRACKETS, setup_notes, setup_of, shown
from ensue.reporting.grids import Grid, Value
from ensue.reporting.table_files import write_table


def write(path: Path, layout: Layout) -> None:
    part = layout["parts"]["pos"]
    counts = word_counts(tagged_text(part), layout["verb_tags"])
    cell = partial(Cell, column="verbs", metric="count", **part["labels"])
    cells = [
        cell(row=name, value=None if is_missing(part) else count, paper=layout["paper"][name])
        for name, count in {"tokens": counts.total(), "distinct": len(counts)}.items()
    ]
    data: list[list[Value]] = [[each.row, None, each.value, None, setup_of(cells)] for each in cells]
    readable: list[list[Value]] = [[each.row, None, shown(each), None] for each in cells]
    for rank, (verb, count) in enumerate(ranked(counts, layout["top"]), 1):
        own, percent = partial(cell, row=f"rank {rank}", note=verb), 100 * count / counts.total()
        share = own(metric="share", value=percent, n=counts.total())
        cells += [own(value=count), share]
        data.append([share.row, verb, count, round(percent, 2), share.setup])
        readable.append([share.row, verb, count, shown(share, 2)])
    title, header = layout["title"], ["rank", "verb", "count", "share"]
    notes = ["Share is a percentage of all verb tokens.", BRACKETS, *setup_notes(layout)]
    write_table(path, Grid(title, [*header, "setup"], data), Grid(title, header, readable, notes), cells)
