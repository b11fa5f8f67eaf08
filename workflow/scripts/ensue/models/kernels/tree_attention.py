"""Attention within a pack of many texts, of which each token sees only a small part."""

from typing import Any, NamedTuple

import torch
import transformers
from transformers.integrations.sdpa_attention import sdpa_attention_forward
from transformers.masking_utils import sdpa_mask

NAME = "ensue_blocks"
# A longer block meets more keys that most of its queries do not see, and a shorter one spends more on Python.
BLOCK_QUERIES = 48


class Block(NamedTuple):
    """Neighbouring queries, the places of the keys that any of them sees, and their part of the mask."""

    queries: slice
    keys: torch.Tensor
    mask: torch.Tensor


def blocks_of(visible: torch.Tensor, mask: torch.Tensor) -> list[Block]:
    """Both have a line for each query and a column for each key. `mask` is the additive form of `visible`."""
    blocks = []
    for start in range(0, len(visible), BLOCK_QUERIES):
        queries = slice(start, start + BLOCK_QUERIES)
        keys = visible[queries].any(0).nonzero()[:, 0]
        blocks.append(Block(queries, keys, mask[None, None, queries, keys]))
    return blocks


def use_blocks(network: Any) -> bool:
    """Let the network take `attention_blocks`, if it can. Without them it attends as it did."""
    if network.config._attn_implementation == "sdpa":
        network.set_attn_implementation(NAME)
    return bool(network.config._attn_implementation == NAME)


def _attention(
    module: torch.nn.Module,
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    attention_mask: torch.Tensor | None,
    attention_blocks: list[Block] | None = None,
    **options: Any,
) -> tuple[torch.Tensor, None]:
    if attention_blocks is None:
        whole, _ = sdpa_attention_forward(module, query, key, value, attention_mask, **options)
        return whole, None
    parts = []
    for block in attention_blocks:
        keys, values = key.index_select(2, block.keys), value.index_select(2, block.keys)
        queries = query[:, :, block.queries]
        part, _ = sdpa_attention_forward(module, queries, keys, values, block.mask, **options)
        parts.append(part)
    return torch.cat(parts, dim=1), None


transformers.AttentionInterface.register(NAME, _attention)
transformers.AttentionMaskInterface.register(NAME, sdpa_mask)
