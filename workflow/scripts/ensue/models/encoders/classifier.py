"""An encoder with a head that gives each pair one logit, and the loss on those logits."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import nn

from ensue.models.encoders.architectures import is_causal
from ensue.models.encoders.states import first_states, last_states
from ensue.models.encoders.tokens import Tokens, padded
from ensue.models.kernels.packing import send
from ensue.records.items import Item


class Classifier(nn.Module):
    """The `linear` head is the story paper's. `tanh` is RoBERTa's, which the coherence paper used."""

    def __init__(self, encoder: Any, head: str, dropout: float) -> None:
        super().__init__()
        width = encoder.config.get_text_config().hidden_size
        self.encoder = encoder
        self._states = last_states if is_causal(encoder.config) else first_states
        if head == "linear":
            self.head = nn.Sequential(nn.Dropout(dropout), nn.Linear(width, 1))
            return
        hidden, output = nn.Linear(width, width), nn.Linear(width, 2)
        for layer in (hidden, output):
            nn.init.normal_(layer.weight, std=0.02)
            nn.init.zeros_(layer.bias)
        self.head = nn.Sequential(nn.Dropout(dropout), hidden, nn.Tanh(), nn.Dropout(dropout), output)

    def forward(self, inputs: dict[str, torch.Tensor]) -> torch.Tensor:
        states = self._states(self.encoder, inputs)
        # Logits in 16 bits are so coarse that rival candidates would often tie.
        with torch.autocast(states.device.type, enabled=False):
            logits: torch.Tensor = self.head(states.float())
        # A softmax over two logits is a sigmoid of their difference.
        return logits[:, 0] if logits.shape[1] == 1 else logits[:, 1] - logits[:, 0]


class CandidateGroup(NamedTuple):
    """Candidates that share a step and a softmax."""

    rows: tuple[Tokens, ...]
    labels: tuple[int, ...]

    @property
    def tokens(self) -> int:
        return sum(map(len, self.rows))


def group_candidates(items: Sequence[Item], rows: Sequence[Tokens], objective: str) -> list[CandidateGroup]:
    """`rows` has every item's candidates, one after another."""
    groups, remaining = [], iter(rows)
    for item in items:
        own = tuple(next(remaining) for _ in item.labels)
        if objective == "ranking" and len(set(item.labels)) > 1:
            groups.append(CandidateGroup(own, item.labels))
        else:
            groups += [CandidateGroup((row,), (label,)) for row, label in zip(own, item.labels, strict=True)]
    return groups


def summed_loss(logits: torch.Tensor, groups: Sequence[CandidateGroup]) -> torch.Tensor:
    """Minus the log of the right candidates' share in each group.

    A lone candidate meets a rival whose logit is 0, which makes this binary cross-entropy.
    """
    zero, absent = len(logits), len(logits) + 1
    everyone, right, start = [], [], 0
    for _, labels in groups:
        own = list(range(start, start + len(labels)))
        everyone.append(own if len(own) > 1 else [*own, zero])
        right.append([place for place, label in zip(own, labels, strict=True) if label] or [zero])
        start += len(own)
    table = torch.cat([logits, logits.new_zeros(1), logits.new_full([1], -torch.inf)])
    whole, part = (
        table[send(padded(places, absent), table.device)].logsumexp(1) for places in (everyone, right)
    )
    return (whole - part).sum()
