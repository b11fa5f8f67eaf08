"""A box plot of the number of words at each position of a story."""

from pathlib import Path

from matplotlib.ticker import MaxNLocator

from ensue.records.specs import DescriptionSpec
from ensue.reporting.description.products import setup_notes
from ensue.reporting.description.sources import (
    is_missing,
    sentences_by_position,
    stories_of,
)
from ensue.reporting.figure_files import COLOUR, figure_files, write_missing_figure

NOTE = "Boxes show the median and quartiles; whiskers reach up to 1.5 times the box's height beyond it."


def write(path: Path, spec: DescriptionSpec) -> None:
    source = spec["parts"]["stories"]
    if is_missing(source):
        return write_missing_figure(path, spec["title"], source["labels"]["note"])
    positions = sentences_by_position(stories_of(source))
    inches = (max(5.5, 0.8 * len(positions)), 3.5)
    with figure_files(path, spec["title"], inches, [NOTE, *setup_notes(spec)]) as figure:
        axes = figure.subplots()
        axes.boxplot(
            [[len(text.split()) for text in texts] for texts in positions.values()],
            tick_labels=[name.replace(" ", "\n") for name in positions],
            patch_artist=True,
            boxprops={"facecolor": (COLOUR, 0.4)},
            medianprops={"color": "black", "linewidth": 2},
            flierprops={"markersize": 3, "markeredgecolor": "0.5"},
        )
        axes.set(ylabel="words", ylim=(0, None))
        axes.yaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
        axes.grid(axis="y")
