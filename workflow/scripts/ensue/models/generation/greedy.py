"""Greedy search that drops each text from the batch when it ends. The library's goes on computing it."""

from typing import Any

import torch


def greedy_search(
    model: Any, input_ids: torch.Tensor, logits_processor: Any, generation_config: Any, **inputs: Any
) -> torch.Tensor:
    """The signature is that of a `custom_generate` in transformers."""
    states, mask, cache = inputs["encoder_outputs"].last_hidden_state, inputs["attention_mask"], None
    written = input_ids.new_full(
        (len(input_ids), generation_config.max_length), generation_config.pad_token_id
    )
    rows = torch.arange(len(input_ids), device=input_ids.device)
    ends = torch.tensor(generation_config.eos_token_id, device=input_ids.device)
    written[:, :1] = input_ids
    for place in range(1, generation_config.max_length):
        before = written[rows, :place]
        step = model(
            encoder_outputs=(states,),
            attention_mask=mask,
            decoder_input_ids=before[:, -1:],
            cache=cache,
            use_cache=True,
        )
        tokens, cache = logits_processor(before, step.logits[:, -1].float()).argmax(-1), step.cache
        written[rows, place] = tokens
        going = torch.isin(tokens, ends, invert=True).nonzero()[:, 0]
        if not len(going):
            break
        if len(going) < len(rows):
            rows, states, mask = rows[going], states[going], mask[going]
            # A model on several cards has its cache on all of them, and any takes indices from the CPU.
            cache.batch_select_indices(going.cpu())
    return written
