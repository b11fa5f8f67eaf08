"""What fine-tuning updates, and how: AdamW with clipping, warm-up and linear decay."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import nn

from ensue.errors import EnsueError
from ensue.models import hardware
from ensue.models.memory import halves, no_room_for_one_text

logger = logging.getLogger(__name__)

NO_ROOM_FOR_ADAM = (
    "The GPU has no room for the 16 bytes that each trained parameter takes. Use a larger GPU or a smaller "
    "model. A model of the kind `finetune` can train with `lora` instead."
)


class Optimizer:
    """`warmup` is the share of the `steps` over which the learning rate rises."""

    def __init__(
        self,
        network: torch.nn.Module,
        precision: str,
        *,
        steps: int,
        learning_rate: float,
        warmup: float,
        weight_decay: float = 0,
        max_gradient_norm: float = 1.0,
    ) -> None:
        # This import brings in PEFT, for which a job that only predicts should not wait.
        from transformers import get_linear_schedule_with_warmup

        self.parameters, self.precision = list(network.parameters()), precision
        self.max_norm = max_gradient_norm
        self.adam = torch.optim.AdamW(self.parameters, learning_rate, weight_decay=weight_decay, fused=True)
        self.schedule = get_linear_schedule_with_warmup(self.adam, round(warmup * steps), steps)
        self.scaler = torch.amp.GradScaler(hardware.device().type, enabled=precision == "fp16")
        self.parts = [self.adam, self.schedule, self.scaler]
        # How often the GPU's memory has made it halve the pieces of a step.
        self.halvings = 0

    def step_within_memory(
        self, loss_of: Callable[[list[int]], torch.Tensor], pieces: Iterable[list[int]]
    ) -> torch.Tensor:
        """As `step`. If a piece runs out of memory, this step and all later ones halve their pieces."""
        pieces = list(pieces)
        for _ in range(self.halvings):
            pieces = [half for piece in pieces for half in halves(piece)]
        while True:
            try:
                loss = self._backward(loss_of, pieces)
            except torch.OutOfMemoryError as error:
                if all(len(piece) == 1 for piece in pieces):
                    raise no_room_for_one_text() from error
            else:
                self._update()
                return loss
            # The piece that failed may have added a part of its gradients, so the step starts again.
            self.adam.zero_grad()
            self.halvings += 1
            pieces = [half for piece in pieces for half in halves(piece)]
            logger.info("The GPU ran out of memory, so each step is summed over pieces of half the size.")

    def step(self, loss_of: Callable[[Any], torch.Tensor], pieces: Iterable[Any]) -> torch.Tensor:
        """Take one step on the sum of the pieces' losses, with one piece in memory at a time."""
        loss = self._backward(loss_of, pieces)
        self._update()
        return loss

    def _backward(self, loss_of: Callable[[Any], torch.Tensor], pieces: Iterable[Any]) -> torch.Tensor:
        losses = []
        for piece in pieces:
            with hardware.autocast(self.precision):
                loss = loss_of(piece)
            self.scaler.scale(loss).backward()
            losses.append(loss.detach())
        return torch.stack(losses).sum()

    def _update(self) -> None:
        self.scaler.unscale_(self.adam)
        torch.nn.utils.clip_grad_norm_(self.parameters, self.max_norm)
        try:
            self.scaler.step(self.adam)
        except torch.OutOfMemoryError as error:
            raise EnsueError(NO_ROOM_FOR_ADAM) from error
        self.scaler.update()
        self.schedule.step()
        self.adam.zero_grad()


class ActiveEmbedding(nn.Module):
    """A copy of `full` that trains only the rows `used`. The others are over half of a multilingual BERT."""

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
