"""How likely a causal language model finds the later text of each pair, after the earlier and alone."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from tqdm import tqdm

from ensue.errors import EnsueError
from ensue.models import hardware
from ensue.models.encoders.pretrained import load_pretrained
from ensue.models.encoders.tokens import padded
from ensue.models.features import Matrix
from ensue.models.pairs import Pair
from ensue.models.truncation import counting_cuts, note_cuts
from ensue.records.endings import as_prose

Ids = tuple[int, ...]

# Each scored token has a logit for the whole vocabulary, so batches are small.
BATCH_TOKENS = 1024


class LikelihoodEncoder:
    """A pair's features are the two log-likelihoods, and the number of tokens that they cover."""

    def __init__(self, folders: Sequence[Path], settings: Mapping[str, Any]) -> None:
        self.precision = hardware.choose_precision(settings["precision"])
        dtype = hardware.DTYPES[self.precision]
        self.tokenizer, self.model = _load(folders[0], dtype)
        self.settings = settings
        marks = self.tokenizer.bos_token_id, self.tokenizer.eos_token_id
        if marks == (None, None):
            raise EnsueError(f"{folders[0]} has no token with which to start a text.")
        self.start: int = next(mark for mark in marks if mark is not None)
        self.room = getattr(self.model.config, "max_position_embeddings", None) or 2**20
        if settings["candidate_tokens"] >= self.room - 1:
            raise EnsueError(f"The model reads {self.room} tokens: set `candidate_tokens` below that.")

    def __call__(self, pairs: Sequence[Pair]) -> Matrix:
        with counting_cuts():
            rows = list(map(self._tokens, pairs))
        continuations: dict[Ids, dict[Ids, None]] = defaultdict(dict)
        for earlier, later in rows:
            continuations[earlier][later] = continuations[earlier[:1]][later] = None
        found: dict[tuple[Ids, Ids], float] = {}
        for batch in tqdm(list(_batches(continuations)), "Scoring", unit="batch", disable=None):
            found.update(zip(batch, self._log_likelihoods(batch), strict=True))
        features = [[found[earlier, later], found[earlier[:1], later], len(later)] for earlier, later in rows]
        return np.array(features, dtype=np.float32)

    def _tokens(self, pair: Pair) -> tuple[Ids, Ids]:
        texts = [as_prose(pair.context), pair.candidate]
        limits = [self.settings["context_tokens"], self.settings["candidate_tokens"]]
        limits[0] = min(limits[0], self.room - 1 - limits[1])
        names = ["context", "candidate"]
        if pair.side == "before" and pair.context:
            texts, limits, names = texts[::-1], limits[::-1], names[::-1]
        # Tokenised as one text, since vocabularies differ in where the space between sentences goes.
        earlier, both = self.tokenizer(
            [texts[0], " ".join(filter(None, texts))], add_special_tokens=False, split_special_tokens=True
        )["input_ids"]
        cut = min(len(earlier), len(both) - 1)
        for name, text, size, limit in zip(names, texts, (cut, len(both) - cut), limits, strict=True):
            note_cuts(f"{name}s", {text: size}, limit, f"{name}_tokens")
        return (self.start, *both[:cut][-limits[0] :]), tuple(both[cut:][: limits[1]])

    @torch.inference_mode()
    def _log_likelihoods(self, batch: Sequence[tuple[Ids, Ids]]) -> list[float]:
        """Each distinct earlier text is computed once, and its cache serves all that follow it."""
        device = self.model.device
        distinct = {earlier: None for earlier, _ in batch}
        cache, cached = None, len(batch[0][0]) - 1
        if cached:
            opening = torch.tensor([earlier[:cached] for earlier in distinct], device=device)
            cache = getattr(self.model.base_model(opening, use_cache=True), "cache", None)
        if cache is None:
            cached = 0
        else:
            cache.reorder_cache(
                torch.tensor([list(distinct).index(each) for each, _ in batch], device=device)
            )
        # Padding comes last, where no real token of a causal model sees it.
        inputs = padded([earlier[cached:] + later[:-1] for earlier, later in batch]).to(device)
        targets = padded([later for _, later in batch], -100).to(device)
        output = self.model(inputs, **({"cache": cache} if cached else {}))
        logits = output.logits[:, -targets.shape[1] :].float()
        losses = torch.nn.functional.cross_entropy(logits.flatten(0, 1), targets.flatten(), reduction="none")
        return list((-losses.view_as(targets).sum(1)).tolist())


def _batches(continuations: Mapping[Ids, Mapping[Ids, None]]) -> Iterator[list[tuple[Ids, Ids]]]:
    """Earlier texts of one length go together, so that their cache holds no padding."""
    batch: list[tuple[Ids, Ids]] = []
    longest = 0
    for earlier in sorted(continuations, key=lambda each: (len(each), max(map(len, continuations[each])))):
        for later in sorted(continuations[earlier], key=len):
            longest = max(longest, len(later))
            is_full = (len(batch) + 1) * (len(earlier) + longest) > BATCH_TOKENS
            splits_rivals = batch and batch[-1][0] == earlier and len(continuations[earlier]) <= 4
            if batch and (len(earlier) != len(batch[0][0]) or (is_full and not splits_rivals)):
                yield batch
                batch, longest = [], len(later)
            batch.append((earlier, later))
    if batch:
        yield batch


def _load(folder: Path, dtype: torch.dtype) -> tuple[Any, Any]:
    fault = f"The kind `likelihood` needs a causal language model, such as GPT-2, and {folder} is none"
    tokenizer, model = load_pretrained(folder, transformers.AutoModelForCausalLM, fault, dtype=dtype)
    # BERT loads as a causal model too, and would see the very words that it is to predict.
    is_masked = type(model.config) in transformers.MODEL_FOR_MASKED_LM_MAPPING
    if is_masked and not getattr(model.config, "is_decoder", False):
        raise EnsueError(f"{fault}.")
    return tokenizer, model.to(hardware.device()).eval()


ENCODER = LikelihoodEncoder
