"""The taggers' scores, from their saved tags for the test sets."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from ensue.metrics.tagging import class_f1, entity_f1, token_accuracy
from ensue.records.cells import Cell
from ensue.records.specs import FiguresSpec
from ensue.records.tagged import Tags
from ensue.reporting.description.products import setup_notes, setup_of, unmarked
from ensue.reporting.description.sources import (
    tagged_text,
)
from ensue.reporting.table_files import BRACKETS, Row, write_grid

COLUMNS = ("token_accuracy", "verb_f1", "entity_f1")
Metric = Callable[[list[Tags], list[Tags]], float]


def write(path: Path, spec: FiguresSpec) -> None:
    rows: list[Row] = []
    cells: list[Cell] = []
    for task in spec["parts"]:
        own = _cells(task, spec)
        cells += own.values()
        rows.append([task, *(unmarked(own.get(column), 1) for column in COLUMNS), setup_of(own.values())])
    write_grid(path, spec["title"], ["tagger", *COLUMNS], rows, [BRACKETS, *setup_notes(spec)], cells)


def _cells(task: str, spec: FiguresSpec) -> dict[str, Cell]:
    source = spec["parts"][task]
    gold, predicted = ([sentence.tags for sentence in tagged_text(source, name)] for name in ("gold", "test"))
    # A pretrained tagger has its own tag set, which agrees with the test set's only on what a verb is.
    metrics: dict[str, Metric] = {} if source.get("own_tag_set") else {"token_accuracy": token_accuracy}
    if task == "ner":
        metrics["entity_f1"] = entity_f1
    else:
        metrics["verb_f1"] = partial(class_f1, members=spec["verb_tags"])
    paper, words = spec["paper"][task], sum(map(len, gold))
    cell = partial(Cell, row=task, runs=1 if gold else None, n=words or None, **source["labels"])
    values = {name: metric(gold, predicted) if gold else None for name, metric in metrics.items()}
    return {
        name: cell(column=name, metric=name, value=values[name], paper=paper.get(name)) for name in values
    }
