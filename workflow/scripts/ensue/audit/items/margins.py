"""How far each cue favours each item's right answer, from baselines that did not learn from that item."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from ensue.audit.baselines import baselines_for, bounded, cross_validated, stacked
from ensue.audit.store import Audit
from ensue.records.cues import CONTEXT_FREE, STACK
from ensue.records.items import Item
from ensue.records.predictions import Scores


def cue_scores(
    splits: Mapping[str, Sequence[Item]], audit: Audit, encoder: Path | None
) -> dict[str, dict[str, Scores]]:
    """By split and cue. The split on which the audit judges the cues keeps the scores that it has there."""
    judged = {name: list(map(tuple, cue["scores"])) for name, cue in audit["cues"].items()}
    by_split = {audit["judged_on"]: judged}
    if (fitted_on := audit["fitted_on"]) is None:
        return by_split
    train = bounded(splits[fitted_on])
    baselines = baselines_for(train, encoder)
    for split in audit["sizes"].keys() - by_split.keys():
        items = splits[split]
        scores = {
            name: cross_validated(baseline, items) if split == fitted_on else baseline(train, items)
            for name, baseline in baselines.items()
        }
        context_free = {name: scores[name] for name in CONTEXT_FREE if name in scores}
        scores[STACK] = stacked(context_free, items, None if split == fitted_on else audit["held_out"])
        by_split[split] = scores
    return by_split


def options_of(labels: Sequence[int], scores: Sequence[float]) -> tuple[int, list[float]]:
    """The place of the right answer, and each answer's score. A pair's answers are no and yes."""
    if len(labels) == 1:
        return labels[0], [0.0, scores[0]]
    return labels.index(1), list(scores)


def margin_of(labels: Sequence[int], scores: Sequence[float]) -> float:
    """The lead of the right answer over the best wrong one."""
    right, options = options_of(labels, scores)
    return options.pop(right) - max(options)


def lead_of(labels: Sequence[int], scores: Sequence[float]) -> float:
    """The lead of the best answer over the next, whichever is right."""
    *_, second, first = sorted(options_of(labels, scores)[1])
    return first - second
