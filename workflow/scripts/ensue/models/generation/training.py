"""Fine-tuning a writer on stories, in one process or in each of several."""

import math
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import fmean

import numpy as np
import torch
from accelerate import Accelerator

from ensue.errors import EnsueError
from ensue.metrics.endings.rouge import rouge
from ensue.models import hardware
from ensue.models.encoders.tokens import length_sorted_batches
from ensue.models.generation.settings import Decoding, GeneratorSettings
from ensue.models.generation.writer import Writer, write_all
from ensue.models.scorer import Chosen
from ensue.models.training.loop import Stopping, Training, Validation
from ensue.models.training.optimizer import Optimizer
from ensue.models.truncation import counting_cuts
from ensue.records.endings import right_ending
from ensue.records.items import Item

PIECE_TOKENS = {"cpu": 768, "cuda": 2048}


class Finetuning:
    """A step's stories and dropout follow from the seed and its number, on any number of devices."""

    def __init__(
        self, writer: Writer, settings: GeneratorSettings, train: Sequence[Item], accelerator: Accelerator
    ) -> None:
        self.writer, self.settings, self.accelerator, network = writer, settings, accelerator, writer.network
        writer.set_languages(train[0].language, train[0].language)
        writer.check_vocabulary(list(map(right_ending, train)), train[0].language)
        self.inputs = writer.premises(train, settings["input_tokens"])
        self.outputs = writer.outputs(list(map(right_ending, train)), settings["output_tokens"])
        if settings["tuned"] == "decoder":
            network.requires_grad_(False).get_decoder().requires_grad_(True)
            for table in (network.get_decoder().get_input_embeddings(), network.get_output_embeddings()):
                table.requires_grad_(False)
        self.wrapped = accelerator.prepare(network)
        self.epoch_steps = math.ceil(len(train) / settings["batch_size"])
        self.steps = settings["epochs"] * self.epoch_steps
        self.optimizer = Optimizer(
            network,
            writer.precision,
            steps=self.steps,
            learning_rate=settings["learning_rate"],
            warmup=settings["warmup"],
        )

    @counting_cuts()
    def run(self, dev: Sequence[Item], progress: Path) -> Chosen:
        """Leave the main process with the weights that scored best on dev."""
        intervals = torch.arange(self.steps).split(self.settings["check_every"])
        is_main = self.accelerator.is_main_process
        training: Training = Training(
            # A checkpoint then holds tied weights once, and frozen ones not at all.
            torch.nn.ParameterList(each for each in self.writer.network.parameters() if each.requires_grad),
            shuffle=lambda: intervals[training.state.epoch - 1].split(1),
            step=lambda numbers: self._learn(numbers[0]),
            parts=self.optimizer.parts,
            precision=self.writer.precision,
            validation=Validation("dev_rouge_1", [int(steps[-1]) + 1 for steps in intervals]),
            saves=is_main,
        )
        check = (lambda: self._rouge_1(dev)) if is_main else None
        training.run(check, Stopping(epochs=len(intervals), patience=len(intervals)), progress)
        return {**training.state.best, "history": training.state.history}

    def _learn(self, step: int) -> torch.Tensor:
        seed, size, processes = (
            self.settings["seed"],
            self.settings["batch_size"],
            self.accelerator.num_processes,
        )
        epoch, place = divmod(step, self.epoch_steps)
        order = np.random.default_rng([seed, epoch]).permutation(len(self.inputs))
        batch = order[place * size : (place + 1) * size].tolist()
        tokens = sum(len(self.outputs[index]) for index in batch)
        lengths = [len(self.inputs[index]) + len(self.outputs[index]) for index in batch]
        pieces = list(length_sorted_batches(lengths, PIECE_TOKENS[hardware.device().type]))

        def loss_of(places: list[int]) -> torch.Tensor:
            number = next(number for number, piece in enumerate(pieces) if places[0] in piece)
            torch.manual_seed(int(np.random.default_rng([seed, step, number, 1]).integers(2**62)))
            rows = [batch[place] for place in places]
            inputs, outputs = [self.inputs[row] for row in rows], [self.outputs[row] for row in rows]
            return self.writer.loss(inputs, outputs, self.wrapped) / tokens

        self.wrapped.train(self.settings["dropout"])
        if processes == 1:
            loss = self.optimizer.step_within_memory(loss_of, pieces)
        else:
            loss = self._shared_step(loss_of, pieces)
        if not loss.isfinite():
            raise EnsueError(
                f"The loss at step {step + 1} is not a number. Try a lower `learning_rate`, or fp32."
            )
        return loss

    def _shared_step(
        self, loss_of: Callable[[list[int]], torch.Tensor], pieces: Sequence[list[int]]
    ) -> torch.Tensor:
        processes = self.accelerator.num_processes

        def own_pieces() -> Iterator[int]:
            """Gradients add up over a process's pieces, and are averaged over the processes at its last."""
            numbers = range(self.accelerator.process_index, max(len(pieces), processes), processes)
            with self.accelerator.no_sync(self.wrapped):
                yield from numbers[:-1]
            yield numbers[-1]

        def weighted_loss(number: int) -> torch.Tensor:
            # A process with no piece of its own must still take part in the step.
            weight = processes if number < len(pieces) else 0
            return loss_of(pieces[number % len(pieces)]) * weight

        try:
            own_loss = self.optimizer.step(weighted_loss, own_pieces())
        except torch.OutOfMemoryError as error:
            # The other processes may hold a part of this one's gradients already, so it cannot start again.
            raise EnsueError(
                "A GPU ran out of memory. Use larger ones, or set `generation.gpus` to 1, with which Ensue "
                "halves what does not fit."
            ) from error
        loss: torch.Tensor = self.accelerator.reduce(own_loss, "mean")
        return loss

    def _rouge_1(self, dev: Sequence[Item]) -> float:
        inputs = self.writer.premises(dev, self.settings["input_tokens"])
        decoding = Decoding(beams=self.settings["dev_beams"], max_tokens=self.settings["output_tokens"])
        pairs = zip(write_all(self.writer, inputs, decoding), map(right_ending, dev), strict=True)
        return 100 * fmean(rouge(ending, right, "rouge1") for ending, right in pairs)
