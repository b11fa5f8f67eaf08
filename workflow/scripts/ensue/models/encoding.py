"""A frozen encoder's features for each pair."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from ensue.models import hardware
from ensue.models.features import Matrix
from ensue.models.pairs import Pair
from ensue.models.pretrained import first_position, load_encoder
from ensue.models.tokens import BATCH_TOKENS, PairTokenizer, Tokens, length_sorted_batches, padded

CANDIDATES_PER_ROW = 4
# These take positions and a full attention mask as arguments, which sharing a context needs.
SHARING_ARCHITECTURES = {"bert", "camembert", "electra", "roberta", "xlm-roberta"}


class FrozenEncoder:
    """Pools the second text's states in each of the top layers: their mean, maximum and last one.

    With `share_context`, the candidates of one context go in one row. Each starts at the position
    after the context, and sees the context and itself; the context sees no candidate. So a context is
    computed once, and no candidate's features depend on its rival.
    """

    def __init__(self, folders: Sequence[Path], settings: Mapping[str, Any]) -> None:
        tokenizer, encoder = load_encoder(folders[0])
        self.precision = hardware.choose_precision(settings["precision"])
        self.encoder = encoder.to(hardware.device(), hardware.DTYPES[self.precision]).eval()
        self.tokenize = PairTokenizer(tokenizer, encoder, settings)
        self.layers: int = settings["layers"]
        self.shares = settings["share_context"] and encoder.config.model_type in SHARING_ARCHITECTURES

    def __call__(self, pairs: Sequence[Pair]) -> Matrix:
        tokens = self.tokenize(pairs)
        distinct = list(dict.fromkeys(tokens))
        rows = self._rows(distinct)
        lengths = [len(row[0].first) + sum(len(pair.second) for pair in row) for row in rows]
        vectors: dict[Tokens, Matrix] = {}
        for batch in length_sorted_batches(lengths, BATCH_TOKENS):
            vectors.update(self._encode([rows[index] for index in batch]))
        return np.stack([vectors[pair] for pair in tokens])

    def _rows(self, tokens: Sequence[Tokens]) -> list[list[Tokens]]:
        by_context = defaultdict(list)
        for pair in tokens:
            by_context[pair.first].append(pair)
        size = CANDIDATES_PER_ROW if self.shares else 1
        return [group[at : at + size] for group in by_context.values() for at in range(0, len(group), size)]

    @torch.inference_mode()
    def _encode(self, rows: Sequence[Sequence[Tokens]]) -> dict[Tokens, Matrix]:
        inputs = self._shared_batch(rows) if self.shares else self.tokenize.batch([row[0] for row in rows])
        inputs = {name: tensor.to(self.encoder.device) for name, tensor in inputs.items()}
        layers = self.encoder(**inputs, output_hidden_states=True).hidden_states[-self.layers :]
        states = torch.cat(layers, dim=-1).float().cpu().numpy()
        vectors = {}
        for row, row_states in zip(rows, states, strict=True):
            start = len(row[0].first)
            for pair in row:
                own = row_states[start : start + len(pair.second)]
                vectors[pair] = np.concatenate([own.mean(0), own.max(0), own[-1]], dtype=np.float16)
                start += len(pair.second)
        return vectors

    def _shared_batch(self, rows: Sequence[Sequence[Tokens]]) -> dict[str, torch.Tensor]:
        ids, positions, owners = [], [], []
        for row in rows:
            context = row[0].first
            ids.append([*context, *(token for pair in row for token in pair.second)])
            positions.append([*range(len(context)), *(at for p in row for at in range(len(context), len(p)))])
            owners.append([0] * len(context) + [n for n, pair in enumerate(row, 1) for _ in pair.second])
        owner = padded(owners, -1)
        visible = (owner[:, None, :] == 0) | (owner[:, None, :] == owner[:, :, None])
        # An additive mask means the same to every attention implementation; a boolean one does not.
        mask = torch.zeros(visible.shape, dtype=self.encoder.dtype).masked_fill(~visible, -torch.inf)
        return {
            "input_ids": padded(ids, self.tokenize.tokenizer.pad_token_id),
            "position_ids": padded(positions) + first_position(self.encoder),
            "token_type_ids": (owner > 0) * self.tokenize.second_type,
            "attention_mask": mask[:, None],
        }


ENCODER = FrozenEncoder
