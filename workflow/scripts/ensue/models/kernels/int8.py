"""A frozen encoder's linear layers in 8-bit integers, for x86 processors without bf16.

Rounding to 8 bits can turn a difference in a number's last bit into a whole step, and the layers above spread
it. So every operation here gives a token the very same bits, whatever else is in its batch.
"""

import math
import threading
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

# AVX2 adds two products in 16 bits, which weights of more than 7 bits would overflow.
LARGEST_WEIGHT = 63
LARGEST_INPUT = 127
ZERO = 128
MIXED_UNITS = 32
# A layer makes many passes over its widest states, which are quicker while those fit in the cache.
PART_TOKENS = 640
# The stride, padding, dilation and groups with which a convolution is a matrix product.
POINTWISE = ([1, 1], [0, 0], [1, 1], 1)


class _Weight(NamedTuple):
    packed: torch.Tensor
    scales: torch.Tensor
    zeros: torch.Tensor


class Int8Products:
    """Each token has its own scale. Several threads may call this at once."""

    def __init__(self) -> None:
        self._weights: dict[nn.Linear, tuple[_Weight, torch.Tensor]] = {}
        self._lock = threading.Lock()
        self._latest = threading.local()

    def __call__(self, exact_rows: torch.Tensor, layer: nn.Linear, inputs: torch.Tensor) -> torch.Tensor:
        """`layer(inputs)` for a matrix of inputs, with `exact_rows` in 32 bits.

        Those are for marks such as [SEP], whose huge constant part would drown what they say of the text.
        """
        outputs = self.rounded(layer, inputs)
        if len(exact_rows):
            outputs.index_copy_(0, exact_rows, self.exact(layer, inputs.index_select(0, exact_rows)))
        return outputs

    def rounded(self, layer: nn.Linear, inputs: torch.Tensor) -> torch.Tensor:
        weight, _ = self._weights_of(layer)
        latest = self._latest
        # Queries, keys and values come from the same inputs.
        if getattr(latest, "inputs", None) is not inputs:
            latest.inputs = inputs
            latest.rounded, latest.scales = round_inputs(inputs)
        outputs = multiply(latest.rounded, weight)
        return torch.addcmul(layer.bias, outputs, latest.scales, out=outputs)

    def exact(self, layer: nn.Linear, inputs: torch.Tensor) -> torch.Tensor:
        _, weight = self._weights_of(layer)
        return _exact_product(inputs, weight, layer.bias)

    def _weights_of(self, layer: nn.Linear) -> tuple[_Weight, torch.Tensor]:
        with self._lock:
            if layer not in self._weights:
                weight = layer.weight.detach()
                self._weights[layer] = round_weight(weight), _packed(weight)
            return self._weights[layer]


class Int8Batch:
    """The products for one list of tokens, of which those that are marks stay exact."""

    def __init__(self, products: Int8Products, is_mark: torch.Tensor) -> None:
        self._products = products
        self._marks, self._words = is_mark.nonzero()[:, 0], (~is_mark).nonzero()[:, 0]

    def __call__(self, layer: nn.Linear, inputs: torch.Tensor) -> torch.Tensor:
        return self._products(self._marks, layer, inputs)

    def in_parts(self, function: Callable[..., torch.Tensor], *inputs: torch.Tensor) -> torch.Tensor:
        """`function(product, *inputs)`, where it treats each token by itself and keeps the inputs' shape."""
        parts = []
        if len(self._words):
            count = math.ceil(len(self._words) / PART_TOKENS)
            parts += [(rows, self._products.rounded) for rows in self._words.chunk(count)]
        if len(self._marks):
            parts.append((self._marks, self._products.exact))
        outputs = torch.empty_like(inputs[0])
        for rows, product in parts:
            outputs.index_copy_(0, rows, function(product, *(each.index_select(0, rows) for each in inputs)))
        return outputs


def multiply(rounded: torch.Tensor, weight: _Weight) -> torch.Tensor:
    """The tokens pass as a column of pixels, since oneDNN's convolution is quicker than its product."""
    pixels = rounded.view(1, len(rounded), 1, -1).permute(0, 3, 1, 2)
    outputs: torch.Tensor = torch.ops.onednn.qconv_pointwise(
        pixels, 1.0, ZERO, *weight, None, *POINTWISE, 1.0, 0, torch.float32, "none", [], ""
    )
    return outputs.permute(0, 2, 3, 1).reshape(len(rounded), -1)


def round_weight(weight: torch.Tensor) -> _Weight:
    mixed = _mix(weight)
    scales = _scales(mixed, LARGEST_WEIGHT)
    rounded = mixed.div_(scales).round_().to(torch.int8)
    packed = torch.ops.onednn.qconv_prepack(rounded[:, :, None, None], scales[:, 0], 1.0, ZERO, *POINTWISE)
    return _Weight(packed, scales[:, 0], torch.zeros(len(scales), dtype=torch.long))


def round_inputs(inputs: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    mixed = _mix(inputs)
    scales = _scales(mixed, LARGEST_INPUT)
    # The half makes cutting off the fraction a rounding to the nearest.
    torch.addcmul(torch.full(mixed.shape[1:], ZERO + 0.5), mixed, 1 / scales, out=mixed)
    # NumPy converts four times as fast as PyTorch.
    return torch.from_numpy(mixed.numpy().astype(np.uint8)), scales


def _scales(rows: torch.Tensor, largest: int) -> torch.Tensor:
    extreme = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True))
    return extreme.clamp_min(1e-20) / largest


def _mix(rows: torch.Tensor) -> torch.Tensor:
    """Spread very large units over their neighbours. Mixing inputs and weights alike keeps their product."""
    size = math.gcd(rows.shape[1], MIXED_UNITS)
    return _exact_product(rows.reshape(-1, size), _mixer(size)).view(rows.shape)


def _exact_product(
    inputs: torch.Tensor, packed: torch.Tensor, bias: torch.Tensor | None = None
) -> torch.Tensor:
    outputs: torch.Tensor = torch.ops.mkldnn._linear_pointwise(inputs, packed, bias, "none", [], "")
    return outputs


def _packed(weight: torch.Tensor) -> torch.Tensor:
    """With plain weights, the order of a sum would depend on the number of rows."""
    packed: torch.Tensor = torch.ops.mkldnn._reorder_linear_weight(weight)
    return packed


@cache
def _mixer(size: int) -> torch.Tensor:
    return _packed(_hadamard(size))


def _hadamard(size: int) -> torch.Tensor:
    if size == 1:
        return torch.ones(1, 1)
    return torch.kron(torch.tensor([[1.0, 1.0], [1.0, -1.0]]), _hadamard(size // 2)) / math.sqrt(2)
