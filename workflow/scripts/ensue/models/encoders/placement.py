"""Which GPUs a model's weights are loaded onto."""

from collections.abc import Callable
from typing import Any

import torch

from ensue.errors import EnsueError
from ensue.models import hardware

# A model stays on one card if its weights leave this share of it for its batches.
ROOM_ON_ONE_CARD = 0.2
# A model that is spread leaves at least this share of each card.
ROOM_ON_EACH_CARD = 0.1


def placement(build: Callable[[], Any], may_spread: bool) -> dict[str, Any]:
    """The options with which `from_pretrained` puts each tensor straight on its device.

    `build` makes the network from its configuration, and is called only to count its bytes.
    """
    if hardware.device().type == "cpu":
        return {}
    # The card is named by its number, since the threads that load the weights have their own current card.
    own_card = torch.cuda.current_device()
    if may_spread and torch.cuda.device_count() > 1:
        with torch.device("meta"):
            weight_bytes = build().get_memory_footprint()
        if weight_bytes > (1 - ROOM_ON_ONE_CARD) * _free_bytes(own_card):
            cards = range(torch.cuda.device_count())
            limits = {card: int((1 - ROOM_ON_EACH_CARD) * _free_bytes(card)) for card in cards}
            return {"device_map": "balanced", "max_memory": limits}
    return {"device_map": {"": own_card}}


def _free_bytes(card: int) -> int:
    return torch.cuda.mem_get_info(card)[0]


def is_spread(network: Any) -> bool:
    """Such a network moves its states between cards only when it runs through its own `forward`."""
    return len(set(getattr(network, "hf_device_map", {}).values())) > 1


def is_on_disk(network: Any) -> bool:
    """Whether weights were left on disk for lack of GPU memory, to be read again for every batch."""
    return "disk" in getattr(network, "hf_device_map", {}).values()


def too_large(name: object) -> EnsueError:
    cards = range(torch.cuda.device_count())
    sizes = " + ".join(f"{torch.cuda.mem_get_info(card)[1] / 1e9:.0f}" for card in cards)
    return EnsueError(
        f"The weights of {name} do not fit this job's {sizes} GB of GPU memory. Give it more GPUs or larger "
        "ones, or use a smaller model or `precision: bf16`."
    )
