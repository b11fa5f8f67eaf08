"""Loading a Hugging Face encoder, and the facts about it that differ between architectures."""

from pathlib import Path
from typing import Any

import torch
import transformers

from ensue.errors import EnsueError


def load_encoder(folder: Path, pretrained: bool = True) -> tuple[Any, Any]:
    """Return the tokenizer and the bare encoder, in 32 bits. Unless `pretrained`, its weights are random."""
    # Every checkpoint would report the pretraining heads that a bare encoder leaves unused.
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
        if pretrained:
            encoder = transformers.AutoModel.from_pretrained(folder, dtype=torch.float32)
        else:
            config = transformers.AutoConfig.from_pretrained(folder)
            encoder = transformers.AutoModel.from_config(config, dtype=torch.float32)
    except (OSError, ValueError) as error:
        raise EnsueError(f"{folder} holds no model that transformers can load: {error}") from error
    if encoder.config.is_encoder_decoder or tokenizer.pad_token_id is None:
        advice = "" if encoder.config.is_encoder_decoder else " A causal one needs `kind: likelihood`."
        raise EnsueError(
            f"{folder} holds a {encoder.config.model_type} model, which is not an encoder.{advice}"
        )
    # With its vocabulary file absent, a tokenizer still loads, and knows only its special tokens.
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise EnsueError(f"{folder} holds no vocabulary. Save the tokenizer beside the model.")
    return tokenizer, encoder


def first_position(encoder: Any) -> int:
    """RoBERTa and its kin count positions from after the padding token's id."""
    table = getattr(getattr(encoder, "embeddings", None), "position_embeddings", None)
    padding = getattr(table, "padding_idx", None)
    return 0 if padding is None else int(padding) + 1


def token_limit(tokenizer: Any, encoder: Any) -> int:
    positions = getattr(encoder.config, "max_position_embeddings", tokenizer.model_max_length)
    return int(min(tokenizer.model_max_length, positions - first_position(encoder)))
