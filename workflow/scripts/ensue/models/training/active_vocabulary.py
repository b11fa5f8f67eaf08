"""Training only the embeddings of tokens that occur. The rest are over half of a multilingual model."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import nn


class ActiveEmbedding(nn.Module):
    """Gives what `full` gives, but only the rows `used` are parameters."""

    slots: torch.Tensor

    def __init__(self, full: nn.Embedding, used: torch.Tensor) -> None:
        super().__init__()
        self.others = full.weight.detach()
        self.active = nn.Parameter(self.others[used].clone())
        slots = torch.full((len(self.others),), -1, device=used.device)
        slots[used] = torch.arange(len(used), device=used.device)
        self.register_buffer("slots", slots, persistent=False)

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        slots = self.slots[ids]
        active = nn.functional.embedding(slots.clamp(min=0), self.active)
        return torch.where((slots >= 0)[..., None], active, self.others[ids])


@contextmanager
def active_vocabulary(encoder: Any, tokens: Iterable[int]) -> Iterator[None]:
    """Without weight decay, Adam never moves a row that gets no gradient, so the result is the same."""
    full = encoder.get_input_embeddings()
    if type(full) is not nn.Embedding:
        yield
        return
    used = torch.tensor(sorted(set(tokens) - {full.padding_idx}), device=full.weight.device)
    smaller = ActiveEmbedding(full, used)
    encoder.set_input_embeddings(smaller)
    try:
        yield
    finally:
        smaller.others[used] = smaller.active.detach()
        encoder.set_input_embeddings(full)
