"""The names that the entity tagger finds in the stories."""

from functools import partial
from pathlib import Path

from ensue.metrics.frequencies import entity_counts, ranked
from ensue.records.cells import Cell
from ensue.reporting.description.parts import Layout, is_missing, tagged_text
from ensue.reporting.description.wording import BRACKETS, setup_notes, setup_of, shown
from ensue.reporting.grids import Grid, Value
from ensue.reporting.table_files import write_table


def write(path: Path, layout: Layout) -> None:
    part = layout["parts"]["ner"]
    sentences, known = tagged_text(part), not is_missing(part)
    distinct, mentions, leaders, names = [], [], [], []
    for column, types in layout["types"].items():
        counts = entity_counts(sentences, types)
        cell = partial(Cell, column=column, metric="count", **part["labels"])
        distinct.append(
            cell(row="distinct", value=len(counts) if known else None, paper=layout["paper"][column])
        )
        mentions.append(cell(row="mentions", value=counts.total() if known else None))
        top = ranked(counts, layout["top"])
        leaders += [
            cell(row=f"rank {rank}", value=count, note=name) for rank, (name, count) in enumerate(top, 1)
        ]
        names.append(", ".join(name for name, _ in top))
    setup, totals = setup_of(distinct), {"distinct": distinct, "mentions": mentions}
    data: list[list[Value]] = [[name, *(cell.value for cell in row), setup] for name, row in totals.items()]
    readable = [[name, *map(shown, row)] for name, row in totals.items()]
    title, header, last = layout["title"], ["names", *layout["types"]], ["most frequent", *names]
    notes = ["The names are a tagger's predictions.", BRACKETS, *setup_notes(layout)]
    write_table(
        path,
        Grid(title, [*header, "setup"], [*data, [*last, setup]]),
        Grid(title, header, [*readable, last], notes),
        [*distinct, *mentions, *leaders],
    )
