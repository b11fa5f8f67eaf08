"""The two files of every figure. The same figure gives the same bytes."""

import logging
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import matplotlib.style
from matplotlib.figure import Figure

from ensue.records.files import atomic

logger = logging.getLogger(__name__)

STYLE = {
    # A dollar sign in a user's text is a dollar sign.
    "text.parse_math": False,
    # Publishers refuse the default, Type 3 fonts.
    "pdf.fonttype": 42,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "0.9",
    "savefig.dpi": 200,
}
COLOUR = "#4477aa"
NOTE_CHARACTERS_PER_INCH = 16
_NO_DATES = {".png": {"Software": None}, ".pdf": {"CreationDate": None, "Creator": None, "Producer": None}}


@contextmanager
def figure_files(
    path: Path, title: str, inches: tuple[float, float], notes: Sequence[str] = ()
) -> Iterator[Figure]:
    """Yield a figure to draw on, then write it as PNG and PDF under the name of `path`.

    A user's matplotlibrc has no effect.
    """
    with matplotlib.style.context(["default", STYLE]), warnings.catch_warnings(record=True) as caught:
        figure = Figure(inches, layout="constrained")
        figure.suptitle(title)
        if notes:
            text = textwrap.fill(" ".join(notes), int(inches[0] * NOTE_CHARACTERS_PER_INCH))
            figure.supxlabel(text, x=0.01, ha="left", size=7, color="0.3")
        yield figure
        for suffix, metadata in _NO_DATES.items():
            with atomic(path.with_suffix(suffix)) as scratch:
                figure.savefig(scratch, metadata=metadata)
    # A script that the font lacks gives a warning for every letter.
    if caught:
        logger.warning("%s: %s", path.name, caught[0].message)


def write_missing_figure(path: Path, title: str, note: str) -> None:
    """Stand in for a figure whose data is missing, so that nobody takes it for a result."""
    with figure_files(path, title, (6, 1.5)) as figure:
        figure.text(0.5, 0.4, textwrap.fill(f"Missing. {note}", 80), ha="center", va="center")
