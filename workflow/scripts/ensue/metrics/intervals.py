"""Bootstrap intervals."""

from collections.abc import Sequence

import numpy as np

RESAMPLES = 10_000


def mean_interval(values: Sequence[float], documents: Sequence[str]) -> tuple[float, float]:
    """Return the 95% percentile interval of the mean. A document's items are drawn together."""
    _, groups = np.unique(documents, return_inverse=True)
    totals, sizes = np.bincount(groups, weights=values), np.bincount(groups)
    generator = np.random.default_rng(0)
    draws = (generator.integers(len(sizes), size=len(sizes)) for _ in range(RESAMPLES))
    low, high = np.percentile([totals[draw].sum() / sizes[draw].sum() for draw in draws], [2.5, 97.5])
    return float(low), float(high)
