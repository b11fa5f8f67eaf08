"""A frozen DeBERTa-v2 or v3 without padding in its linear layers, and with its positions projected once."""

from collections.abc import Callable, Mapping
from typing import Any
from weakref import WeakKeyDictionary

import torch
from torch.nn.functional import scaled_dot_product_attention

from ensue.models.encoders.feed_forward import after_attention
from ensue.models.kernels.cpu import Product
from ensue.models.kernels.packing import Layout, layout, send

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
    by_row: bool,
) -> torch.Tensor:
    """As `states_of`."""
    device, ids, real = encoder.device, inputs["input_ids"], inputs["attention_mask"].bool()
    types = inputs.get("token_type_ids", torch.zeros_like(ids))
    places = torch.arange(ids.shape[1]).expand_as(ids)
    states = encoder.embeddings(*(send(each[real], device)[None] for each in (ids, types, places)))[0]
    # For each distance from a key forward to its query, from the most negative up, its relative position.
    by_pair = encoder.encoder.get_rel_pos(states.new_empty(1, ids.shape[1], 1))[0]
    distances = torch.cat([by_pair[0, 1:].flip(0), by_pair[:, 0]])
    everyone = layout(real.long() - 1, real, device, by_row)
    product, top, chosen = products(ids[real]), [], wanted[real].nonzero()[:, 0].to(device)
    for depth, layer in enumerate(encoder.encoder.layer, 1):
        if len(encoder.encoder.layer) + 1 - depth < layers or depth == len(encoder.encoder.layer):
            top.append(states.index_select(0, chosen))
        block = layer.attention.self
        gathered = _attend(block, states, everyone, product, *_positions(encoder, block, distances))
        if depth == len(encoder.encoder.layer):
            gathered, states, product = gathered[chosen], top[-1], products(ids[wanted])
        states = after_attention(layer, product, gathered, states)
    return torch.cat([*top, states][-layers:], dim=1)


def _attend(
    block: Any,
    states: torch.Tensor,
    layout: Layout,
    product: Product,
    position_keys: torch.Tensor,
    position_queries: torch.Tensor,
) -> torch.Tensor:
    """A query also meets the key of its distance to each token, and a key the query of that distance."""
    queries, keys, values = (
        layout.key_bands(product(part, states), block.num_attention_heads)
        for part in (block.query_proj, block.key_proj, block.value_proj)
    )
    bands = []
    for query, key, value, mask in zip(queries, keys, values, layout.masks, strict=True):
        bias = _by_distance(query, position_keys) + _by_distance(key, position_queries).mT
        if layout.are_padded:
            bias.masked_fill_(~mask, -torch.inf)
        bands.append(scaled_dot_product_attention(query, key, value, bias, scale=_scale(query)))
    return layout.joined(bands)


def _positions(encoder: Any, block: Any, distances: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """The scaled keys and queries of the `distances`, each in the order that `_by_distance` needs."""
    if block not in _POSITIONS:
        table = encoder.encoder.get_rel_embedding()[: 2 * block.pos_ebd_size]
        keys, queries = (
            part(table).unflatten(1, (block.num_attention_heads, -1))
            for part in (block.key_proj, block.query_proj)
        )
        _POSITIONS[block] = keys * _scale(keys), queries * _scale(queries)
    keys, queries = _POSITIONS[block]
    index = (distances + block.pos_ebd_size).clamp(0, 2 * block.pos_ebd_size - 1)
    return keys.index_select(0, index.flip(0)), queries.index_select(0, index)


def _by_distance(tokens: torch.Tensor, positions: torch.Tensor) -> torch.Tensor:
    """At [i, j], the product of token i with the line of `positions` that lies j - i after their middle."""
    length, middle = tokens.shape[2], len(positions) // 2
    products = tokens @ positions[middle - length + 1 : middle + length].permute(1, 2, 0)
    # Each token's stretch of its line starts one column before that of the token above it.
    strides = (*products.stride()[:2], products.stride(2) - 1, 1)
    return products.as_strided((*products.shape[:3], length), strides, length - 1)


def _scale(heads: torch.Tensor) -> float:
    """A score is the sum of three products."""
    return float((3 * heads.shape[-1]) ** -0.5)
