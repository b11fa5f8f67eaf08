"""The taggers' scores, from their saved tags for the test sets."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from ensue.metrics.tagging import class_f1, entity_f1, token_accuracy
from ensue.records.cells import Cell
from ensue.records.tagged import Tags
from ensue.reporting.description.parts import Layout, tagged_text
from ensue.reporting.description.wording import BRACKETS, setup_notes, setup_of, shown
from ensue.reporting.grids import Grid, Value
from ensue.reporting.table_files import write_table

COLUMNS = ("token_accuracy", "verb_f1", "entity_f1")
Metric = Callable[[list[Tags], list[Tags]], float]


def write(path: Path, layout: Layout) -> None:
    rows = {task: _cells(task, layout) for task in layout["parts"]}
    data: list[list[Value]] = []
    readable = []
    for task, cells in rows.items():
        values = [cells[column].value if column in cells else None for column in COLUMNS]
        data.append([task, *(value and round(value, 1) for value in values), setup_of(cells.values())])
        readable.append([task, *(shown(cells[column], 1) if column in cells else "-" for column in COLUMNS)])
    title, header = layout["title"], ["tagger", *COLUMNS]
    write_table(
        path,
        Grid(title, [*header, "setup"], data),
        Grid(title, header, readable, [BRACKETS, *setup_notes(layout)]),
        [cell for cells in rows.values() for cell in cells.values()],
    )


def _cells(task: str, layout: Layout) -> dict[str, Cell]:
    part = layout["parts"][task]
    gold, predicted = ([sentence.tags for sentence in tagged_text(part, name)] for name in ("gold", "test"))
    # A pretrained tagger has its own tag set, which agrees with the test set's only on what a verb is.
    metrics: dict[str, Metric] = {} if part.get("own_tag_set") else {"token_accuracy": token_accuracy}
    if task == "ner":
        metrics["entity_f1"] = entity_f1
    else:
        metrics["verb_f1"] = partial(class_f1, members=layout["verb_tags"])
    return {
        name: Cell(
            row=task,
            column=name,
            metric=name,
            value=metric(gold, predicted) if gold else None,
            runs=1 if gold else None,
            n=sum(map(len, gold)) or None,
            paper=layout["paper"][task].get(name),
            **part["labels"],
        )
        for name, metric in metrics.items()
    }
