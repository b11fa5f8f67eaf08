"""The parts of a test set on which a score is worth reading apart."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from ensue.audit.baselines import length_lead
from ensue.metrics.accuracy import is_right
from ensue.records.digests import digest
from ensue.records.items import Item
from ensue.records.predictions import Prediction

BALANCED = "length-balanced"
BANDS = 10
ITEMS_PER_BAND = 20


def subsets(items: Sequence[Item], baselines: Mapping[str, Sequence[Prediction]]) -> dict[str, list[int]]:
    """Return positions. A cue holds where its baseline is right, and fails elsewhere, ties included."""
    found = {"all": list(range(len(items))), BALANCED: length_balanced(items)}
    for cue, predictions in baselines.items():
        for name, wanted in (("holds", True), ("fails", False)):
            found[f"{cue} {name}"] = [at for at, each in enumerate(predictions) if is_right(each) == wanted]
    return found


def length_balanced(items: Sequence[Item]) -> list[int]:
    """Keep as many items as possible while length says nothing of the answer.

    Stories fall into bands by how much their endings differ in length, and each band keeps as many
    with the right ending longer as shorter. Pairs fall into bands by the target's length, and each
    band keeps as many of one label as of the other.
    """
    is_ranked = len(items[0].candidates) > 1
    signed = np.array(
        [
            length_lead(item) if is_ranked else len(item.candidates[0]) * (2 * item.labels[0] - 1)
            for item in items
        ]
    )
    sizes, count = abs(signed), min(BANDS, max(1, len(items) // ITEMS_PER_BAND))
    bands = np.searchsorted(np.quantile(sizes, np.arange(1, count) / count), sizes)
    sides: dict[int, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    # The draw depends on ids alone, so every model is scored on the same items.
    for at in sorted(np.flatnonzero(signed).tolist(), key=lambda at: digest(items[at].id, 16)):
        sides[bands[at]][int(signed[at] > 0)].append(at)
    matched = [at for band in sides.values() for pair in zip(*band, strict=False) for at in pair]
    return sorted([*matched, *np.flatnonzero(signed == 0).tolist()])
