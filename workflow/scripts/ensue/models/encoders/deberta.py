"""A frozen DeBERTa-v2 or v3 without padding in its linear layers, and with its positions projected once."""

from collections.abc import Callable, Mapping
from typing import Any
from weakref import WeakKeyDictionary

import torch
from torch.nn.functional import scaled_dot_product_attention

Product = Callable[[torch.nn.Linear, torch.Tensor], torch.Tensor]

# By attention block, the keys and queries of all relative positions.
_POSITIONS: WeakKeyDictionary[Any, tuple[torch.Tensor, torch.Tensor]] = WeakKeyDictionary()


def is_plain_deberta(config: Any) -> bool:
    """Whether it is a DeBERTa without a convolution, as version 3 and the smaller ones of version 2 are."""
    if config.model_type != "deberta-v2" or getattr(config, "conv_kernel_size", 0):
        return False
    is_relative = config.relative_attention and set(config.pos_att_type or ()) == {"c2p", "p2c"}
    return bool(is_relative and getattr(config, "share_att_key", False))


def deberta_states(
    encoder: Any,
    inputs: Mapping[str, torch.Tensor],
    wanted: torch.Tensor,
    layers: int,
    products: Callable[[torch.Tensor], Product],
) -> torch.Tensor:
    """As `states_of`. Rows should be of like length, as attention works on the padded batch."""
    device, ids, real = encoder.device, inputs["input_ids"], inputs["attention_mask"].bool()
    types = inputs.get("token_type_ids", torch.zeros_like(ids))
    padded = encoder.embeddings(ids.to(device), types.to(device))
    distances = encoder.encoder.get_rel_pos(padded)[0]
    product, top, chosen = products(ids[real]), [], wanted[real].nonzero()[:, 0].to(device)
    # Padding repeats the token before it, and no token attends to it.
    places = (real.flatten().cumsum(0) - 1).view_as(real).to(device)
    states, real = padded[real], real.to(device)
    for depth, layer in enumerate(encoder.encoder.layer, 1):
        top.append(states[chosen])
        block = layer.attention.self
        parts = (
            product(part, states)[places] for part in (block.query_proj, block.key_proj, block.value_proj)
        )
        query, key, value = (
            part.unflatten(2, (block.num_attention_heads, -1)).transpose(1, 2) for part in parts
        )
        scale = (3 * query.shape[-1]) ** -0.5
        bias = _position_bias(encoder, block, query, key, distances).mul_(scale)
        bias.masked_fill_(~real[:, None, None], -torch.inf)
        gathered = scaled_dot_product_attention(query, key, value, bias, scale=scale)
        gathered = gathered.transpose(1, 2).flatten(2)[real]
        if depth == len(encoder.encoder.layer):
            gathered, states, product = gathered[chosen], top[-1], products(ids[wanted])
        output = layer.attention.output
        attended = output.LayerNorm(product(output.dense, gathered).add_(states))
        inner = layer.intermediate.intermediate_act_fn(product(layer.intermediate.dense, attended))
        states = layer.output.LayerNorm(product(layer.output.dense, inner).add_(attended))
    return torch.cat([*top, states][-layers:], dim=1)


def _position_bias(
    encoder: Any, block: Any, query: torch.Tensor, key: torch.Tensor, distances: torch.Tensor
) -> torch.Tensor:
    """Each query meets the key of its distance to each token, and each key the query of that distance."""
    if block not in _POSITIONS:
        table = encoder.encoder.get_rel_embedding()[: 2 * block.pos_ebd_size]
        keys, queries = (
            part(table).unflatten(1, (block.num_attention_heads, -1)).permute(1, 2, 0)
            for part in (block.key_proj, block.query_proj)
        )
        _POSITIONS[block] = keys.contiguous(), queries.contiguous()
    index = (distances + block.pos_ebd_size).clamp(0, 2 * block.pos_ebd_size - 1)
    low, high = int(index.min()), int(index.max())
    keys, queries = (each[..., low : high + 1] for each in _POSITIONS[block])
    index = (index - low).expand(*query.shape[:2], -1, -1)
    return (query @ keys).gather(-1, index).add_((key @ queries).gather(-1, index.mT).mT)
