"""What follows the attention in a layer of BERT or DeBERTa. It treats each token by itself."""

from functools import partial
from typing import Any

import torch

from ensue.models.kernels.cpu import Product, dropout
from ensue.models.kernels.int8 import Int8Batch


def after_attention(
    layer: Any, product: Product, gathered: torch.Tensor, states: torch.Tensor
) -> torch.Tensor:
    """The layer's output, from its input `states` and what their attention has `gathered`."""
    if isinstance(product, Int8Batch):
        return product.in_parts(partial(after_attention, layer), gathered, states)
    attended = _add(layer.attention.output, gathered, states, product)
    inner = layer.intermediate.intermediate_act_fn(product(layer.intermediate.dense, attended))
    return _add(layer.output, inner, attended, product)


def dropout_rate(block: Any) -> float:
    return float(block.dropout.p) if block.training else 0.0


def _add(block: Any, inputs: torch.Tensor, residual: torch.Tensor, product: Product) -> torch.Tensor:
    change = dropout(product(block.dense, inputs), dropout_rate(block))
    outputs: torch.Tensor = block.LayerNorm(change + residual)
    return outputs
