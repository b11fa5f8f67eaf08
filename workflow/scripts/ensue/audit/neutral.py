"""Cue-neutral items: those on which the stack of cues is at chance, and not below it."""

import logging
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from pathlib import Path

import numpy as np

from ensue.audit.baselines import baselines_for, bounded, cross_validated, held_out, stacked
from ensue.audit.cues import chance_of, credit
from ensue.datasets.groups import groups_of
from ensue.errors import EnsueError
from ensue.metrics.significance import p_above_zero
from ensue.records.digests import digest
from ensue.records.escaping import markdown_text
from ensue.records.files import write_text
from ensue.records.items import Item, read_items, write_items
from ensue.records.predictions import Scores, predictions_of

logger = logging.getLogger(__name__)

BANDS = 20
ITEMS_PER_BAND = 25
# A stack that is this far from luck has its bands balanced one by one.
ALPHA = 0.01


def cue_neutral(items: Sequence[Item], scores: Scores) -> list[int]:
    """Return positions. Items fall into bands by the stack's confidence, and each band is thinned to chance.

    Dropping just the items that the stack gets right would leave a cue that points the other way.
    """
    gains = np.array(list(map(credit, predictions_of(items, scores))))
    is_pairs = len(items[0].labels) == 1
    if is_pairs:
        # Right more often than its own rate of acceptance and the share of positives would have it.
        accepted, labels = np.ravel(scores) > 0, np.ravel([item.labels for item in items])
        gains = (accepted - accepted.mean()) * (labels - labels.mean())
    has_cue = p_above_zero(gains if is_pairs else gains - chance_of(items), groups_of(items)) < ALPHA
    confidence = np.array([each[0] if is_pairs else np.diff(sorted(each))[-1] for each in scores])
    count = min(BANDS, max(1, len(items) // ITEMS_PER_BAND)) if has_cue else 1
    edges = np.quantile(confidence, np.arange(1, count) / count)
    bands = np.searchsorted(np.sort([*edges, 0]) if is_pairs else edges, confidence)
    outcomes: dict[tuple[int, int], dict[Hashable, list[int]]] = defaultdict(lambda: defaultdict(list))
    kept = []
    # The draw depends on ids alone, so every model is scored on the same items.
    for at in sorted(range(len(items)), key=lambda at: digest(items[at].id, 16)):
        item = items[at]
        if not is_pairs and len(set(scores[at])) == 1:
            kept.append(at)
        else:
            outcome = item.labels[0] if is_pairs else _rank(item, scores[at])
            outcomes[bands[at], len(item.labels)][outcome if has_cue else min(outcome, 1)].append(at)
    positives = Counter[Hashable](item.labels[0] for item in items)
    for (_, size), by_outcome in outcomes.items():
        # With a cue, the right candidate is left as often in each rank. Without, it is first by chance.
        ranks: Mapping[Hashable, int] = dict.fromkeys(range(size), 1) if has_cue else {0: 1, 1: size - 1}
        kept += _in_proportion(by_outcome, positives if is_pairs else ranks)
    return sorted(kept)


def _rank(item: Item, scores: Sequence[float]) -> int:
    """Of the right candidate, from 0. Ties go by a hash of the text, which knows neither label nor place."""
    order = sorted(
        range(len(scores)), key=lambda at: (-scores[at], digest([item.id, item.candidates[at]], 8))
    )
    return [item.labels[at] for at in order].index(1)


def _in_proportion(by_outcome: Mapping[Hashable, list[int]], shares: Mapping[Hashable, int]) -> list[int]:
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
    kept = cue_neutral(items, stack)
    credits = 100 * np.array(list(map(credit, predictions_of(items, stack))))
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
