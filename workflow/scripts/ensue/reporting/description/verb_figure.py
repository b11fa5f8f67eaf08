"""A bar chart of the most frequent verbs."""

from pathlib import Path

from ensue.metrics.frequencies import ranked, word_counts
from ensue.reporting.description.parts import Layout, is_missing, tagged_text
from ensue.reporting.description.wording import setup_notes
from ensue.reporting.figure_files import COLOUR, figure_files, write_missing_figure

LABEL_CHARACTERS = 20


def write(path: Path, layout: Layout) -> None:
    part = layout["parts"]["pos"]
    if is_missing(part):
        return write_missing_figure(path, layout["title"], part["labels"]["note"])
    counts = word_counts(tagged_text(part), layout["verb_tags"])
    if not counts:
        tags = " or ".join(layout["verb_tags"])
        return write_missing_figure(
            path, layout["title"], f"No word is tagged {tags}: set `taggers.verb_tags`."
        )
    top, total = ranked(counts, layout["top"]), counts.total()
    notes = [f"{total:,} words are tagged as verbs, {len(counts):,} of them distinct.", *setup_notes(layout)]
    with figure_files(path, layout["title"], (8, 3.8), notes) as figure:
        axes = figure.subplots()
        axes.bar(range(len(top)), [100 * count / total for _, count in top], color=COLOUR)
        labels = [verb if len(verb) <= LABEL_CHARACTERS else f"{verb[:LABEL_CHARACTERS]}…" for verb, _ in top]
        axes.set_xticks(range(len(top)), labels, rotation=90, size=8)
        axes.set(ylabel="share of all verbs (%)", xmargin=0.01)
        axes.grid(axis="y")
