"""LoRA adapters on every linear layer. PEFT is imported only for them, as it takes a second."""

import warnings
from pathlib import Path
from typing import Any

from safetensors.torch import load_file


def with_adapters(network: Any, rank: int) -> Any:
    """Each layer keeps only its input for the backward pass, and computes the rest again there."""
    import peft

    config = peft.LoraConfig(r=rank, lora_alpha=2 * rank, target_modules="all-linear")
    # The warnings say that GPT-2's layers are transposed, and that the method has a new name in version 6.
    with warnings.catch_warnings(action="ignore"):
        if network.supports_gradient_checkpointing:
            network.gradient_checkpointing_enable({"use_reentrant": False})
        return peft.get_peft_model(network, config)


def load_adapters(network: Any, folder: Path) -> None:
    import peft

    peft.set_peft_model_state_dict(network, load_file(folder / "adapter_model.safetensors"))
