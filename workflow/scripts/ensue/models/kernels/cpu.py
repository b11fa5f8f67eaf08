"""Two operations whose stock versions are slow on a CPU. On a GPU they are the stock ones."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import nn

from ensue.models.kernels.threads import is_worker

# A way to apply a linear layer to a matrix of inputs.
Product = Callable[[nn.Linear, torch.Tensor], torch.Tensor]

LEVELS = 2**16
ONEDNN = torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability() == "AVX512"
OPENBLAS = torch.backends.cpu.get_cpu_capability() == "AVX2"


def dropout(states: torch.Tensor, rate: float) -> torch.Tensor:
    """PyTorch draws a whole number for each element, one by one. This takes 16 bits of a faster stream."""
    if not states.is_cpu or not 0 < rate < 1:
        return nn.functional.dropout(states, rate)
    # Seeded from PyTorch's generator, so that the run's seed and its checkpoints cover it.
    stream = np.random.SFC64(int(torch.randint(2**62, ())))
    draws = stream.random_raw(states.numel() // 4 + 1).view(np.uint16)[: states.numel()]
    dropped = min(round(rate * LEVELS), LEVELS - 1)
    kept = torch.from_numpy((draws >= dropped).view(np.uint8)).view(states.shape)
    # Scaled apart from the mask, as 16 bits would round the factor itself.
    return states * kept.to(states.dtype) * (LEVELS / (LEVELS - dropped))


def linear(layer: nn.Linear, inputs: torch.Tensor) -> torch.Tensor:
    """`layer(inputs)` for a matrix of inputs."""
    if is_worker():
        return product(inputs, layer.weight, layer.bias)
    if not inputs.is_cpu or not layer.weight.requires_grad:
        return nn.functional.linear(inputs, layer.weight, layer.bias)
    dtype = torch.get_autocast_dtype("cpu") if torch.is_autocast_enabled("cpu") else layer.weight.dtype
    outputs: torch.Tensor = _Linear.apply(inputs.to(dtype), layer.weight, layer.bias)
    return outputs


def product(inputs: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None = None) -> torch.Tensor:
    """In 32 bits PyTorch calls MKL. On AMD's processors oneDNN is quicker with AVX-512, and NumPy without."""
    if inputs.dtype == torch.float32 and ONEDNN:
        outputs: torch.Tensor = torch.ops.mkldnn._linear_pointwise(inputs, weight, bias, "none", [], "")
        return outputs
    # Anywhere but in a worker, NumPy's threads would compete with PyTorch's.
    if inputs.dtype == torch.float32 and OPENBLAS and is_worker():
        return _numpy_product(inputs, weight, bias)
    return nn.functional.linear(inputs, weight, bias)


def _numpy_product(inputs: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None) -> torch.Tensor:
    rows = inputs.reshape(-1, inputs.shape[-1]).numpy()
    # As in PyTorch, an overflow shows in the result, where the caller looks for it.
    with np.errstate(all="ignore"):
        outputs = torch.from_numpy(rows @ weight.detach().numpy().T)
    if bias is not None:
        outputs += bias
    return outputs.view(*inputs.shape[:-1], len(weight))


class _Linear(torch.autograd.Function):
    """Adds to the weight's gradient in place, where autograd would allocate a new one for each piece."""

    @staticmethod
    def forward(context: Any, inputs: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor) -> torch.Tensor:
        cast = weight.to(inputs.dtype)
        context.save_for_backward(inputs, cast)
        context.weight = weight
        return product(inputs, cast, bias.to(inputs.dtype))

    @staticmethod
    def backward(context: Any, gradient: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
        (inputs, cast), weight = context.saved_tensors, context.weight
        if weight.grad is None:
            weight.grad = (gradient.T @ inputs).to(weight.dtype)
        elif inputs.dtype == weight.dtype:
            weight.grad.addmm_(gradient.T, inputs)
        else:
            weight.grad.add_(gradient.T @ inputs)
        return product(gradient, cast.T), None, gradient.sum(0)
