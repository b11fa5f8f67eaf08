"""A frozen encoder's states for every token of a text, however long the text is."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from ensue.models import hardware
from ensue.models.encoders.deberta import Product, is_plain_deberta
from ensue.models.encoders.pretrained import load_config, load_encoder, token_limit
from ensue.models.encoders.states import has_berts_layers, states_of
from ensue.models.features import Matrix
from ensue.models.kernels import int8
from ensue.models.kernels.cpu import linear
from ensue.models.kernels.threads import side_by_side

# The heads learn from short passages, so a long text is read in windows that are not much longer.
WINDOW_TOKENS = 256
# Of an encoder with 12 layers, the measure reads the 8th, 10th and 12th.
LAYERS_FROM_TOP = (4, 2, 0)


class SentenceStates(NamedTuple):
    """`states` has the axes token, layer and unit. `spans` says which characters each token stands for."""

    states: Matrix
    spans: list[tuple[int, int]]


class _Window(NamedTuple):
    """Which tokens of the text are `read` together, and which of those have their states `used`."""

    read: slice
    used: slice


def _windows(tokens: int, size: int) -> Iterator[_Window]:
    """Windows overlap, and a token takes its state from one in which it has context on both sides."""
    before, after = size // 4, size // 8
    done = 0
    while done < tokens:
        start = max(0, done - before)
        end = min(start + size, tokens)
        used_end = end if end == tokens else end - after
        yield _Window(slice(start, end), slice(done - start, used_end - start))
        done = used_end


class TextEncoder:
    def __init__(self, folder: Path, precision: str = "auto") -> None:
        config = load_config(folder)
        takes_int8 = has_berts_layers(config) or is_plain_deberta(config)
        self.precision = hardware.choose_precision(precision, or_int8=takes_int8)
        self._tokenizer, encoder = load_encoder(folder, precision=self.precision)
        self._encoder = encoder.eval()
        self._int8 = int8.Int8Products() if self.precision == "int8" else None
        self._marks = [self._tokenizer.cls_token_id, self._tokenizer.sep_token_id]
        self._window = min(WINDOW_TOKENS, token_limit(self._tokenizer, encoder) - len(self._marks))
        self._depth = min(max(LAYERS_FROM_TOP) + 1, config.num_hidden_layers)
        self._layers = [max(0, self._depth - 1 - distance) for distance in LAYERS_FROM_TOP]

    def __call__(self, sentences: Sequence[str]) -> Iterator[SentenceStates]:
        """Yield each sentence's states as soon as they are known, so that a book needs little memory."""
        tokens = self._tokenizer(
            list(sentences),
            add_special_tokens=False,
            return_offsets_mapping=True,
            split_special_tokens=True,
            verbose=False,
        )
        # A tokenizer may discard every character of a sentence.
        ids = [own or [self._tokenizer.unk_token_id] for own in tokens["input_ids"]]
        states = self._token_states([token for own in ids for token in own])
        for own, spans in zip(ids, tokens["offset_mapping"], strict=True):
            yield SentenceStates(np.stack([next(states) for _ in own]), spans or [(0, 0)])

    def _token_states(self, ids: list[int]) -> Iterator[Matrix]:
        def encode(window: _Window) -> Matrix:
            return self._encode(ids[window.read])[window.used]

        windows = _windows(len(ids), self._window)
        if hardware.device().type == "cpu":
            encoded = (states for _, states in side_by_side(encode, windows))
        else:
            encoded = (encode(window) for window in windows)
        for states in encoded:
            yield from states

    @torch.inference_mode()
    def _encode(self, window: list[int]) -> Matrix:
        """A window is never batched with others, since even their padding would change its rounding."""
        opening, closing = self._marks
        ids = torch.tensor([[opening, *window, closing]])
        inputs = {"input_ids": ids, "attention_mask": torch.ones_like(ids)}
        wanted = torch.ones_like(ids, dtype=torch.bool)
        states = states_of(self._encoder, inputs, wanted, self._depth, products=self._product)
        return states.unflatten(1, (self._depth, -1))[1:-1, self._layers].float().cpu().numpy()

    def _product(self, ids: torch.Tensor) -> Product:
        if not self._int8:
            return linear
        return int8.Int8Batch(self._int8, torch.isin(ids, torch.tensor(self._marks)))
