"""A frozen encoder's states for every token of a text, however long the text is."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import tee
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

Spans = list[tuple[int, int]]


class SentenceStates(NamedTuple):
    """`states` has the axes token, layer and unit. `spans` says which characters each token stands for."""

    states: Matrix
    spans: Spans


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
        return self.of_texts([sentences])

    def of_texts(self, texts: Iterable[Sequence[str]]) -> Iterator[SentenceStates]:
        """Yield the states of each sentence of each text as soon as they are known, to need little memory.

        The texts are read apart from each other. They come in one call so that short ones fill all threads.
        """
        to_encode, to_divide = tee(map(self._tokenize, texts))
        states = self._token_states([token for ids, _ in text for token in ids] for text in to_encode)
        with closing(states):
            for text in to_divide:
                for ids, spans in text:
                    yield SentenceStates(np.stack([next(states) for _ in ids]), spans)

    def _tokenize(self, sentences: Sequence[str]) -> list[tuple[list[int], Spans]]:
        tokens = self._tokenizer(
            list(sentences),
            add_special_tokens=False,
            return_offsets_mapping=True,
            split_special_tokens=True,
            verbose=False,
        )
        # A tokenizer may discard every character of a sentence.
        return [
            (ids or [self._tokenizer.unk_token_id], spans or [(0, 0)])
            for ids, spans in zip(tokens["input_ids"], tokens["offset_mapping"], strict=True)
        ]

    def _token_states(self, texts: Iterable[list[int]]) -> Generator[Matrix, None, None]:
        def encode(part: tuple[list[int], _Window]) -> Matrix:
            ids, window = part
            return self._encode(ids[window.read])[window.used]

        parts = ((ids, window) for ids in texts for window in _windows(len(ids), self._window))
        if hardware.device().type == "cpu":
            encoded = (states for _, states in side_by_side(encode, parts))
        else:
            encoded = (encode(part) for part in parts)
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
