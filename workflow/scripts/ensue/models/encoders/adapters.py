"""A folder that PEFT saved: adapters for a base model, with or without a tokenizer and added tokens."""

from pathlib import Path
from typing import Any

from transformers.modeling_utils import load_state_dict

from ensue.sources.model_folders import ADAPTER_WEIGHTS


def add_adapters(network: Any, folder: Path) -> dict[str, Any]:
    """Return the report of what was loaded, in the form that `from_pretrained` gives."""
    rows = _vocabulary_size(network, folder)
    if rows != len(network.get_input_embeddings().weight):
        network.resize_token_embeddings(rows, mean_resizing=False)
    report = network.load_adapter(str(folder), ignore_mismatched_sizes=True)
    return dict(report.to_dict())


def _vocabulary_size(network: Any, folder: Path) -> int:
    """An adapter that was trained with added tokens holds the whole table of embeddings."""
    table = network.get_input_embeddings()
    name = next(name for name, module in network.named_modules() if module is table).rpartition(".")[2]
    for file in folder.glob(ADAPTER_WEIGHTS):
        for key, tensor in load_state_dict(str(file), map_location="meta").items():
            if key.endswith((f".{name}.weight", f".{name}.base_layer.weight")):
                return len(tensor)
    return len(table.weight)


def merge_adapters(network: Any) -> None:
    """Make it a plain model, which can be trained and saved as any other."""
    from peft.tuners.tuners_utils import BaseTunerLayer
    from peft.utils.other import AuxiliaryTrainingWrapper

    for name, layer in reversed(list(network.named_modules())):
        if isinstance(layer, AuxiliaryTrainingWrapper):
            merged = layer.unload_and_optionally_merge_module(True, safe_merge=False, adapter_names=None)
            network.set_submodule(name, merged)
        elif isinstance(layer, BaseTunerLayer):
            layer.merge()
            network.set_submodule(name, layer.get_base_layer())
    del network.peft_config
    network._hf_peft_config_loaded = False
    network.requires_grad_(True)
