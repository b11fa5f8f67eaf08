"""The optimiser's side of fine-tuning: AdamW with clipping, warm-up and linear decay."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import torch
from transformers import get_linear_schedule_with_warmup

from ensue.models import hardware


class Descent:
    def __init__(
        self, network: torch.nn.Module, settings: Mapping[str, Any], steps: int, precision: str
    ) -> None:
        self.parameters, self.precision = list(network.parameters()), precision
        self.max_norm = settings.get("max_gradient_norm", 1.0)
        self.adam = torch.optim.AdamW(
            self.parameters,
            settings["learning_rate"],
            weight_decay=settings.get("weight_decay", 0),
            fused=True,
        )
        self.schedule = get_linear_schedule_with_warmup(self.adam, round(settings["warmup"] * steps), steps)
        self.scaler = torch.amp.GradScaler(hardware.device().type, enabled=precision == "fp16")
        self.parts = [self.adam, self.schedule, self.scaler]

    def step(self, loss_of: Callable[[Any], torch.Tensor], pieces: Iterable[Any]) -> torch.Tensor:
        """Take one step on the sum of the pieces' losses, with one piece in memory at a time."""
        losses = []
        for piece in pieces:
            with hardware.autocast(self.precision):
                loss = loss_of(piece)
            self.scaler.scale(loss).backward()
            losses.append(loss.detach())
        self.scaler.unscale_(self.adam)
        torch.nn.utils.clip_grad_norm_(self.parameters, self.max_norm)
        self.scaler.step(self.adam)
        self.scaler.update()
        self.schedule.step()
        self.adam.zero_grad()
        return torch.stack(losses).sum()
