"""Fine-tuning an encoder with a linear layer on each word's state."""

import logging
import math
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file

from ensue.models import hardware
from ensue.models.encoders.pretrained import load_encoder, save_tuned
from ensue.models.memory import within_memory
from ensue.models.scorer import Chosen
from ensue.models.tagging.decoding import best_tags
from ensue.models.tagging.pieces import PieceCutter, Window, places_of
from ensue.models.tagging.tagger import TrainedTagger, TrainedTaggerSettings, accuracy_on
from ensue.models.training.loop import Stopping, Training
from ensue.models.training.optimizer import Optimizer, active_vocabulary
from ensue.records.tagged import Tagged, Tags, Words
from ensue.sources.checkpoints import checkpoint_folder

logger = logging.getLogger(__name__)


class WordClassifier(torch.nn.Module):
    def __init__(self, folder: Path, tags: int, dropout: float) -> None:
        super().__init__()
        tokenizer, self.encoder = load_encoder(folder, purpose="train")
        self.cutter = PieceCutter(tokenizer, self.encoder)
        self.dropout = torch.nn.Dropout(dropout)
        self.head = torch.nn.Linear(self.encoder.config.hidden_size, tags)

    def forward(self, batch: Sequence[Window]) -> torch.Tensor:
        scores: torch.Tensor = self.head(self.dropout(self.cutter.word_states(self.encoder, batch)))
        return scores.float()


class FinetunedTaggerSettings(TrainedTaggerSettings):
    warmup: float


class FinetuneTagger(TrainedTagger):
    settings: FinetunedTaggerSettings

    def _build(self, folder: Path) -> None:
        self.precision = hardware.choose_precision(self.settings["precision"])
        self.network = WordClassifier(folder, len(self.tag_set), self.settings["dropout"]).to(
            hardware.device()
        )

    def fit(self, train: Sequence[Tagged], dev: Sequence[Tagged]) -> Chosen:
        settings, device = self.settings, hardware.device()
        torch.manual_seed(settings["seed"])
        self._build(checkpoint_folder(self.checkpoint[0]))
        logger.info("Fine-tuning on %d sentences on %s in %s", len(train), device, self.precision)
        windows = self.network.cutter.windows([sentence.words for sentence in train])
        labels = torch.tensor([self.tag_set.index(tag) for each in train for tag in each.tags], device=device)
        steps = settings["epochs"] * math.ceil(len(windows) / settings["batch_size"])
        cutter = self.network.cutter
        used = [
            *cutter.opening,
            *cutter.closing,
            *(id for each in windows for word in each.words for id in word),
        ]

        def step(indices: list[int]) -> torch.Tensor:
            words = sum(len(windows[index].words) for index in indices)

            def loss_of(piece: list[int]) -> torch.Tensor:
                batch = [windows[index] for index in piece]
                places = places_of(batch)
                mean = torch.nn.functional.cross_entropy(self.network(batch), labels[places])
                return mean * (len(places) / words)

            return optimizer.step_within_memory(loss_of, [indices])

        def dev_accuracy() -> float:
            return accuracy_on(dev, self.tag([sentence.words for sentence in dev]))

        with active_vocabulary(self.network.encoder, used):
            optimizer = Optimizer(
                self.network,
                self.precision,
                steps=steps,
                learning_rate=settings["learning_rate"],
                warmup=settings["warmup"],
            )
            training = Training(
                self.network,
                shuffle=lambda: torch.randperm(len(windows)).split(settings["batch_size"]),
                step=step,
                parts=optimizer.parts,
                precision=self.precision,
            )
            stopping = Stopping(settings["epochs"], settings["patience"])
            return training.run(dev_accuracy, stopping, self.progress)

    @torch.no_grad()
    def tag(self, sentences: Sequence[Words]) -> list[Tags]:
        network = self.network.eval()
        scores = torch.empty(sum(map(len, sentences)), len(self.tag_set))
        with hardware.autocast(self.precision):
            batches = network.cutter.batches(network.cutter.windows(sentences))
            for batch, found in within_memory(network, batches):
                scores[places_of(batch)] = found.cpu()
        return best_tags(scores, sentences, self.tag_set)

    def save(self, folder: Path) -> None:
        save_tuned(folder, self.network.cutter.tokenizer, self.network)

    def restore(self, folder: Path) -> None:
        self._build(folder / "encoder")
        self.network.head.load_state_dict(load_file(folder / "head.safetensors"))


TAGGER = FinetuneTagger
