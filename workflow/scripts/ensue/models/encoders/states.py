"""An encoder's states for chosen tokens, computed without padding where its architecture is known."""

from collections.abc import Callable, Mapping
from typing import Any

import torch
from torch.nn.functional import scaled_dot_product_attention

from ensue.models.encoders.architectures import first_position
from ensue.models.encoders.deberta import deberta_states, is_plain_deberta
from ensue.models.encoders.feed_forward import after_attention, dropout_rate
from ensue.models.encoders.placement import is_spread
from ensue.models.kernels.cpu import Product, dropout, linear
from ensue.models.kernels.packing import Layout, has_one_band, layout, send

# These have BERT's layers, under BERT's names.
KNOWN = {"bert", "camembert", "roberta", "xlm-roberta"}

Inputs = Mapping[str, torch.Tensor]
# From a list of token ids, how to apply linear layers to those tokens' states.
Products = Callable[[torch.Tensor], Product]


def has_berts_layers(config: Any) -> bool:
    return config.model_type in KNOWN and not config.is_decoder


def is_known(encoder: Any) -> bool:
    return has_berts_layers(encoder.config) and _is_plain(encoder)


def is_packed(encoder: Any) -> bool:
    """Whether it scores without padding, and by the `products` that it is given."""
    return is_known(encoder) or (is_plain_deberta(encoder.config) and _is_plain(encoder))


def _is_plain(encoder: Any) -> bool:
    """Adapters, and the moves between several cards, work only through the layers' own code."""
    return not hasattr(encoder, "peft_config") and not is_spread(encoder)


def first_states(encoder: Any, inputs: Inputs, products: Products = lambda _: linear) -> torch.Tensor:
    """The last layer's state of each row's first token."""
    wanted = torch.zeros_like(inputs["input_ids"], dtype=torch.bool)
    wanted[:, 0] = True
    return states_of(encoder, inputs, wanted, products=products)


def last_states(network: Any, inputs: Inputs) -> torch.Tensor:
    """The last layer's state of each row's last token, which in a causal model has seen all others."""
    mask = inputs["attention_mask"]
    wanted = torch.arange(mask.shape[1]) == mask.sum(1, keepdim=True) - 1
    return states_of(network, {"input_ids": inputs["input_ids"], "attention_mask": mask}, wanted)


def states_of(
    encoder: Any,
    inputs: Inputs,
    wanted: torch.Tensor,
    layers: int = 1,
    owners: torch.Tensor | None = None,
    products: Products = lambda _: linear,
    by_row: bool = False,
) -> torch.Tensor:
    """Return a line for each `wanted` token, with its states in the top `layers` side by side.

    Arguments are on the CPU, and padded on the right. Each row wants a token or more. `owners` replaces
    the attention mask: it is -1 on padding, and a token sees those of owner 0 and of its own. Only a known
    architecture and DeBERTa use `products`, and attend `by_row` as `layout` describes it.
    """
    if is_known(encoder):
        owners = inputs["attention_mask"] - 1 if owners is None else owners
        return _packed(encoder, inputs, wanted, layers, owners, products, by_row)
    only_scores = torch.is_inference_mode_enabled() and not encoder.training
    if is_packed(encoder) and only_scores:
        return deberta_states(encoder, inputs, wanted, layers, products, by_row)
    inputs = dict(inputs)
    if owners is not None:
        visible = (owners[:, None, :] == 0) | (owners[:, None, :] == owners[:, :, None])
        # An additive mask means the same to every attention implementation; a boolean one does not.
        mask = torch.zeros(visible.shape, dtype=encoder.dtype).masked_fill(~visible, -torch.inf)
        inputs["attention_mask"] = mask[:, None]
    inputs = {name: send(tensor, encoder.device) for name, tensor in inputs.items()}
    output = encoder(**inputs, output_hidden_states=layers > 1)
    top = output.hidden_states[-layers:] if layers > 1 else [output.last_hidden_state]
    rows, columns = send(wanted.nonzero(), encoder.device).T
    return torch.cat([states[rows, columns] for states in top], dim=1)


def _packed(
    encoder: Any,
    inputs: Inputs,
    wanted: torch.Tensor,
    layers: int,
    owners: torch.Tensor,
    products: Products,
    by_row: bool,
) -> torch.Tensor:
    device, real, ids = encoder.device, owners >= 0, inputs["input_ids"]
    given = {
        "token_type_ids": torch.zeros_like(ids),
        "position_ids": torch.arange(ids.shape[1]).expand_as(ids) + first_position(encoder),
        **inputs,
    }
    names = ("input_ids", "token_type_ids", "position_ids")
    states = encoder.embeddings(**{name: send(given[name][real], device)[None] for name in names})[0]
    chosen = send(wanted[real].nonzero()[:, 0], device)
    *lower, last = encoder.encoder.layer
    everyone, product, top = layout(owners, real, device, by_row), products(ids[real]), []
    for depth, layer in enumerate(lower):
        if len(lower) + 1 - depth < layers:
            top.append(states.index_select(0, chosen))
        states = _layer(layer, states, states, everyone, product, product)
    # In the last layer, the other tokens serve only as keys and values.
    top.append(states.index_select(0, chosen))
    only_wanted = layout(owners, wanted, device, by_row)
    top.append(_layer(last, top[-1], states, only_wanted, products(ids[wanted]), product))
    return torch.cat(top[-layers:], dim=1)


def _layer(
    layer: Any,
    asking: torch.Tensor,
    states: torch.Tensor,
    layout: Layout,
    product: Product,
    for_keys: Product,
) -> torch.Tensor:
    gathered = _attend(layer.attention.self, asking, states, layout, product, for_keys)
    return after_attention(layer, product, gathered, asking)


def _attend(
    block: Any,
    asking: torch.Tensor,
    states: torch.Tensor,
    layout: Layout,
    product: Product,
    for_keys: Product,
) -> torch.Tensor:
    if asking is states and has_one_band(states.device):
        return _attend_at_once(block, states, layout)
    heads = block.num_attention_heads
    queries = layout.query_bands(product(block.query, asking), heads)
    keys, values = (layout.key_bands(for_keys(part, states), heads) for part in (block.key, block.value))
    bands = [
        _attention(*band, dropout_rate(block))
        for band in zip(queries, keys, values, layout.masks, strict=True)
    ]
    return layout.joined(bands)


def _attend_at_once(block: Any, states: torch.Tensor, layout: Layout) -> torch.Tensor:
    """At small batches a GPU waits for Python, so queries, keys and values share their operations."""
    parts, (mask,) = (block.query, block.key, block.value), layout.masks
    weight, bias = torch.cat([part.weight for part in parts]), torch.cat([part.bias for part in parts])
    lines = torch.nn.functional.linear(states, weight, bias).index_select(0, layout.keys)
    query, key, value = lines.view(len(mask), mask.shape[3], 3, block.num_attention_heads, -1).permute(
        2, 0, 3, 1, 4
    )
    attended = _attention(query, key, value, mask, dropout_rate(block))
    return attended.transpose(1, 2).reshape(-1, block.all_head_size).index_select(0, layout.back)


def _attention(
    query: torch.Tensor, key: torch.Tensor, value: torch.Tensor, mask: torch.Tensor, rate: float
) -> torch.Tensor:
    if not query.is_cpu or not rate:
        return scaled_dot_product_attention(query, key, value, mask, rate)
    # The CPU's fused kernel has no dropout, and PyTorch would fall back on its slow one.
    with torch.autocast("cpu", enabled=False):
        scores = (query.float() * query.shape[-1] ** -0.5) @ key.float().mT
        weights = scores.masked_fill_(~mask, -torch.inf).softmax(-1)
        return (dropout(weights, rate) @ value.float()).to(value.dtype)
