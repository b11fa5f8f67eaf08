"""A folder that PEFT saved: adapters for a base model, with or without a tokenizer and added tokens."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch

from ensue.errors import EnsueError

# PEFT saves each weight under this, followed by its name in the model that was trained.
SAVED_PREFIX = "base_model.model."
# The endings of an embedding table's name: plain, under LoRA, and under trainable tokens.
TABLE_SUFFIXES = ("weight", "base_layer.weight", "token_adapter.base_layer.weight")


def add_adapters(network: Any, folder: Path) -> dict[str, Any]:
    """Return the report of what was loaded, in the form that `from_pretrained` gives."""
    import peft

    config = peft.PeftConfig.from_pretrained(str(folder))
    # transformers reads neither a .bin file of adapters, nor DoRA's magnitudes under PEFT's name for them.
    weights = {
        f"{key}.weight" if key.endswith(".lora_magnitude_vector") else key: tensor
        for key, tensor in peft.load_peft_weights(str(folder), device="cpu").items()
    }
    rows = _vocabulary_size(network, weights)
    if rows != len(network.get_input_embeddings().weight):
        network.resize_token_embeddings(rows, mean_resizing=False)
    if network.base_model is network:
        _name_layers_without_head(config, f"{network.base_model_prefix}.")
    report = network.load_adapter(
        peft_config=config, adapter_state_dict=weights, ignore_mismatched_sizes=True
    )
    _refuse_unused_adapters(network, weights)
    return dict(report.to_dict())


def check_added_tokens(tokenizer: Any, network: Any) -> None:
    """Refuse added tokens without an embedding, except special ones, which no user's text turns into."""
    rows = len(network.get_input_embeddings().weight)
    for number, token in tokenizer.added_tokens_decoder.items():
        if number >= rows and not token.special:
            raise EnsueError(
                f"the added token {token.content!r} has no embedding. "
                "Save the adapters with `save_embedding_layers=True`."
            )


def _vocabulary_size(network: Any, weights: Mapping[str, torch.Tensor]) -> int:
    """An adapter that was trained with added tokens holds the whole table of embeddings."""
    table = network.get_input_embeddings()
    name = next(name for name, module in network.named_modules() if module is table).rpartition(".")[2]
    endings = tuple(f".{name}.{suffix}" for suffix in TABLE_SUFFIXES)
    return next((len(tensor) for key, tensor in weights.items() if key.endswith(endings)), len(table.weight))


def _name_layers_without_head(config: Any, prefix: str) -> None:
    """What is `model.layers.0` in a model with a head is `layers.0` in the bare one."""
    if isinstance(getattr(config, "target_modules", None), set):
        config.target_modules = {name.removeprefix(prefix) for name in config.target_modules}
    for setting in ("rank_pattern", "alpha_pattern"):
        if values := getattr(config, setting, None):
            setattr(config, setting, {name.removeprefix(prefix): value for name, value in values.items()})


def _refuse_unused_adapters(network: Any, weights: Mapping[str, torch.Tensor]) -> None:
    """transformers passes over the adapters of a layer that the configuration fails to name."""
    layers = dict(network.named_modules())
    for name in (key.removeprefix(SAVED_PREFIX).partition(".lora_")[0] for key in weights if ".lora_" in key):
        layer = layers.get(name, layers.get(name.removeprefix(f"{network.base_model_prefix}.")))
        if layer is not None and not hasattr(layer, "base_layer"):
            raise EnsueError(f"it has adapters for {name}, which its `target_modules` do not match.")


def merge_adapters(network: Any) -> None:
    """Make it a plain model, which can be trained and saved as any other."""
    from peft.tuners.tuners_utils import BaseTunerLayer
    from peft.utils.other import AuxiliaryTrainingWrapper

    # Wrappers come first, as one that holds trainable tokens merges its own layer.
    for name, layer in list(network.named_modules()):
        if isinstance(layer, AuxiliaryTrainingWrapper):
            merged = layer.unload_and_optionally_merge_module(True, safe_merge=False, adapter_names=None)
            network.set_submodule(name, merged)
    for name, layer in reversed(list(network.named_modules())):
        if isinstance(layer, BaseTunerLayer):
            layer.merge()
            network.set_submodule(name, layer.get_base_layer())
    del network.peft_config
    network._hf_peft_config_loaded = False
    network.requires_grad_(True)
