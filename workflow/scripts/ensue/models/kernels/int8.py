"""A frozen encoder's linear layers in 8-bit integers, for x86 processors without bf16."""

import math
from functools import cache
from typing import NamedTuple

import torch
from torch import nn

from ensue.models.kernels.cpu import linear

# AVX2 adds two products in 16 bits, which weights of more than 7 bits would overflow.
LARGEST_WEIGHT = 63
LARGEST_INPUT = 127
ZERO = 128
MIXED_UNITS = 32
# Each layer makes several passes over its inputs, which are quicker while those fit in the cache.
BATCH_TOKENS = 1024


class _Weight(NamedTuple):
    packed: torch.Tensor
    scales: torch.Tensor
    zeros: torch.Tensor


class Int8Products:
    """Each token has its own scale, so its result does not depend on what else is in the batch."""

    def __init__(self) -> None:
        self.weights: dict[nn.Linear, _Weight] = {}
        self.latest: tuple[torch.Tensor, torch.Tensor, torch.Tensor] | None = None

    def __call__(self, exact_rows: torch.Tensor, layer: nn.Linear, inputs: torch.Tensor) -> torch.Tensor:
        """`layer(inputs)` for a matrix of inputs, with `exact_rows` in 32 bits.

        Those are for marks such as [SEP], whose huge constant part would drown what they say of the text.
        """
        if layer not in self.weights:
            self.weights[layer] = round_weight(layer.weight.detach())
        # Queries, keys and values come from the same inputs.
        if self.latest is None or self.latest[0] is not inputs:
            self.latest = inputs, *round_inputs(inputs)
        _, rounded, scales = self.latest
        outputs = multiply(rounded, self.weights[layer])
        torch.addcmul(layer.bias, outputs, scales, out=outputs)
        outputs[exact_rows] = linear(layer, inputs[exact_rows])
        return outputs


def multiply(rounded: torch.Tensor, weight: _Weight) -> torch.Tensor:
    outputs: torch.Tensor = torch.ops.onednn.qlinear_pointwise(
        rounded, 1.0, ZERO, *weight, None, 1.0, 0, torch.float32, "none", [], ""
    )
    return outputs


def round_weight(weight: torch.Tensor) -> _Weight:
    mixed = _mix(weight)
    scales = _scales(mixed, LARGEST_WEIGHT)
    packed = torch.ops.onednn.qlinear_prepack((mixed / scales).round().to(torch.int8), None)
    return _Weight(packed, scales[:, 0], torch.zeros(len(scales), dtype=torch.long))


def round_inputs(inputs: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    mixed = _mix(inputs)
    scales = _scales(mixed, LARGEST_INPUT)
    return mixed.mul_(1 / scales).add_(ZERO + 0.5).to(torch.uint8), scales


def _scales(rows: torch.Tensor, largest: int) -> torch.Tensor:
    extreme = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True))
    return extreme.clamp_min(1e-20) / largest


def _mix(rows: torch.Tensor) -> torch.Tensor:
    """Spread very large units over their neighbours. Mixing inputs and weights alike keeps their product."""
    size = math.gcd(rows.shape[1], MIXED_UNITS)
    return (rows.reshape(-1, size) @ _hadamard(size)).view(rows.shape)


@cache
def _hadamard(size: int) -> torch.Tensor:
    if size == 1:
        return torch.ones(1, 1)
    return torch.kron(torch.tensor([[1.0, 1.0], [1.0, -1.0]]), _hadamard(size // 2)) / math.sqrt(2)
