"""The most frequent word sequences."""

from functools import partial
from pathlib import Path

from ensue.metrics.frequencies import ngram_counts, ranked
from ensue.records.cells import Cell
from ensue.reporting.description.parts import Layout, is_missing, sentences_of, stories_of
from ensue.reporting.description.wording import BRACKETS, setup_notes, setup_of, shown
from ensue.reporting.grids import Grid, Value
from ensue.reporting.table_files import write_table

NOTE = (
    "Share is the count over all n-grams of that size. "
    "Per distinct is the count over the number of distinct ones, which is the paper's Freq."
)


def write(path: Path, layout: Layout) -> None:
    part, paper = layout["parts"]["stories"], layout["paper"]
    sentences = sentences_of(stories_of(part))
    cells: list[Cell] = []
    data: list[list[Value]] = []
    readable: list[list[Value]] = []
    for name, size in layout["sizes"].items():
        counts = ngram_counts(sentences, size)
        total, distinct = counts.total(), None if is_missing(part) else len(counts)
        cell = partial(Cell, column=name, **part["labels"])
        whole = cell(row="distinct", metric="count", value=distinct, paper=paper["distinct"][name])
        cells.append(whole)
        data.append([f"distinct {name}s", None, distinct, None, None, setup_of([whole])])
        readable.append([f"distinct {name}s", None, shown(whole), None, None])
        for rank, (text, count) in enumerate(ranked(counts, layout["top"]), 1):
            own = partial(cell, row=f"rank {rank}", note=text)
            of_all, of_distinct = 100 * count / total, 100 * count / len(counts)
            share = own(metric="share", value=of_all, n=total)
            ratio = own(
                metric="per_distinct", value=of_distinct, n=distinct, paper=paper["per_distinct"].get(text)
            )
            cells += [own(metric="count", value=count), share, ratio]
            data.append([f"{name} {rank}", text, count, round(of_all, 3), round(of_distinct, 3), share.setup])
            readable.append([f"{name} {rank}", text, count, shown(share, 2), shown(ratio, 2)])
    title, notes = layout["title"], [NOTE, BRACKETS, *setup_notes(layout)]
    write_table(
        path,
        Grid(title, ["rank", "ngram", "count", "share", "per_distinct", "setup"], data),
        Grid(title, ["rank", "n-gram", "count", "share (%)", "per distinct (%)"], readable, notes),
        cells,
    )
