"""Where a plot of scores against ratings has its dots and its ticks."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from matplotlib.ticker import MaxNLocator

WIDTH, HEIGHT = 320, 250
# The edges of the area that holds the dots.
LEFT, RIGHT, TOP, BOTTOM = 58, 308, 10, 208
# Texts that lie this close share a dot, so that a large test set does not make a large page.
GRID = 3
FAINTEST, FEW_TEXTS = 0.25, 100


class Dot(NamedTuple):
    x: int
    y: int
    opacity: float


class Tick(NamedTuple):
    place: int
    label: str


class Scatter(NamedTuple):
    dots: list[Dot]
    rating_ticks: list[Tick]
    score_ticks: list[Tick]


def scatter(ratings: Sequence[float], scores: Sequence[float]) -> Scatter:
    """Ratings grow to the right, and scores upward. A dot is darker the more texts it stands for."""
    across, rating_ticks = _axis(ratings, LEFT, RIGHT)
    down, score_ticks = _axis(scores, BOTTOM, TOP)
    counts = Counter(
        (GRID * round(x / GRID), GRID * round(y / GRID)) for x, y in zip(across, down, strict=True)
    )
    single = FAINTEST if len(ratings) > FEW_TEXTS else 2 * FAINTEST
    dots = [Dot(x, y, round(1 - (1 - single) ** count, 2)) for (x, y), count in sorted(counts.items())]
    return Scatter(dots, rating_ticks, score_ticks)


def _axis(values: Sequence[float], start: int, end: int) -> tuple[list[float], list[Tick]]:
    """Return the place of each value, and round numbers that enclose them all."""
    ticks = MaxNLocator(nbins=5, steps=[1, 2, 5, 10]).tick_values(min(values), max(values))
    lowest, highest = ticks[0], ticks[-1]

    def place(value: float) -> float:
        return float(start + (end - start) * (value - lowest) / (highest - lowest))

    return list(map(place, values)), [Tick(round(place(tick)), f"{tick:g}") for tick in ticks]
