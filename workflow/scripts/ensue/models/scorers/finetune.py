"""Fine-tuning an encoder, or LoRA adapters on any model, to judge each pair from one token's state."""

import logging
import math
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import NotRequired

import torch
from safetensors.torch import load_file

from ensue.errors import EnsueError
from ensue.models import hardware
from ensue.models.along_text import are_texts, as_steps
from ensue.models.encoders.architectures import is_causal
from ensue.models.encoders.classifier import CandidateGroup, Classifier, group_candidates, summed_loss
from ensue.models.encoders.pretrained import load_encoder, save_tuned
from ensue.models.encoders.tokens import (
    BATCH_TOKENS,
    PairTokenizer,
    Tokens,
    check_tokenizer,
    length_sorted_batches,
)
from ensue.models.memory import within_memory
from ensue.models.pairs import Pair, distinct_pairs, pairs_of, scores_by_item
from ensue.models.scorer import Chosen, Scorer
from ensue.models.scorers import Kind
from ensue.models.settings import CheckpointSettings, TokenLimits, TrainingSettings
from ensue.models.training.loop import EACH_EPOCH, Stopping, Training, Validation, dev_accuracy
from ensue.models.training.lora import load_adapters, with_adapters
from ensue.models.training.optimizer import Optimizer, active_vocabulary
from ensue.models.training.regression import ON_SPEARMAN, Regression, dev_spearman
from ensue.models.truncation import counting_cuts
from ensue.records.items import Item
from ensue.records.predictions import Scores
from ensue.sources.checkpoints import checkpoint_folder

KIND: Kind = {
    "setup": "fine-tuned {checkpoint}",
    "needs": ["checkpoint"],
    "trains": True,
    "random": True,
    "large": True,
    "job": {"threads": 8, "gpu": 1, "mem_mb": 8000, "runtime": 360},
    "when": {"lora": {"reopens": True, "large": False}},
    "settings": {
        "checkpoint": {},
        "revision": {},
        "precision": {},
        "context_tokens": {},
        "candidate_tokens": {"type": ["integer", "null"]},
        "dropout": {},
        "learning_rate": {},
        "warmup": {},
        "weight_decay": {},
        "max_gradient_norm": {},
        "batch_size": {},
        "epochs": {},
        "patience": {},
        "first_check": {},
        "seeds": {},
        "train_items": {},
        "pretrained": {},
        "head": {},
        "objective": {},
        "separator": {},
        "candidate_last": {},
        "lowercase": {},
        "check_tokenizer": {},
        "lora": {},
    },
}


class FinetuneSettings(CheckpointSettings, TokenLimits, TrainingSettings):
    warmup: float
    weight_decay: float
    max_gradient_norm: float
    first_check: int
    train_items: int | None
    pretrained: bool
    head: str
    objective: str
    separator: bool
    candidate_last: NotRequired[bool]
    lowercase: bool
    check_tokenizer: bool
    lora: NotRequired[int]


logger = logging.getLogger(__name__)

CPU_PIECE_TOKENS = 2048
GPU_PIECE_TOKENS = 8192

# The summed loss of some groups of candidates, from their logits and their places in the training set.
Loss = Callable[[torch.Tensor, Sequence[int]], torch.Tensor]


class FinetuneScorer(Scorer):
    settings: FinetuneSettings
    resumes = True
    reads_following = True
    learns_ratings = True

    def _build(self, folder: Path, pretrained: bool = True) -> None:
        rank, settings = self.settings.get("lora"), self.settings
        if rank and not pretrained:
            raise EnsueError("`lora` adapts pretrained weights, so it cannot go with `pretrained: false`.")
        if rank:
            # The base is never updated, so it needs no more bits than the computation has.
            tokenizer, encoder = load_encoder(folder, purpose="adapt", precision=self._precision())
        else:
            tokenizer, encoder = load_encoder(folder, pretrained, purpose="train")
        self.tokenize = PairTokenizer(
            tokenizer,
            encoder,
            settings,
            lowercase=settings.get("lowercase", False),
            # A causal model has no mark to put between two texts.
            separator=settings.get("separator", True) and not is_causal(encoder.config),
            candidate_last=settings.get("candidate_last", False),
        )
        if rank:
            encoder = with_adapters(encoder, rank)
        self.network = Classifier(encoder, self.settings["head"], self.settings["dropout"])
        self.network.head.to(encoder.device)

    def _precision(self) -> str:
        """On a CPU, `auto` is fp32 under every preset: presets share runs, and this is the papers' method."""
        return hardware.choose_precision(self.settings["precision"], exact_on_cpu=True)

    def fit(self, train: Sequence[Item], dev: Sequence[Item]) -> Chosen:
        settings, precision = self.settings, self._precision()
        logger.info("Fine-tuning on %d items on %s in %s", len(train), hardware.device(), precision)
        regression = Regression(train) if are_texts(train) else None
        train = as_steps(train)
        torch.manual_seed(self.seed)
        self._build(checkpoint_folder(self.assets.checkpoint[0]), settings["pretrained"])
        if settings["check_tokenizer"]:
            check_tokenizer(self.tokenize, train, settings["checkpoint"])
        tokens = self.tokenize(pairs_of(train))
        used = (token for row in tokens for token in row.first + row.second)
        groups = group_candidates(train, tokens, settings.get("objective", "pointwise"))
        is_whole = settings["weight_decay"] or settings.get("lora")
        vocabulary = nullcontext() if is_whole else active_vocabulary(self.network.encoder, used)
        stopping = Stopping(settings["epochs"], settings["patience"], settings["first_check"])
        with vocabulary, counting_cuts():
            if regression:
                training = self._training(groups, regression.loss, precision, ON_SPEARMAN)
                chosen = training.run(dev_spearman(self, dev), stopping, self.progress)
                regression.put_on_scale(self.network)
            else:
                training = self._training(groups, partial(label_loss, groups), precision, EACH_EPOCH)
                chosen = training.run(dev_accuracy(self, dev), stopping, self.progress)
        return {**chosen, "device": hardware.device().type, "precision": precision}

    def _training(
        self, groups: Sequence[CandidateGroup], loss: Loss, precision: str, validation: Validation
    ) -> Training:
        settings, on_cpu = self.settings, hardware.device().type == "cpu"
        # `batch_size` counts candidates, whatever the objective.
        size = max(1, settings["batch_size"] * len(groups) // sum(len(each.rows) for each in groups))
        optimizer = Optimizer(
            self.network,
            precision,
            steps=settings["epochs"] * math.ceil(len(groups) / size),
            learning_rate=settings["learning_rate"],
            warmup=settings["warmup"],
            weight_decay=settings["weight_decay"],
            max_gradient_norm=settings["max_gradient_norm"],
        )
        shuffler = torch.Generator().manual_seed(self.seed)

        def shuffle() -> Sequence[torch.Tensor]:
            return torch.randperm(len(groups), generator=shuffler).split(size)

        def step(indices: list[int]) -> torch.Tensor:
            batch = [groups[index] for index in indices]

            def loss_of(places: list[int]) -> torch.Tensor:
                piece = [batch[place] for place in places]
                logits = self.network(self.tokenize.batch([row for each in piece for row in each.rows]))
                return loss(logits, [indices[place] for place in places]) / len(batch)

            # Gradients add up over pieces of like length: the same step, with less padding and memory.
            limit = CPU_PIECE_TOKENS if on_cpu else GPU_PIECE_TOKENS
            pieces = length_sorted_batches([each.tokens for each in batch], limit)
            return optimizer.step_within_memory(loss_of, pieces)

        return Training(self.network, shuffle, step, optimizer.parts, [shuffler], precision, validation)

    @torch.no_grad()
    def score(self, items: Sequence[Item]) -> Scores:
        self.network.eval()
        tokens = self.tokenize(distinct_pairs(items))
        distinct = list(dict.fromkeys(tokens))
        scores: dict[Tokens, float] = {}
        places = length_sorted_batches([len(row) for row in distinct], BATCH_TOKENS)
        batches = ([distinct[index] for index in batch] for batch in places)
        with hardware.autocast(self._precision()):
            for rows, logits in within_memory(lambda rows: self.network(self.tokenize.batch(rows)), batches):
                scores.update(zip(rows, logits.tolist(), strict=True))
        return scores_by_item(items, (scores[row] for row in tokens))

    def cut_pairs(self, pairs: Sequence[Pair]) -> set[Pair]:
        return self.tokenize.cut_pairs(pairs)

    def save(self, folder: Path) -> None:
        save_tuned(folder, self.tokenize.tokenizer, self.network)

    def load(self, folder: Path) -> None:
        if self.settings.get("lora"):
            self._build(checkpoint_folder(self.assets.checkpoint[0]))
            load_adapters(self.network.encoder, folder / "encoder")
        else:
            self._build(folder / "encoder")
        self.network.head.load_state_dict(load_file(folder / "head.safetensors"))


def label_loss(groups: Sequence[CandidateGroup], logits: torch.Tensor, places: Sequence[int]) -> torch.Tensor:
    return summed_loss(logits, [groups[place] for place in places])


SCORER = FinetuneScorer
