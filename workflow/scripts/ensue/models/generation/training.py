"""Fine-tuning a writer on stories, from the last complete checkpoint if there is one."""

import logging
import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import torch
from tqdm import tqdm

from ensue.errors import EnsueError
from ensue.metrics.endings.rouge import rouge
from ensue.models import hardware
from ensue.models.encoders.tokens import length_sorted_batches
from ensue.models.generation.batches import write_all
from ensue.models.generation.team import Team
from ensue.models.generation.writer import Writer
from ensue.models.training.optimizer import Descent
from ensue.models.training.resuming import checkpoint_file, last_checkpoint, save_checkpoint
from ensue.records.endings import premise, right_ending
from ensue.records.items import Item
from ensue.records.progress import SavingClock

logger = logging.getLogger(__name__)

PIECE_TOKENS = {"cpu": 768, "cuda": 2048}


class Training:
    """A step's stories and dropout follow from the seed and its number, so a resumed run takes the same."""

    def __init__(self, writer: Writer, train: Sequence[Item], dev: Sequence[Item], team: Team) -> None:
        self.writer, self.dev, self.team, self.settings = writer, dev, team, writer.settings
        network, settings = writer.network, writer.settings
        writer.set_languages(train[0].language, train[0].language)
        writer.check_vocabulary(list(map(right_ending, train)), train[0].language)
        self.inputs = writer.inputs(list(map(premise, train)), settings["input_tokens"])
        self.outputs = writer.outputs(list(map(right_ending, train)), settings["output_tokens"])
        if settings["tuned"] == "decoder":
            network.requires_grad_(False).get_decoder().requires_grad_(True)
            for table in (network.get_decoder().get_input_embeddings(), network.get_output_embeddings()):
                table.requires_grad_(False)
        self.weights = {name: each for name, each in network.named_parameters() if each.requires_grad}
        self.epoch_steps = math.ceil(len(train) / settings["batch_size"])
        self.steps = settings["epochs"] * self.epoch_steps
        self.descent = Descent(network, settings, self.steps, writer.precision)
        self.losses: list[float] = []
        self.checks: list[dict[str, float]] = []
        self.best: dict[str, torch.Tensor] = {}

    def run(self, progress: Path) -> dict[str, Any]:
        """Leave the first of the team with the weights that scored best on dev."""
        file, clock = checkpoint_file(progress, self.writer.precision), SavingClock()
        if state := last_checkpoint(file):
            self._restore(state)
        for step in tqdm(range(len(self.losses), self.steps), "Training", leave=False, disable=None):
            self.losses.append(self._learn(step))
            if self.team.rank:
                continue
            if (step + 1) % self.settings["check_every"] == 0 or step + 1 == self.steps:
                self._check()
            if clock.is_due():
                self._save(file)
                clock.restart()
        if self.team.rank:
            return {}
        self.writer.network.load_state_dict(self.best, strict=False)
        return {**max(self.checks, key=lambda check: check["dev_rouge_1"]), "history": self.checks}

    def _learn(self, step: int) -> float:
        (epoch, place), seed = divmod(step, self.epoch_steps), self.settings["seed"]
        order, size = (
            np.random.default_rng([seed, epoch]).permutation(len(self.inputs)),
            self.settings["batch_size"],
        )
        batch = order[place * size : (place + 1) * size].tolist()
        tokens = sum(len(self.outputs[index]) for index in batch)
        lengths = [len(self.inputs[index]) + len(self.outputs[index]) for index in batch]
        # Gradients add up over pieces of like length: the same step on any number of devices.
        pieces = list(length_sorted_batches(lengths, PIECE_TOKENS[hardware.device().type]))

        def loss_of(number: int) -> torch.Tensor:
            torch.manual_seed(int(np.random.default_rng([seed, step, number, 1]).integers(2**62)))
            rows = [batch[place] for place in pieces[number % len(pieces)]]
            loss = self.writer.loss([self.inputs[row] for row in rows], [self.outputs[row] for row in rows])
            # A process with no piece of its own must still take part in the step.
            return loss / tokens * (number < len(pieces))

        def own_pieces() -> Iterator[int]:
            yield from range(self.team.rank, max(len(pieces), self.team.size), self.team.size)
            self.team.add_gradients(self.weights.values())

        self.writer.network.train(self.settings["dropout"])
        loss = self.team.total(self.descent.step(loss_of, own_pieces())).item()
        if not math.isfinite(loss):
            raise EnsueError(
                f"The loss at step {step + 1} is not a number. Try a lower `learning_rate`, or fp32."
            )
        return loss

    def _check(self) -> None:
        settings = self.settings
        inputs = self.writer.inputs(list(map(premise, self.dev)), settings["input_tokens"])
        decoding = {"beams": settings["dev_beams"], "max_tokens": settings["output_tokens"]}
        pairs = zip(write_all(self.writer, inputs, decoding), map(right_ending, self.dev), strict=True)
        score = 100 * fmean(rouge(ending, right, "rouge1") for ending, right in pairs)
        if all(score > check["dev_rouge_1"] for check in self.checks):
            self.best = {name: each.detach().to("cpu", copy=True) for name, each in self.weights.items()}
        loss = fmean(self.losses[int(self.checks[-1]["step"]) if self.checks else 0 :])
        self.checks.append({"step": len(self.losses), "loss": loss, "dev_rouge_1": score})
        logger.info("Step %d of %d: loss %.4f, dev ROUGE-1 %.1f", len(self.losses), self.steps, loss, score)

    def _save(self, file: Path) -> None:
        parts = [part.state_dict() for part in self.descent.parts]
        save_checkpoint(file, [self.weights, parts, self.losses, self.checks, self.best])
        logger.info("Saved a checkpoint at step %d of %d", len(self.losses), self.steps)

    def _restore(self, state: Sequence[Any]) -> None:
        weights, parts, self.losses, self.checks, self.best = state
        self.writer.network.load_state_dict(weights, strict=False)
        for part, saved in zip(self.descent.parts, parts, strict=True):
            part.load_state_dict(saved)
        logger.info("Resuming after step %d of %d", len(self.losses), self.steps)
