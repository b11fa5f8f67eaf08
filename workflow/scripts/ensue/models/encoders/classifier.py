"""An encoder with a head that gives each pair one logit."""

from typing import Any

import torch
from torch import nn

from ensue.models.encoders.states import first_states


class Classifier(nn.Module):
    """The `linear` head is the story paper's. `tanh` is RoBERTa's, which the coherence paper used."""

    def __init__(self, encoder: Any, head: str, dropout: float) -> None:
        super().__init__()
        width = encoder.config.hidden_size
        self.encoder = encoder
        if head == "linear":
            self.head = nn.Sequential(nn.Dropout(dropout), nn.Linear(width, 1))
            return
        hidden, output = nn.Linear(width, width), nn.Linear(width, 2)
        for layer in (hidden, output):
            nn.init.normal_(layer.weight, std=0.02)
            nn.init.zeros_(layer.bias)
        self.head = nn.Sequential(nn.Dropout(dropout), hidden, nn.Tanh(), nn.Dropout(dropout), output)

    def forward(self, inputs: dict[str, torch.Tensor]) -> torch.Tensor:
        states = first_states(self.encoder, inputs)
        # Logits in 16 bits are so coarse that rival candidates would often tie.
        with torch.autocast(states.device.type, enabled=False):
            logits: torch.Tensor = self.head(states.float())
        # A softmax over two logits is a sigmoid of their difference.
        return logits[:, 0] if logits.shape[1] == 1 else logits[:, 1] - logits[:, 0]
