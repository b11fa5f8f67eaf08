"""The verbs that the part-of-speech tagger finds in the stories."""

from functools import partial
from pathlib import Path

from ensue.metrics.frequencies import ranked, word_counts
from ensue.records.cells import Cell
from ensue.records.specs import CountsSpec
from ensue.reporting.description.products import setup_notes, setup_of, unmarked
from ensue.reporting.description.sources import (
    is_missing,
    tagged_text,
)
from ensue.reporting.table_files import BRACKETS, Row, write_grid


def write(path: Path, spec: CountsSpec) -> None:
    source = spec["parts"]["pos"]
    counts = word_counts(tagged_text(source), spec["verb_tags"])
    cell = partial(Cell, column="verbs", metric="count", **source["labels"])
    cells = [
        cell(row=name, value=None if is_missing(source) else count, paper=spec["paper"][name])
        for name, count in {"tokens": counts.total(), "distinct": len(counts)}.items()
    ]
    rows: list[Row] = [[each.row, None, unmarked(each), None, setup_of(cells)] for each in cells]
    for rank, (verb, count) in enumerate(ranked(counts, spec["top"]), 1):
        own = partial(cell, row=f"rank {rank}", note=verb)
        share = own(metric="share", value=100 * count / counts.total(), n=counts.total())
        cells += [own(value=count), share]
        rows.append([share.row, verb, count, unmarked(share, 2), share.setup])
    notes = ["Share is a percentage of all verb tokens.", BRACKETS, *setup_notes(spec)]
    write_grid(path, spec["title"], ["rank", "verb", "count", "share"], rows, notes, cells)
