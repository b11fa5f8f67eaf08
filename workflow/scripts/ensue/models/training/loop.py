"""The training loop: early stopping on dev, from the last complete checkpoint if there is one."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import torch
from tqdm import tqdm

from ensue.metrics.accuracy import accuracy
from ensue.models import hardware
from ensue.models.scorer import Chosen, Scorer
from ensue.models.training.checkpoints import checkpoint_file, last_checkpoint, save_checkpoint
from ensue.records.items import Item
from ensue.records.predictions import predictions_of
from ensue.records.progress import SavingClock

logger = logging.getLogger(__name__)


class Stopping(NamedTuple):
    """Training ends after `epochs`, or once `patience` checks in a row have not improved on the best.

    Dev is first checked after the epoch `first_check`.
    """

    epochs: int
    patience: int
    first_check: int = 1


class Validation(NamedTuple):
    """Dev is scored by `metric` after each epoch, or else after these `steps`, which then end the epochs."""

    metric: str = "dev_accuracy"
    steps: Sequence[int] = ()

    def end_of(self, epoch: int) -> tuple[str, int]:
        return ("step", self.steps[epoch - 1]) if self.steps else ("epoch", epoch)

    def position(self, epoch: int, done: int) -> str:
        if self.steps:
            earlier = self.steps[epoch - 2] if epoch > 1 else 0
            return f"after step {earlier + done} of {self.steps[-1]}"
        return f"at epoch {epoch}, after step {done}"


EACH_EPOCH = Validation()


@dataclass
class TrainingState:
    """The checks so far, the best of them with its weights, and how far the epoch under way has come."""

    epoch: int = 1
    history: list[dict[str, float]] = field(default_factory=list)
    best: dict[str, float] = field(default_factory=dict)
    weights: dict[str, torch.Tensor] = field(default_factory=dict)
    batches: list[list[int]] = field(default_factory=list)
    done: int = 0
    # The losses are summed at once, since keeping a small tensor from every step would fragment the heap.
    loss: torch.Tensor = field(default_factory=lambda: torch.zeros(()))


def dev_accuracy(scorer: Scorer, dev: Sequence[Item]) -> Callable[[], float] | None:
    return (lambda: accuracy(predictions_of(dev, scorer.score(dev)))) if dev else None


def _trained(network: torch.nn.Module) -> dict[str, torch.Tensor]:
    """Return the network's state without its frozen weights, which under LoRA are nearly all."""
    frozen = {name for name, weight in network.named_parameters() if not weight.requires_grad}
    return {name: value for name, value in network.state_dict().items() if name not in frozen}


def train_with_early_stopping(
    network: torch.nn.Module,
    train_epoch: Callable[[], float],
    check: Callable[[], float] | None,
    stopping: Stopping,
    resumed: TrainingState | None = None,
    validation: Validation = EACH_EPOCH,
) -> Chosen:
    """Leave `network` at its best epoch. `train_epoch` returns the mean loss, and `check` the dev score.

    With nothing to check, every epoch is run and the last one is kept.
    """
    state, metric = resumed or TrainingState(), validation.metric
    for epoch in range(state.epoch, stopping.epochs + 1):
        state.epoch = epoch
        loss, (unit, count) = train_epoch(), validation.end_of(epoch)
        if check is None or epoch < min(stopping.first_check, stopping.epochs):
            logger.info("%s %d: loss %.4f", unit.title(), count, loss)
            continue
        latest = {unit: count, "loss": loss, metric: check()}
        state.history.append(latest)
        logger.info("%s %d: loss %.4f, %s %.1f", unit.title(), count, loss, metric, latest[metric])
        if not state.best or latest[metric] > state.best[metric]:
            state.best = latest
            state.weights = {name: value.to("cpu", copy=True) for name, value in _trained(network).items()}
        elif state.history[::-1].index(state.best) >= stopping.patience:
            break
    if not state.best:
        return {"epoch": stopping.epochs}
    network.load_state_dict({**network.state_dict(), **state.weights})
    return {**{key: value for key, value in state.best.items() if key != "loss"}, "history": state.history}


@dataclass
class Training:
    """`shuffle` gives an epoch's batches, and `step` learns from one and gives its loss.

    `parts` is everything beside the network that has a `state_dict`, and `generators` any source of
    random numbers beside PyTorch's own. With those, a resumed training takes the very same steps.
    Of several processes, all resume from the checkpoints of the one that `saves`.
    """

    network: torch.nn.Module
    shuffle: Callable[[], Sequence[torch.Tensor]]
    step: Callable[[list[int]], torch.Tensor]
    parts: Sequence[Any]
    generators: Sequence[torch.Generator] = ()
    precision: str = "fp32"
    validation: Validation = EACH_EPOCH
    saves: bool = True
    state: TrainingState = field(default_factory=TrainingState, init=False)

    def run(self, check: Callable[[], float] | None, stopping: Stopping, progress: Path | None) -> Chosen:
        """As `train_with_early_stopping`, with checkpoints in the folder `progress`."""
        file = checkpoint_file(progress, self.precision) if progress else None
        clock = SavingClock()
        if file and (checkpoint := last_checkpoint(file)):
            self._restore(*checkpoint)
        return train_with_early_stopping(
            self.network,
            lambda: self._finish_epoch(file, clock),
            check,
            stopping,
            self.state,
            self.validation,
        )

    def _finish_epoch(self, file: Path | None, clock: SavingClock) -> float:
        self.network.train()
        state = self.state
        state.batches = state.batches or [batch.tolist() for batch in self.shuffle()]
        for batch in tqdm(state.batches[state.done :], "Training", leave=False, disable=None):
            state.loss = state.loss + self.step(batch).detach()
            state.done += 1
            if file and self.saves and clock.is_due():
                self._save(file)
                clock.restart()
        loss = state.loss.item() / state.done
        state.batches, state.done, state.loss = [], 0, torch.zeros(())
        return loss

    def _device_generators(self) -> list[torch.Generator]:
        on_gpu: Sequence[torch.Generator] = ()
        if hardware.device().type == "cuda":
            is_spread = len({weight.device for weight in self.network.parameters()}) > 1
            on_gpu = torch.cuda.default_generators if is_spread else torch.cuda.default_generators[:1]
        return [torch.default_generator, *on_gpu]

    def _save(self, file: Path) -> None:
        parts = [_trained(self.network), *(part.state_dict() for part in self.parts)]
        generators = [each.get_state() for each in (*self._device_generators(), *self.generators)]
        save_checkpoint(file, [parts, generators, vars(self.state)])
        logger.info("Saved a checkpoint %s", self.validation.position(self.state.epoch, self.state.done))

    def _restore(self, parts: Sequence[Any], generators: Sequence[torch.Tensor], state: Any) -> None:
        self.network.load_state_dict({**self.network.state_dict(), **parts[0]})
        for part, saved in zip(self.parts, parts[1:], strict=True):
            part.load_state_dict(saved)
        devices = len(generators) - len(self.generators)
        # A retry may land on larger or smaller cards, and spread the network over another number of them.
        for generator, saved in zip(self._device_generators(), generators[:devices], strict=False):
            generator.set_state(saved)
        for generator, saved in zip(self.generators, generators[devices:], strict=True):
            generator.set_state(saved)
        self.state = TrainingState(**state)
        logger.info("Resuming %s", self.validation.position(self.state.epoch, self.state.done))
