"""Bootstrap intervals."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 10_000
Array = NDArray[np.float64]


def interval(
    tallies: Array, documents: Sequence[str], measure: Callable[[Array], Array]
) -> tuple[Array, Array]:
    """Return the 95% percentile interval of each value that `measure` makes of summed `tallies`.

    `tallies` has a row for each item. A document's items are drawn together. A few documents that happen
    to score alike would give too narrow an interval, so it is widened to that of drawing single items.
    """
    units = (by_document(tallies, documents), tallies)
    bounds = [np.percentile(measure(_resampled(each)), [2.5, 97.5], axis=0) for each in units]
    return np.min(bounds, axis=(0, 1)), np.max(bounds, axis=(0, 1))


def by_document(tallies: Array, documents: Sequence[str]) -> Array:
    names, groups = np.unique(documents, return_inverse=True)
    sums = np.zeros((len(names), *tallies.shape[1:]))
    np.add.at(sums, groups, tallies)
    return sums


def _resampled(units: Array) -> Array:
    # Equal units are interchangeable, so it is enough to draw how many there are of each.
    distinct, counts = np.unique(units, axis=0, return_counts=True)
    draws = np.random.default_rng(0).multinomial(len(units), counts / len(units), size=RESAMPLES)
    return np.tensordot(draws, distinct, axes=1)
