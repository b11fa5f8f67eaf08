"""How a metric of rated texts varies between groups of texts. It leaves out each group in turn."""

import math
from collections.abc import Sequence
from dataclasses import replace
from types import ModuleType

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ensue.metrics.correlations import Numbers, Texts, texts_of
from ensue.metrics.metric import Metric
from ensue.metrics.scores import Array, Score, UndefinedScoreError, jackknifed_score
from ensue.records.digests import digest
from ensue.records.predictions import Prediction

# Each correlation ranks all texts anew. So where there are more groups than this, they are left out in this
# many blocks, and the time does not grow with the square of their number.
MOST_BLOCKS = 200


def score_of_texts(
    metric: Metric, runs: Sequence[Sequence[Prediction]], groups: ArrayLike, templates: int
) -> Score:
    module, tables = metric.module, list(map(texts_of, runs))
    whole = np.array([module.texts_score(texts) for texts in tables]).reshape(templates, -1)
    # The ids decide which groups share a block, so that the order of a file's rows does not.
    lots = [digest(each.item, 16) for each in runs[0]]

    def without_each(units: Numbers) -> Array:
        block_of_unit = _blocks(units, lots)
        sizes, block_of_text = np.bincount(block_of_unit), block_of_unit[units]
        values = [
            [_without(module, texts, block_of_text != block, len(sizes)) for texts in tables]
            for block in range(len(sizes))
        ]
        changes = np.array(values).reshape(-1, *whole.shape) - whole
        # If there is no score without some block, the score is taken to depend on it as much as can be.
        changes = np.where(np.isfinite(changes), changes, -metric.scale.span / 2)
        # A block's units share its change in such a way that the variance stays the same.
        shared: Array = whole + (changes / np.sqrt(sizes).reshape(-1, 1, 1))[block_of_unit]
        return shared

    weights = module.text_weights(tables[0]) if hasattr(module, "text_weights") else None
    score = jackknifed_score(whole, without_each, groups, metric.scale, weights)
    return replace(score, moves_in_steps=hasattr(module, "score_without"))


def _blocks(units: Numbers, lots: Sequence[str]) -> Numbers:
    """The block of each unit."""
    drawn = list(dict.fromkeys(units[np.argsort(lots, kind="stable")].tolist()))
    blocks = np.zeros(len(drawn), dtype=np.intp)
    blocks[drawn] = np.arange(len(drawn)) % MOST_BLOCKS
    return blocks


def _without(module: ModuleType, texts: Texts, is_kept: NDArray[np.bool_], blocks: int) -> float:
    try:
        if hasattr(module, "score_without"):
            return float(module.score_without(texts, is_kept, blocks))
        return float(module.texts_score(texts.only(is_kept)))
    except UndefinedScoreError:
        return math.nan
