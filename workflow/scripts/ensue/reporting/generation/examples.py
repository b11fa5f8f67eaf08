"""A few test stories, with every system's ending side by side."""

import logging
import textwrap
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

from ensue.records.endings import premise, read_endings, right_ending
from ensue.records.items import Item
from ensue.records.specs import EndingsFigure
from ensue.reporting.figure_files import figure_files, write_missing_figure
from ensue.reporting.generation.tables import clauses
from ensue.reporting.quoting import Quoting

logger = logging.getLogger(__name__)

TITLE = "Written endings of test stories"
STORIES = 3
# In characters and lines of 8-point type.
PREMISE_WIDTH, ENDING_WIDTH, GAP, MOST_LINES = 46, 22, 3, 16
CHARACTER_INCHES, LINE_INCHES = 0.066, 0.145


def write(path: Path, spec: EndingsFigure) -> None:
    systems = {label: source for label, source in spec["systems"].items() if source["files"]}
    labels = {label: source["labels"] for label, source in spec["systems"].items()}
    absent = {label: each["note"] for label, each in labels.items() if label not in systems}
    if absent:
        logger.warning("%s has missing endings. %s", path.name, " ".join(dict.fromkeys(absent.values())))
    if not systems:
        write_missing_figure(path, TITLE, next(iter(absent.values())))
        return
    written = [read_endings(Path(source["files"]["endings"])) for source in systems.values()]
    rows = [["Premise", "Right ending", *(f"{label} model" for label in systems)]]
    for story in _chosen(Quoting().items(spec["stories"]["files"]["test"]), spec):
        rows.append([premise(story), right_ending(story), *(each[story.id] or "(empty)" for each in written)])
    setup = clauses(labels[label]["setup"] for label in systems)
    notes = [f"Setup: {setup}."]
    notes += [f"Missing: {', '.join(absent)}.", *dict.fromkeys(absent.values())] if absent else []
    _draw(path, rows, notes)


def _chosen(stories: Sequence[Item], spec: EndingsFigure) -> list[Item]:
    """Those asked for, or else the paper's example and the first ones. None is picked for its endings."""
    by_id = {story.id: story for story in stories}
    if unknown := [id for id in spec["examples"] if id not in by_id]:
        logger.warning("generation.examples: this test set has no story %s.", ", ".join(unknown))
    usual = [id for id in dict.fromkeys([*spec["papers_examples"], *by_id]) if id in by_id]
    return [by_id[id] for id in [id for id in spec["examples"] if id in by_id] or usual[:STORIES]]


def _draw(path: Path, rows: Sequence[Sequence[str]], notes: Sequence[str]) -> None:
    widths = [PREMISE_WIDTH] + [ENDING_WIDTH] * (len(rows[0]) - 1)
    wrapped = [
        [textwrap.wrap(text, width, max_lines=MOST_LINES) for text, width in zip(row, widths, strict=True)]
        for row in rows
    ]
    lefts = [0, *accumulate(width + GAP for width in widths)]
    tops = [0, *accumulate(max(map(len, row)) + 1 for row in wrapped)]
    inches = (lefts[-1] * CHARACTER_INCHES, tops[-1] * LINE_INCHES + 1)
    with figure_files(path, TITLE, inches, notes) as figure:
        axes = figure.subplots()
        axes.set(xlim=(0, lefts[-1]), ylim=(tops[-1] + 0.1, -0.1))
        axes.set_axis_off()
        axes.axvspan(lefts[2] - GAP / 2, lefts[-1], color="#eef3f8", linewidth=0)
        axes.hlines(tops, 0, lefts[-1], color="0.6", linewidth=0.6)
        for top, row in zip(tops, wrapped, strict=False):
            for left, lines in zip(lefts, row, strict=False):
                weight = "normal" if top else "bold"
                axes.text(left, top + 0.5, "\n".join(lines), size=8, va="top", weight=weight, in_layout=False)
