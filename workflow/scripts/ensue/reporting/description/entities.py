"""The names that the entity tagger finds in the stories."""

from functools import partial
from pathlib import Path

from ensue.metrics.frequencies import entity_counts, ranked
from ensue.records.cells import Cell
from ensue.records.specs import CountsSpec
from ensue.reporting.description.products import setup_notes, setup_of, unmarked
from ensue.reporting.description.sources import (
    is_missing,
    tagged_text,
)
from ensue.reporting.table_files import BRACKETS, Row, write_grid


def write(path: Path, spec: CountsSpec) -> None:
    source = spec["parts"]["ner"]
    sentences, known = tagged_text(source), not is_missing(source)
    distinct, mentions, leaders, names = [], [], [], []
    for column, types in spec["types"].items():
        counts = entity_counts(sentences, types)
        cell = partial(Cell, column=column, metric="count", **source["labels"])
        paper = spec["paper"][column]
        distinct.append(cell(row="distinct", value=len(counts) if known else None, paper=paper))
        mentions.append(cell(row="mentions", value=counts.total() if known else None))
        top = ranked(counts, spec["top"])
        leaders += [
            cell(row=f"rank {rank}", value=count, note=name) for rank, (name, count) in enumerate(top, 1)
        ]
        names.append(", ".join(name for name, _ in top))
    setup, cells = setup_of(distinct), [*distinct, *mentions, *leaders]
    rows: list[Row] = [[own[0].row, *map(unmarked, own), setup] for own in (distinct, mentions)]
    rows.append(["most frequent", *names, setup])
    notes = ["The names are a tagger's predictions.", BRACKETS, *setup_notes(spec)]
    write_grid(path, spec["title"], ["names", *spec["types"]], rows, notes, cells)
