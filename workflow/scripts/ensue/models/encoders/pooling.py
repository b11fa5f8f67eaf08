"""The steps by which sentence-transformers makes one vector of a text's states."""

from collections.abc import Callable
from functools import partial

import torch
from transformers.modeling_utils import load_state_dict

from ensue.errors import EnsueError
from ensue.sources.embedder_files import Layer
from ensue.sources.model_folders import read_configuration, weight_files


def _weighted_mean(states: torch.Tensor, first: int) -> torch.Tensor:
    """A token weighs as much as its place in the whole text, counted from 1."""
    weights = torch.arange(first + 1, first + 1 + len(states), device=states.device)
    return (states * weights[:, None]).sum(0) / weights.sum()


# Each takes the states of the pooled tokens, and the place of the first of them.
POOLINGS: dict[str, Callable[[torch.Tensor, int], torch.Tensor]] = {
    "cls": lambda states, _: states[0],
    "max": lambda states, _: states.amax(0),
    "mean": lambda states, _: states.mean(0),
    "mean_sqrt_len_tokens": lambda states, _: states.sum(0) / len(states) ** 0.5,
    "weightedmean": _weighted_mean,
    "lasttoken": lambda states, _: states[-1],
}


def later_layer(layer: Layer) -> Callable[[torch.Tensor], torch.Tensor]:
    if layer.name == "Normalize":
        return partial(torch.nn.functional.normalize, dim=-1)
    config = read_configuration(layer.folder / "config.json")
    activation = config.get("activation_function", "torch.nn.Tanh")
    if not activation.startswith("torch.nn.") or config.get("use_residual"):
        raise EnsueError(f"{layer.folder.name} is more than a linear layer and one of PyTorch's activations.")
    if not (files := weight_files(layer.folder)):
        raise EnsueError(f"{layer.folder.name} has no weights.")
    linear = torch.nn.Linear(config["in_features"], config["out_features"], config.get("bias", True))
    weights = load_state_dict(str(files[0]))
    linear.load_state_dict({name.removeprefix("linear."): each for name, each in weights.items()})
    return torch.nn.Sequential(linear, getattr(torch.nn, activation.rpartition(".")[2])())
