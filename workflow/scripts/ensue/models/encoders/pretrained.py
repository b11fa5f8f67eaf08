"""Loading a Hugging Face model and its tokenizer onto the device."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

import torch
import transformers
from safetensors.torch import save_file

from ensue.errors import EnsueError
from ensue.models import hardware
from ensue.models.encoders.adapters import add_adapters, check_added_tokens, merge_adapters
from ensue.models.encoders.architectures import first_position, is_causal, window
from ensue.models.encoders.camembert_bpe import camembert_bpe_tokenizer
from ensue.models.encoders.in_memory import borrow, is_lent
from ensue.models.encoders.pinned_code import pinned_config, without_hub_kernels
from ensue.models.encoders.placement import is_on_disk, placement, too_large
from ensue.sources.checkpoints import base_folder

# A model that only scores, or is the base of new adapters, may be spread over several cards.
Purpose = Literal["score", "adapt", "train"]
TOKENIZER_FILES = ("*tokenizer*", "*vocab*", "*.model", "*.spm", "*.tiktoken", "tekken.json")


@contextmanager
def loading(folder: Path, fault: str) -> Iterator[None]:
    """Whatever goes wrong in here is raised as the `fault` with its cause."""
    # Every checkpoint would report the pretraining heads that it leaves unused.
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        with without_hub_kernels():
            yield
    except torch.OutOfMemoryError as error:
        raise too_large(folder) from error
    except Exception as error:  # Each format of weights and of vocabulary has errors of its own.
        if "trust_remote_code" in str(error):
            raise EnsueError(f"{folder} needs Python code of its own, which Ensue does not run.") from error
        raise EnsueError(f"{fault}: {(str(error) or repr(error)).splitlines()[0]}") from error


def load_config(folder: Path, fault: str | None = None) -> Any:
    """An adapter has that of its base."""
    base = base_folder(folder)
    with loading(folder, fault or _unloadable(folder)):
        return pinned_config(base or folder)


def load_pretrained(
    folder: Path,
    auto_class: Any,
    fault: str,
    pretrained: bool = True,
    purpose: Purpose = "score",
    **options: Any,
) -> tuple[Any, Any]:
    """Return the tokenizer and the network, on its device, or raise the `fault` with its cause."""
    if is_lent(folder):
        return _borrowed(folder, auto_class, purpose)
    config, base = load_config(folder, fault), base_folder(folder)
    tokenizer = _load_tokenizer(base if base and not _has_tokenizer(folder) else folder, fault)
    options = {"dtype": torch.float32, "trust_remote_code": False, **options}
    with loading(folder, fault):
        if not pretrained:
            return tokenizer, auto_class.from_config(config, **options).to(hardware.device())
        places = placement(lambda: auto_class.from_config(config, **options), may_spread=purpose != "train")
        network, report = auto_class.from_pretrained(
            base or folder,
            config=config,
            output_loading_info=True,
            ignore_mismatched_sizes=True,
            **places,
            **options,
        )
    if is_on_disk(network):
        raise too_large(folder)
    _refuse_random_weights(report, fault)
    if base:
        fault = f"The adapters in {folder} do not load onto {base}"
        with loading(folder, fault):
            report = add_adapters(network, folder)
            check_added_tokens(tokenizer, network)
        _refuse_random_weights(report, fault)
    if purpose != "score" and hasattr(network, "peft_config"):
        merge_adapters(network)
    return tokenizer, network


def _borrowed(folder: Path, auto_class: Any, purpose: Purpose) -> tuple[Any, Any]:
    """A model in memory stays on its own devices, and in its own precision."""
    if purpose != "score":
        raise EnsueError("A model in memory is only scored. To train it, save it and give its folder.")
    with loading(folder, "The model in memory cannot be copied"):
        tokenizer, network = borrow(folder)
    if auto_class is transformers.AutoModel:
        return tokenizer, network.base_model
    if auto_class is not transformers.AutoModelForTextEncoding and network.get_output_embeddings() is None:
        raise EnsueError(f"A {type(network).__name__} predicts no words. Load it with {auto_class.__name__}.")
    return tokenizer, network


def _has_tokenizer(folder: Path) -> bool:
    return any(any(folder.glob(pattern)) for pattern in TOKENIZER_FILES)


def _load_tokenizer(folder: Path, fault: str) -> Any:
    no_vocabulary = EnsueError(f"{folder} holds no vocabulary. Save the tokenizer beside the model.")
    try:
        with loading(folder, fault):
            tokenizer = camembert_bpe_tokenizer(folder) or transformers.AutoTokenizer.from_pretrained(
                folder, trust_remote_code=False
            )
    except EnsueError as error:
        if _has_tokenizer(folder):
            raise
        raise no_vocabulary from error
    # Without their files, many tokenizers still load. They know their special tokens, and at most a space.
    if len(tokenizer) <= len(tokenizer.all_special_ids) + 1:
        raise no_vocabulary
    return tokenizer


def _refuse_random_weights(report: dict[str, Any], fault: str) -> None:
    random = [*report["missing_keys"], *(name for name, *_ in report["mismatched_keys"])]
    # Masked language models are saved without the pooler, and no bare encoder here uses it.
    if missing := sorted(name for name in random if not name.startswith("pooler.")):
        raise EnsueError(
            f"{fault}: {len(missing)} of its weights are not in the file, or have another shape there, "
            f"such as {missing[0]}."
        )


def _unloadable(folder: Path) -> str:
    return f"{folder} holds no model that transformers can load"


def load_encoder(
    folder: Path, pretrained: bool = True, purpose: Purpose = "score", precision: str = "fp32"
) -> tuple[Any, Any]:
    """Return the tokenizer and the bare encoder. Unless `pretrained`, its weights are random."""
    dtype = hardware.DTYPES[precision]
    # A CPU scores with buffers in the same format as the weights, and random weights are drawn in 32 bits.
    is_cast_later = purpose == "score" and (hardware.device().type == "cpu" or not pretrained)
    tokenizer, encoder = load_pretrained(
        folder,
        transformers.AutoModel,
        _unloadable(folder),
        pretrained,
        purpose,
        dtype=torch.float32 if is_cast_later else dtype,
    )
    # To cast a model in memory would replace the caller's own weights.
    is_cast_later = is_cast_later and not is_lent(folder)
    if is_causal(encoder.config):
        # Nothing is generated, so the keys and values of every layer need not be kept.
        encoder.config.get_text_config().use_cache = False
        if purpose == "adapt" and tokenizer.pad_token_id is None:
            tokenizer.pad_token = tokenizer.eos_token
    if encoder.config.is_encoder_decoder or tokenizer.pad_token_id is None:
        advice = (
            "" if encoder.config.is_encoder_decoder else " A causal one needs `kind: likelihood`, or `lora`."
        )
        raise EnsueError(
            f"{folder} holds a {encoder.config.model_type} model, which is not an encoder.{advice}"
        )
    return tokenizer, encoder.to(dtype) if is_cast_later else encoder


def save_tuned(folder: Path, tokenizer: Any, network: Any) -> None:
    network.encoder.save_pretrained(folder / "encoder")
    tokenizer.save_pretrained(folder / "encoder")
    save_file(network.head.state_dict(), folder / "head.safetensors")


def token_limit(tokenizer: Any, encoder: Any) -> int:
    positions = window(encoder.config) or tokenizer.model_max_length
    return int(min(tokenizer.model_max_length, positions - first_position(encoder)))
