"""Training step by step, from the last complete checkpoint if there is one."""

import logging
import os
import zipfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
from tqdm import tqdm

from ensue.models import hardware
from ensue.models.training.early_stopping import Standing, train_until_stale
from ensue.records.files import atomic
from ensue.records.progress import SavingClock

logger = logging.getLogger(__name__)


@dataclass
class Training:
    """`shuffle` gives an epoch's batches, and `step` learns from one and gives its loss.

    `parts` is everything beside the network that has a `state_dict`, and `generators` any source of
    random numbers beside PyTorch's own. With those, a resumed training takes the very same steps.
    """

    network: torch.nn.Module
    shuffle: Callable[[], Sequence[torch.Tensor]]
    step: Callable[[list[int]], torch.Tensor]
    parts: Sequence[Any]
    generators: Sequence[torch.Generator] = ()
    precision: str = "fp32"
    standing: Standing = field(default_factory=Standing, init=False)
    batches: list[list[int]] = field(default_factory=list, init=False)
    done: int = field(default=0, init=False)
    # One sum: a small tensor kept from every step would fragment the heap.
    loss: torch.Tensor = field(default_factory=lambda: torch.zeros((), device=hardware.device()), init=False)

    def run(
        self, check: Callable[[], float] | None, settings: Mapping[str, Any], progress: Path | None
    ) -> dict[str, Any]:
        """As `train_until_stale`, with checkpoints in the folder `progress`."""
        file = progress and checkpoint_file(progress, self.precision)
        if file and (state := last_checkpoint(file)):
            self._restore(state)
        clock = SavingClock()
        return train_until_stale(
            self.network, lambda: self._finish_epoch(file, clock), check, settings, self.standing
        )

    def _finish_epoch(self, file: Path | None, clock: SavingClock) -> float:
        self.network.train()
        self.batches = self.batches or [batch.tolist() for batch in self.shuffle()]
        for batch in tqdm(self.batches[self.done :], "Training", leave=False, disable=None):
            self.loss += self.step(batch).detach()
            self.done += 1
            if file and clock.is_due():
                self._save(file)
                clock.restart()
        loss = self.loss.item() / self.done
        self.batches, self.done = [], 0
        self.loss.zero_()
        return loss

    def _generators(self) -> list[torch.Generator]:
        return [torch.default_generator, *torch.cuda.default_generators[:1], *self.generators]

    def _save(self, file: Path) -> None:
        state = {
            "parts": [part.state_dict() for part in (self.network, *self.parts)],
            "generators": [generator.get_state() for generator in self._generators()],
            "standing": vars(self.standing),
            "batches": self.batches,
            "done": self.done,
            "loss": self.loss,
        }
        save_checkpoint(file, state)
        logger.info("Saved a checkpoint at epoch %d, step %d", self.standing.epoch, self.done)

    def _restore(self, state: Mapping[str, Any]) -> None:
        for part, saved in zip((self.network, *self.parts), state["parts"], strict=True):
            part.load_state_dict(saved)
        for generator, saved in zip(self._generators(), state["generators"], strict=True):
            generator.set_state(saved)
        self.standing, self.batches = Standing(**state["standing"]), state["batches"]
        self.done, self.loss = state["done"], state["loss"].to(hardware.device())
        logger.info("Resuming at epoch %d, after step %d", self.standing.epoch, self.done)


def checkpoint_file(progress: Path, precision: str) -> Path:
    """A retry may land on another kind of machine, where `precision: auto` means something else."""
    return progress / f"training-{hardware.device().type}-{precision}.pt"


def last_checkpoint(file: Path) -> Any:
    """Return None if there is none, or if it is damaged."""
    try:
        return load_checkpoint(file) if file.exists() else None
    except Exception as error:  # Which one depends on where the file breaks off.
        logger.warning("Starting again, as the checkpoint %s is damaged (%r).", file, error)
        return None


def save_checkpoint(file: Path, state: Any) -> None:
    with atomic(file) as scratch, scratch.open("wb") as stream:
        torch.save(state, stream)
        # Or a node that loses power could keep the new name without the contents.
        stream.flush()
        os.fsync(stream.fileno())


def load_checkpoint(file: Path) -> Any:
    """PyTorch writes checksums, but loads damaged weights without a word."""
    with zipfile.ZipFile(file) as archive:
        if damaged := archive.testzip():
            raise zipfile.BadZipFile(damaged)
    return torch.load(file, "cpu", weights_only=True)
