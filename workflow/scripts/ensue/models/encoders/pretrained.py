"""Loading a Hugging Face model, and the facts about it that differ between architectures."""

from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors.torch import save_file
from transformers import PreTrainedModel

from ensue.errors import EnsueError
from ensue.models.encoders.camembert_bpe import camembert_bpe_tokenizer


def load_pretrained(
    folder: Path, auto_class: Any, fault: str, pretrained: bool = True, **options: Any
) -> tuple[Any, Any]:
    """Return the tokenizer and the network, or raise the `fault` with its cause."""
    # Every checkpoint would report the pretraining heads that it leaves unused.
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    options = {"dtype": torch.float32, **options}
    try:
        tokenizer = camembert_bpe_tokenizer(folder) or transformers.AutoTokenizer.from_pretrained(folder)
        if not pretrained:
            config = transformers.AutoConfig.from_pretrained(folder)
            return tokenizer, auto_class.from_config(config, **options)
        network, report = auto_class.from_pretrained(
            folder, output_loading_info=True, ignore_mismatched_sizes=True, **options
        )
    except Exception as error:  # Each format of weights and of vocabulary has errors of its own.
        raise EnsueError(f"{fault}: {(str(error) or repr(error)).splitlines()[0]}") from error
    # Masked language models are saved without the pooler, and no bare encoder here uses it.
    random = [*report["missing_keys"], *(name for name, *_ in report["mismatched_keys"])]
    if missing := sorted(name for name in random if not name.startswith("pooler.")):
        raise EnsueError(
            f"{fault}: {len(missing)} of its weights are not in the file, or have another shape there, "
            f"such as {missing[0]}."
        )
    return tokenizer, network


def load_encoder(folder: Path, pretrained: bool = True, or_causal: bool = False) -> tuple[Any, Any]:
    """Return the tokenizer and the bare encoder, in 32 bits. Unless `pretrained`, its weights are random."""
    fault = f"{folder} holds no model that transformers can load"
    tokenizer, encoder = load_pretrained(folder, transformers.AutoModel, fault, pretrained)
    if or_causal and is_causal(encoder.config) and tokenizer.pad_token_id is None:
        tokenizer.pad_token = tokenizer.eos_token
    if encoder.config.is_encoder_decoder or tokenizer.pad_token_id is None:
        advice = (
            "" if encoder.config.is_encoder_decoder else " A causal one needs `kind: likelihood`, or `lora`."
        )
        raise EnsueError(
            f"{folder} holds a {encoder.config.model_type} model, which is not an encoder.{advice}"
        )
    # With its vocabulary file absent, a tokenizer still loads, and knows only its special tokens.
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise EnsueError(f"{folder} holds no vocabulary. Save the tokenizer beside the model.")
    return tokenizer, encoder


def is_causal(config: Any) -> bool:
    """BERT loads as a causal model too, and would see the very words that it is to predict."""
    is_masked = type(config) in transformers.MODEL_FOR_MASKED_LM_MAPPING
    is_decoder = getattr(config, "is_decoder", False) or not is_masked
    return is_decoder and type(config) in transformers.MODEL_FOR_CAUSAL_LM_MAPPING


def save_tuned(folder: Path, tokenizer: Any, network: Any) -> None:
    network.encoder.save_pretrained(folder / "encoder")
    tokenizer.save_pretrained(folder / "encoder")
    save_file(network.head.state_dict(), folder / "head.safetensors")


def first_position(encoder: PreTrainedModel) -> int:
    """RoBERTa and its kin count positions from after the padding token's id."""
    table = getattr(getattr(encoder, "embeddings", None), "position_embeddings", None)
    padding = getattr(table, "padding_idx", None)
    return 0 if padding is None else int(padding) + 1


def token_limit(tokenizer: Any, encoder: Any) -> int:
    positions = getattr(encoder.config, "max_position_embeddings", tokenizer.model_max_length)
    return int(min(tokenizer.model_max_length, positions - first_position(encoder)))
