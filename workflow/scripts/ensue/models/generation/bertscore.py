"""BERTScore F1 by bert-score's own steps. Its `score` batches in an order that changes from run to run."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import chdir
from importlib.metadata import version
from pathlib import Path
from typing import Any

import torch
import transformers
from bert_score.utils import get_bert_embedding, get_model, get_tokenizer, greedy_cos_idf, sent_encode

from ensue.errors import EnsueError
from ensue.models import hardware
from ensue.models.encoders.pretrained import load_pretrained, loading
from ensue.models.encoders.tokens import length_sorted_batches
from ensue.models.generation.settings import BertScoreSettings
from ensue.models.memory import within_memory
from ensue.sources.checkpoints import base_folder

BATCH_TOKENS = 1024
# The states of this many pairs take about a gigabyte.
PAIRS_IN_MEMORY = 20_000


class BertScorer:
    def __init__(self, folder: Path, settings: BertScoreSettings) -> None:
        self.precision = hardware.choose_precision(settings["precision"], scores_with=folder)
        fault = f"bert-score cannot use {settings['checkpoint']}"
        if base_folder(folder):
            raise EnsueError(f"{fault}: it is an adapter. Name a whole model.")
        # bert-score's own loader would silently fill missing weights with random ones.
        load_pretrained(folder, transformers.AutoModel, fault)
        # bert-score takes any path with "t5" in it for a T5 model.
        with loading(folder, fault), chdir(folder):
            self.tokenizer, self.network = get_tokenizer("."), get_model(".", settings["layer"])
        self.network.to(hardware.device(), hardware.DTYPES[self.precision])
        positions = getattr(self.network.config, "max_position_embeddings", 512)
        self.tokenizer.model_max_length = min(self.tokenizer.model_max_length, positions)
        marks = (self.tokenizer.cls_token_id, self.tokenizer.sep_token_id)
        self.weights = defaultdict(lambda: 1.0, dict.fromkeys(marks, 0.0))
        self.signature = (
            f"bert-score {version('bert-score')}, mean F1, {settings['checkpoint']}, "
            f"layer {settings['layer']}, no idf, not rescaled, {self.precision}"
        )

    def f1(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """Score each pair of an ending, which must not be empty, and the right ending."""
        scores = []
        for start in range(0, len(pairs), PAIRS_IN_MEMORY):
            some = pairs[start : start + PAIRS_IN_MEMORY]
            encoded = self._encode(sorted({text for pair in some for text in pair}))
            for ending, right in some:
                # bert-score changes its arguments in place.
                arguments = (each[None].float().clone() for each in (*encoded[right], *encoded[ending]))
                scores.append(greedy_cos_idf(*arguments)[2].item())
        return scores

    def _encode(self, texts: Sequence[str]) -> dict[str, tuple[torch.Tensor, ...]]:
        lengths, encoded = [len(sent_encode(self.tokenizer, text)) for text in texts], {}

        def embed(batch: list[int]) -> Any:
            own = [texts[index] for index in batch]
            return get_bert_embedding(
                own, self.network, self.tokenizer, self.weights, device=hardware.device()
            )

        for batch, found in within_memory(embed, length_sorted_batches(lengths, BATCH_TOKENS)):
            for row, index in enumerate(batch):
                encoded[texts[index]] = tuple(each[row, : lengths[index]].cpu() for each in found)
        return encoded
