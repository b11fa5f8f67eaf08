"""A frozen encoder's features for each pair."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from ensue.models import hardware
from ensue.models.encoders.architectures import first_position
from ensue.models.encoders.deberta import is_plain_deberta
from ensue.models.encoders.pretrained import load_config, load_encoder
from ensue.models.encoders.settings import FrozenEncoderSettings
from ensue.models.encoders.states import KNOWN, has_berts_layers, is_packed, states_of
from ensue.models.encoders.tokens import BATCH_TOKENS, PairTokenizer, Tokens, length_sorted_batches, padded
from ensue.models.features import Matrix
from ensue.models.kernels import int8
from ensue.models.kernels.cpu import Product, linear
from ensue.models.kernels.threads import even_batches, side_by_side
from ensue.models.memory import within_memory
from ensue.models.pairs import Pair
from ensue.sources.checkpoints import base_folder

CANDIDATES_PER_ROW = 4
# These take positions and a full attention mask as arguments, which sharing a context needs.
SHARING_ARCHITECTURES = {*KNOWN, "electra"}


class FrozenEncoder:
    """Pools the second text's states in each of the top layers: their mean, maximum and last one.

    With `share_context`, the candidates of one context go in one row. Each starts at the position
    after the context, and sees the context and itself; the context sees no candidate. So a context is
    computed once, and no candidate's features depend on its rival.

    `pool_context` adds the mean of the first text's states, which then must see each candidate.
    """

    def __init__(self, folders: Sequence[Path], settings: FrozenEncoderSettings) -> None:
        folder, config = folders[0], load_config(folders[0])
        takes_int8 = (has_berts_layers(config) or is_plain_deberta(config)) and not base_folder(folder)
        self.precision = hardware.choose_precision(
            settings["precision"], or_int8=takes_int8, scores_with=folder
        )
        tokenizer, encoder = load_encoder(folder, precision=self.precision)
        self.int8 = int8.Int8Products() if self.precision == "int8" else None
        self.encoder = encoder.eval()
        self.tokenize = PairTokenizer(tokenizer, encoder, settings)
        self.layers: int = settings["layers"]
        self.pools_context: bool = settings.get("pool_context", False)
        can_share = encoder.config.model_type in SHARING_ARCHITECTURES and not self.pools_context
        self.shares = settings["share_context"] and can_share
        # In bf16 the products are so quick that threads which attend row by row would wait for Python.
        self._is_threaded = (
            hardware.device().type == "cpu" and self.precision != "bf16" and is_packed(encoder)
        )

    def __call__(self, pairs: Sequence[Pair]) -> Matrix:
        tokens = self.tokenize(pairs)
        distinct = list(dict.fromkeys(tokens))
        rows = self._rows(distinct)
        lengths = [len(row[0].first) + sum(len(pair.second) for pair in row) for row in rows]
        vectors: dict[Tokens, Matrix] = {}

        def encode(batch: list[int]) -> dict[Tokens, Matrix]:
            return self._encode([rows[at] for at in batch])

        if self._is_threaded:
            results = side_by_side(encode, even_batches(lengths, BATCH_TOKENS))
        else:
            results = within_memory(encode, length_sorted_batches(lengths, BATCH_TOKENS))
        for _, encoded in results:
            vectors.update(encoded)
        return np.stack([vectors[pair] for pair in tokens])

    def cut_pairs(self, pairs: Sequence[Pair]) -> set[Pair]:
        return self.tokenize.cut_pairs(pairs)

    def _rows(self, tokens: Sequence[Tokens]) -> list[list[Tokens]]:
        by_context = defaultdict(list)
        for pair in tokens:
            by_context[pair.first].append(pair)
        size = CANDIDATES_PER_ROW if self.shares else 1
        return [group[at : at + size] for group in by_context.values() for at in range(0, len(group), size)]

    @torch.inference_mode()
    def _encode(self, rows: Sequence[Sequence[Tokens]]) -> dict[Tokens, Matrix]:
        # The context is owner 0, and the candidates follow.
        owners = padded(
            [[0] * len(row[0].first) + [n for n, p in enumerate(row, 1) for _ in p.second] for row in rows],
            -1,
        )
        if self.shares:
            inputs = self._shared_batch(rows, owners)
        else:
            inputs = self.tokenize.batch([row[0] for row in rows])
        wanted = owners >= (0 if self.pools_context else 1)
        states = states_of(
            self.encoder,
            inputs,
            wanted,
            self.layers,
            owners if self.shares else None,
            self._product,
            by_row=self._is_threaded,
        )
        pairs = [pair for row in rows for pair in row]
        parts = (
            states.float().cpu().split([len(pair if self.pools_context else pair.second) for pair in pairs])
        )
        return {pair: self._pooled(pair, own) for pair, own in zip(pairs, parts, strict=True)}

    def _pooled(self, pair: Tokens, states: torch.Tensor) -> Matrix:
        second = states[-len(pair.second) :]
        pools = [second.mean(0), second.amax(0), second[-1]]
        if self.pools_context:
            # Without its marks, unless it is empty.
            start, end = len(self.tokenize.opening), len(pair.first) - len(self.tokenize.middle)
            pools.append(states[start : max(end, start + 1)].mean(0))
        return torch.cat(pools).half().numpy()

    def _product(self, ids: torch.Tensor) -> Product:
        if not self.int8:
            return linear
        marks = self.tokenize.opening + self.tokenize.middle + self.tokenize.closing
        return int8.Int8Batch(self.int8, torch.isin(ids, torch.tensor(marks)))

    def _shared_batch(
        self, rows: Sequence[Sequence[Tokens]], owners: torch.Tensor
    ) -> dict[str, torch.Tensor]:
        ids, positions = [], []
        for row in rows:
            context = row[0].first
            ids.append([*context, *(token for pair in row for token in pair.second)])
            positions.append([*range(len(context)), *(at for p in row for at in range(len(context), len(p)))])
        return {
            "input_ids": padded(ids, self.tokenize.tokenizer.pad_token_id),
            "position_ids": padded(positions) + first_position(self.encoder),
            "token_type_ids": torch.where(owners > 0, self.tokenize.second_type, 0),
        }


ENCODER = FrozenEncoder
