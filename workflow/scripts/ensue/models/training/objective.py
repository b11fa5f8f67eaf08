"""What fine-tuning minimises: the paper's loss on each candidate, or a softmax over an item's rivals."""

from collections.abc import Sequence
from typing import NamedTuple

import torch

from ensue.models.encoders.tokens import Tokens, padded
from ensue.models.kernels.packing import send
from ensue.records.items import Item


class Contest(NamedTuple):
    """Candidates that share a step and a softmax."""

    rows: tuple[Tokens, ...]
    labels: tuple[int, ...]

    @property
    def tokens(self) -> int:
        return sum(map(len, self.rows))


def contests_of(items: Sequence[Item], rows: Sequence[Tokens], objective: str) -> list[Contest]:
    """`rows` has every item's candidates, one after another."""
    contests, remaining = [], iter(rows)
    for item in items:
        own = tuple(next(remaining) for _ in item.labels)
        if objective == "ranking" and len(set(item.labels)) > 1:
            contests.append(Contest(own, item.labels))
        else:
            contests += [Contest((row,), (label,)) for row, label in zip(own, item.labels, strict=True)]
    return contests


def summed_loss(logits: torch.Tensor, contests: Sequence[Contest]) -> torch.Tensor:
    """Minus the log of the right candidates' share in each contest.

    A lone candidate meets a rival whose logit is 0, which makes this binary cross-entropy.
    """
    zero, absent = len(logits), len(logits) + 1
    everyone, right, start = [], [], 0
    for _, labels in contests:
        own = list(range(start, start + len(labels)))
        everyone.append(own if len(own) > 1 else [*own, zero])
        right.append([place for place, label in zip(own, labels, strict=True) if label] or [zero])
        start += len(own)
    table = torch.cat([logits, logits.new_zeros(1), logits.new_full([1], -torch.inf)])
    whole, part = (
        table[send(padded(places, absent), table.device)].logsumexp(1) for places in (everyone, right)
    )
    return (whole - part).sum()
