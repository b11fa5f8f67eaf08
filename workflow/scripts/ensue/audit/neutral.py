"""Cue-neutral items: those on which the stack of cues is at chance, and no one of them still works."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np

from ensue.audit.baselines import baselines_for, bounded, cross_validated, held_out, stacked
from ensue.audit.cues import chance_of, credit_guessing_ties
from ensue.datasets.groups import groups_of
from ensue.errors import EnsueError
from ensue.metrics.scores import Array
from ensue.metrics.significance import p_above_zero
from ensue.records.digests import digest
from ensue.records.escaping import markdown_text
from ensue.records.files import write_text
from ensue.records.items import Item, read_items, write_items
from ensue.records.predictions import Scores, predictions_of
from ensue.tasks import BINARY

logger = logging.getLogger(__name__)

BANDS = 20
ITEMS_PER_BAND = 25
# A stack that is this far from luck has its bands balanced one by one.
ALPHA = 0.01


def cue_neutral(items: Sequence[Item], stack: Scores, cues: Iterable[Scores] = ()) -> list[int]:
    """Return the positions of the items to keep. `cues` are the scores that the `stack` combines.

    A stack that learnt from few items may miss a cue that works on these. So while such a cue still beats
    chance on the kept items, they are balanced for it too.
    """
    kept = _balanced(items, stack)
    working = [scores for scores in cues if _has_cue(items, scores)]
    while working and kept:
        remaining = [items[at] for at in kept]
        on_remaining = ([scores[at] for at in kept] for scores in [*working, stack])
        left = next((scores for scores in on_remaining if _has_cue(remaining, scores)), None)
        if left is None or len(fewer := _balanced(remaining, left)) == len(kept):
            break
        kept = [kept[at] for at in fewer]
    return kept


def _balanced(items: Sequence[Item], scores: Scores) -> list[int]:
    """Sort the items into bands by how sure a baseline is, and drop items until it is at chance in each.

    Dropping just the items that it gets right would leave a cue that points the other way.
    """
    if items[0].task == BINARY:
        return sorted(_neutral_pairs(items, scores))
    return sorted(_neutral_stories(items, scores))


def _has_cue(items: Sequence[Item], scores: Scores) -> bool:
    if items[0].task == BINARY:
        # A baseline has found a cue if what it accepts goes together with the labels.
        accepted, labels = np.ravel(scores) > 0, np.ravel([item.labels for item in items])
        gains = (accepted - accepted.mean()) * (labels - labels.mean())
    else:
        gains = np.array(list(map(credit_guessing_ties, predictions_of(items, scores)))) - chance_of(items)
    return p_above_zero(gains, groups_of(items)) < ALPHA


def _neutral_pairs(items: Sequence[Item], scores: Scores) -> list[int]:
    """Each band keeps both labels in the proportion that the whole set has."""
    confidence, has_cue = np.ravel(scores), _has_cue(items, scores)
    # No band may hold both accepted and rejected pairs.
    bands = np.searchsorted(np.sort([*_band_edges(confidence, has_cue), 0]), confidence)
    by_band: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for at in in_drawing_order(items):
        by_band[bands[at]][items[at].labels[0]].append(at)
    shares = Counter(item.labels[0] for item in items)
    return [at for by_label in by_band.values() for at in _in_proportion(by_label, shares)]


def _neutral_stories(items: Sequence[Item], scores: Scores) -> list[int]:
    """With a cue, the right ending is left equally often in each rank. Without, only first place counts."""
    has_cue = _has_cue(items, scores)
    lead_of_first = np.array([np.diff(sorted(each))[-1] for each in scores])
    bands = np.searchsorted(_band_edges(lead_of_first, has_cue), lead_of_first)
    # By band and number of endings, and then by the rank of the right ending.
    by_band: dict[tuple[int, int], dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    kept = []
    for at in in_drawing_order(items):
        if len(set(scores[at])) == 1:
            kept.append(at)
        else:
            rank = _rank(items[at], scores[at])
            by_band[bands[at], len(scores[at])][rank if has_cue else min(rank, 1)].append(at)
    for (_, size), by_rank in by_band.items():
        shares = dict.fromkeys(range(size), 1) if has_cue else {0: 1, 1: size - 1}
        kept += _in_proportion(by_rank, shares)
    return kept


def in_drawing_order(items: Sequence[Item]) -> list[int]:
    """Their positions, shuffled by their ids alone, so that every model is scored on the same items."""
    return sorted(range(len(items)), key=lambda at: digest(items[at].id, 16))


def _band_edges(confidence: Array, has_cue: bool) -> Array:
    count = min(BANDS, max(1, len(confidence) // ITEMS_PER_BAND)) if has_cue else 1
    return np.quantile(confidence, np.arange(1, count) / count)


def _rank(item: Item, scores: Sequence[float]) -> int:
    """The rank of the right candidate, from 0. A hash of the text settles ties, so that they favour none."""
    order = sorted(
        range(len(scores)), key=lambda at: (-scores[at], digest([item.id, item.candidates[at]], 8))
    )
    return [item.labels[at] for at in order].index(1)


def _in_proportion(by_outcome: Mapping[int, list[int]], shares: Mapping[int, int]) -> list[int]:
    scale = min(len(by_outcome[outcome]) / share for outcome, share in shares.items())
    return [at for outcome, share in shares.items() for at in by_outcome[outcome][: round(scale * share)]]


def keep_neutral(
    train: Path | None, split: Path, cues: Sequence[str], encoder: Path | None, output: Path, card: Path
) -> None:
    """The cues are fitted on `train`. Its own items, and a test set's that has none, are cross-validated."""
    items = read_items(split)
    known = bounded(read_items(train)) if train and train != split else []
    baselines = {name: each for name, each in baselines_for(known or items, encoder).items() if name in cues}
    scores = {
        name: baseline(known, items) if known else cross_validated(baseline, items)
        for name, baseline in baselines.items()
    }
    stack = stacked(scores, items, held_out(baselines, known) if known else None)
    kept = cue_neutral(items, stack, scores.values())
    credits = 100 * np.array(list(map(credit_guessing_ties, predictions_of(items, stack))))
    if len(kept) < 2:
        raise EnsueError(
            f"{split}: no cue-neutral items are left, as the cues answer {credits.mean():.0f}% of its "
            f"{len(items):,} items. Choose fewer `cues`, or add items on which they fail."
        )
    summary = (
        f"{split.stem}: {len(kept):,} of {len(items):,} items are kept. "
        f"A stack of the cues ({', '.join(baselines)}) scores {credits.mean():.1f} on all, and "
        f"{credits[kept].mean():.1f} on those kept."
    )
    logger.info("%s", summary)
    dropped = (markdown_text(items[at].id) for at in sorted(set(range(len(items))) - set(kept)))
    write_items(output, [items[at] for at in kept])
    write_text(card, f"{summary}\n\nDropped: {', '.join(dropped) or 'none'}.\n")
