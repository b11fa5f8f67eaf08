"""The most frequent word sequences."""

from functools import partial
from pathlib import Path

from ensue.metrics.frequencies import ngram_counts, ranked
from ensue.records.cells import Cell
from ensue.records.specs import FiguresSpec
from ensue.reporting.description.products import setup_notes, setup_of, unmarked
from ensue.reporting.description.sources import (
    is_missing,
    sentences_of,
    stories_of,
)
from ensue.reporting.table_files import BRACKETS, Row, Shown, write_grid

NOTE = (
    "Share is the count over all n-grams of that size. "
    "Per distinct is the count over the number of distinct ones, which is the paper's Freq."
)


def write(path: Path, spec: FiguresSpec) -> None:
    source, paper = spec["parts"]["stories"], spec["paper"]
    sentences = sentences_of(stories_of(source))
    cells: list[Cell] = []
    rows: list[Row] = []
    for name, size in spec["sizes"].items():
        counts = ngram_counts(sentences, size)
        total, distinct = counts.total(), None if is_missing(source) else len(counts)
        cell = partial(Cell, column=name, **source["labels"])
        whole = cell(row="distinct", metric="count", value=distinct, paper=paper["distinct"][name])
        cells.append(whole)
        rows.append([f"distinct {name}s", None, unmarked(whole), None, None, setup_of([whole])])
        for rank, (text, count) in enumerate(ranked(counts, spec["top"]), 1):
            own, papers = partial(cell, row=f"rank {rank}", note=text), paper["per_distinct"].get(text)
            share = own(metric="share", value=100 * count / total, n=total)
            ratio = own(metric="per_distinct", value=100 * count / len(counts), n=distinct, paper=papers)
            cells += [own(metric="count", value=count), share, ratio]
            percents = [Shown(unmarked(each, 3).data, unmarked(each, 2).text) for each in (share, ratio)]
            rows.append([f"{name} {rank}", text, count, *percents, share.setup])
    shares = [Shown("share", "share (%)"), Shown("per_distinct", "per distinct (%)")]
    header: Row = ["rank", Shown("ngram", "n-gram"), "count", *shares]
    write_grid(path, spec["title"], header, rows, [NOTE, BRACKETS, *setup_notes(spec)], cells)
