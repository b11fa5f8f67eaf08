"""The facts about a Hugging Face model that differ between architectures."""

from typing import Any

import transformers

# The names under which configurations state their window. transformers maps most other names to the first.
WINDOW_NAMES = ("max_position_embeddings", "max_seq_len", "max_target_positions")


def is_causal(config: Any) -> bool:
    """BERT loads as a causal model too, and would see the very words that it is to predict."""
    is_masked = type(config) in transformers.MODEL_FOR_MASKED_LM_MAPPING
    is_decoder = getattr(config, "is_decoder", False) or not is_masked
    return is_decoder and (type(config) in transformers.MODEL_FOR_CAUSAL_LM_MAPPING or is_multimodal(config))


def is_seq2seq(config: Any) -> bool:
    """Whether it encodes one text and decodes another. Whisper has both halves too, but encodes sound."""
    return config.is_encoder_decoder and type(config) in transformers.MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING


def is_multimodal(config: Any) -> bool:
    """Whether it wraps a text decoder to read images or sound too, and has no class for text alone."""
    if type(config) in transformers.MODEL_FOR_CAUSAL_LM_MAPPING or config.is_encoder_decoder:
        return False
    return type(config) in transformers.MODEL_FOR_MULTIMODAL_LM_MAPPING


def window(config: Any) -> int | None:
    """The most tokens that the model reads. Recurrent models and BLOOM have no limit."""
    text_config = config.get_text_config()
    for name in WINDOW_NAMES:
        # XLNet says -1 for no limit.
        if (tokens := getattr(text_config, name, None) or 0) > 0:
            return int(tokens)
    return None


def first_position(encoder: Any) -> int:
    """RoBERTa and its kin count positions from after the padding token's id."""
    table = getattr(getattr(encoder, "embeddings", None), "position_embeddings", None)
    padding = getattr(table, "padding_idx", None)
    return 0 if padding is None else int(padding) + 1
