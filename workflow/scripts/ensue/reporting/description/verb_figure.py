"""A bar chart of the most frequent verbs."""

from pathlib import Path

from ensue.metrics.frequencies import ranked, word_counts
from ensue.records.specs import DescriptionSpec
from ensue.reporting.description.products import setup_notes
from ensue.reporting.description.sources import (
    is_missing,
    tagged_text,
)
from ensue.reporting.figure_files import COLOUR, figure_files, write_missing_figure

LABEL_CHARACTERS = 20


def write(path: Path, spec: DescriptionSpec) -> None:
    source = spec["parts"]["pos"]
    if is_missing(source):
        return write_missing_figure(path, spec["title"], source["labels"]["note"])
    counts = word_counts(tagged_text(source), spec["verb_tags"])
    if not counts:
        note = f"No word is tagged {' or '.join(spec['verb_tags'])}: set `taggers.verb_tags`."
        return write_missing_figure(path, spec["title"], note)
    top, total = ranked(counts, spec["top"]), counts.total()
    notes = [f"{total:,} words are tagged as verbs, {len(counts):,} of them distinct.", *setup_notes(spec)]
    with figure_files(path, spec["title"], (8, 3.8), notes) as figure:
        axes = figure.subplots()
        axes.bar(range(len(top)), [100 * count / total for _, count in top], color=COLOUR)
        labels = [verb if len(verb) <= LABEL_CHARACTERS else f"{verb[:LABEL_CHARACTERS]}…" for verb, _ in top]
        axes.set_xticks(range(len(top)), labels, rotation=90, size=8)
        axes.set(ylabel="share of all verbs (%)", xmargin=0.01)
        axes.grid(axis="y")
