"""Fine-tuning an encoder to judge each pair from its first token's state."""

import logging
import math
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import torch
from accelerate import Accelerator
from accelerate.utils import set_seed
from safetensors.torch import load_file, save_file
from torch.nn.functional import binary_cross_entropy_with_logits
from tqdm import tqdm
from transformers import get_linear_schedule_with_warmup

from ensue.models import hardware
from ensue.models.active_vocabulary import active_vocabulary
from ensue.models.classifier import Classifier
from ensue.models.early_stopping import dev_accuracy, train_until_stale
from ensue.models.pairs import distinct_pairs, labels_of, pairs_of, scores_by_item
from ensue.models.pretrained import load_encoder
from ensue.models.scorer import Scorer
from ensue.models.tokenizer_check import check_tokenizer
from ensue.models.tokens import BATCH_TOKENS, PairTokenizer, Tokens, length_sorted_batches
from ensue.records.items import Item
from ensue.records.predictions import Scores
from ensue.sources.checkpoints import checkpoint_folder

logger = logging.getLogger(__name__)

CPU_PIECE_TOKENS = 1024
GPU_PIECE_TOKENS = 8192


class FinetuneScorer(Scorer):
    def _build(self, folder: Path, pretrained: bool = True) -> None:
        tokenizer, encoder = load_encoder(folder, pretrained)
        self.tokenize = PairTokenizer(tokenizer, encoder, self.settings)
        self.network = Classifier(encoder, self.settings["head"], self.settings["dropout"])
        self.network.to(hardware.device())

    def fit(self, train: Sequence[Item], dev: Sequence[Item]) -> dict[str, Any]:
        settings = self.settings
        precision = hardware.choose_precision(settings["precision"])
        logger.info("Fine-tuning on %d items on %s in %s", len(train), hardware.device(), precision)
        set_seed(self.seed)
        self._build(checkpoint_folder(self.assets.checkpoint[0]), settings["pretrained"])
        if settings["check_tokenizer"]:
            check_tokenizer(self.tokenize, train, settings["checkpoint"])
        tokens = self.tokenize(pairs_of(train))
        used = (token for row in tokens for token in row.first + row.second)
        with nullcontext() if settings["weight_decay"] else active_vocabulary(self.network.encoder, used):
            train_epoch = self._trainer(tokens, labels_of(train), precision)
            chosen = train_until_stale(self.network, train_epoch, dev_accuracy(self, dev), settings)
        return {**chosen, "device": hardware.device().type, "precision": precision}

    def _trainer(
        self, tokens: Sequence[Tokens], labels: Sequence[int], precision: str
    ) -> Callable[[], float]:
        """Return a function that trains for one more epoch, and gives its mean loss."""
        settings, on_cpu = self.settings, hardware.device().type == "cpu"
        steps = settings["epochs"] * math.ceil(len(tokens) / settings["batch_size"])
        rate, decay = settings["learning_rate"], settings["weight_decay"]
        adam = torch.optim.AdamW(self.network.parameters(), rate, weight_decay=decay, fused=True)
        linear = get_linear_schedule_with_warmup(adam, round(settings["warmup"] * steps), steps)
        accelerator = Accelerator(cpu=on_cpu, mixed_precision="no" if precision == "fp32" else precision)
        network, optimizer, schedule = accelerator.prepare(self.network, adam, linear)
        targets = torch.tensor(labels, dtype=torch.float32, device=hardware.device())
        shuffler = torch.Generator().manual_seed(self.seed)

        def step(batch: list[int]) -> torch.Tensor:
            # Gradients add up over pieces of like length: the same step, with less padding and memory.
            lengths, losses = [len(tokens[index]) for index in batch], []
            for piece in length_sorted_batches(lengths, CPU_PIECE_TOKENS if on_cpu else GPU_PIECE_TOKENS):
                rows = [batch[place] for place in piece]
                logits = network(self.tokenize.batch([tokens[index] for index in rows]))
                loss = binary_cross_entropy_with_logits(logits, targets[rows], reduction="sum") / len(batch)
                accelerator.backward(loss)
                losses.append(loss.detach())
            accelerator.clip_grad_norm_(network.parameters(), settings["max_gradient_norm"])
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
            return torch.stack(losses).sum()

        def train_epoch() -> float:
            network.train()
            batches = torch.randperm(len(tokens), generator=shuffler).split(settings["batch_size"])
            progress = tqdm(batches, "Training", unit="step", leave=False, disable=None)
            return torch.stack([step(batch.tolist()) for batch in progress]).mean().item()

        return train_epoch

    @torch.no_grad()
    def score(self, items: Sequence[Item]) -> Scores:
        self.network.eval()
        tokens = self.tokenize(distinct_pairs(items))
        distinct = list(dict.fromkeys(tokens))
        scores: dict[Tokens, float] = {}
        with hardware.autocast(hardware.choose_precision(self.settings["precision"])):
            for batch in length_sorted_batches([len(row) for row in distinct], BATCH_TOKENS):
                rows = [distinct[index] for index in batch]
                scores.update(zip(rows, self.network(self.tokenize.batch(rows)).tolist(), strict=True))
        return scores_by_item(items, (scores[row] for row in tokens))

    def save(self, folder: Path) -> None:
        self.network.encoder.save_pretrained(folder / "encoder")
        self.tokenize.tokenizer.save_pretrained(folder / "encoder")
        save_file(self.network.head.state_dict(), folder / "head.safetensors")

    def load(self, folder: Path) -> None:
        self._build(folder / "encoder")
        self.network.head.load_state_dict(load_file(folder / "head.safetensors"))


SCORER = FinetuneScorer
