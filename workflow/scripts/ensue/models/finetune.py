"""Fine-tuning an encoder to judge each pair from its first token's state."""

import logging
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from accelerate import Accelerator
from accelerate.utils import set_seed
from safetensors.torch import load_file, save_file
from tqdm import tqdm
from transformers import get_linear_schedule_with_warmup

from ensue.models import hardware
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
        labels = torch.tensor(labels_of(train), dtype=torch.float32, device=hardware.device())
        steps = settings["epochs"] * math.ceil(len(tokens) / settings["batch_size"])
        adam = torch.optim.AdamW(
            self.network.parameters(),
            settings["learning_rate"],
            weight_decay=settings["weight_decay"],
            fused=True,
        )
        decay = get_linear_schedule_with_warmup(adam, round(settings["warmup"] * steps), steps)
        accelerator = Accelerator(
            cpu=hardware.device().type == "cpu", mixed_precision="no" if precision == "fp32" else precision
        )
        network, optimizer, schedule = accelerator.prepare(self.network, adam, decay)
        shuffler = torch.Generator().manual_seed(self.seed)

        def train_epoch() -> float:
            network.train()
            losses = []
            batches = torch.randperm(len(tokens), generator=shuffler).split(settings["batch_size"])
            for batch in tqdm(batches, "Training", unit="step", leave=False, disable=None):
                logits = network(self.tokenize.batch([tokens[index] for index in batch]))
                loss = torch.nn.functional.binary_cross_entropy_with_logits(logits, labels[batch])
                accelerator.backward(loss)
                accelerator.clip_grad_norm_(network.parameters(), settings["max_gradient_norm"])
                optimizer.step()
                schedule.step()
                optimizer.zero_grad()
                losses.append(loss.detach())
            return torch.stack(losses).mean().item()

        chosen = train_until_stale(self.network, train_epoch, dev_accuracy(self, dev), settings)
        return {**chosen, "device": hardware.device().type, "precision": precision}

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
