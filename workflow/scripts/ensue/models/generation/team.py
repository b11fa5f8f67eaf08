"""Processes that share a training, one to a GPU."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

import torch
from torch import distributed

from ensue.models import hardware

# The others wait while the first one writes the dev endings.
PATIENCE = timedelta(hours=1)


@dataclass(frozen=True)
class Team:
    rank: int = 0
    size: int = 1

    @contextmanager
    def joined(self, meeting_point: Path) -> Iterator[None]:
        if self.size == 1:
            yield
            return
        if on_gpu := hardware.device().type == "cuda":
            torch.cuda.set_device(self.rank)
        distributed.init_process_group(
            "nccl" if on_gpu else "gloo",
            timeout=PATIENCE,
            world_size=self.size,
            rank=self.rank,
            store=distributed.FileStore(str(meeting_point), self.size),
        )
        yield
        distributed.destroy_process_group()

    def total(self, value: torch.Tensor) -> torch.Tensor:
        if self.size > 1:
            distributed.all_reduce(value)
        return value

    def add_gradients(self, weights: Iterable[torch.Tensor]) -> None:
        if self.size > 1:
            for weight in weights:
                # Layer drop leaves a weight without a gradient in some processes only.
                weight.grad = self.total(torch.zeros_like(weight) if weight.grad is None else weight.grad)
