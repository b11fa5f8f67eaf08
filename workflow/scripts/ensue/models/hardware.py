"""The device that PyTorch computes on, and its number format."""

import logging
import os
from collections import deque
from functools import cache
from pathlib import Path

import torch

from ensue.errors import EnsueError
from ensue.records.precision import STORED, settled
from ensue.sources.checkpoints import base_folder
from ensue.sources.model_folders import weight_files

logger = logging.getLogger(__name__)

# Under int8 only the products are in 8 bits.
DTYPES = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16, "int8": torch.float32}
# For the job's provenance: what `auto` or `int8` last came to.
automatic_choices: deque[str] = deque(maxlen=1)

# oneDNN compiles a kernel for each shape. Batches seldom repeat one, and its 1,024 would hold a gigabyte.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "64")
os.environ.setdefault("LRU_CACHE_CAPACITY", "64")
# On Hopper cards cuDNN is the default attention, and it too builds a plan for each shape.
torch.backends.cuda.enable_cudnn_sdp(False)


def device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() and _gpu_works() else "cpu")


@cache
def _gpu_works() -> bool:
    """Whether a GPU can be used. A job that was given a broken one has already failed by this point."""
    try:
        torch.ones(1, device="cuda").add_(1).item()
    except RuntimeError as error:
        message = "Using the CPU, as PyTorch %s sees a GPU but cannot compute on it: %s"
        logger.warning(message, torch.__version__, str(error).partition("\n")[0])
        return False
    return True


def choose_precision(
    setting: str, exact_on_cpu: bool = False, or_int8: bool = False, scores_with: Path | None = None
) -> str:
    """Resolve `auto` to 16 bits where the hardware has them; emulated, they are slower than 32.

    `exact_on_cpu`, or a preset that says so, keeps a CPU at 32. `or_int8` says that the model can take 8.
    A job that only `scores_with` the model in a folder keeps that model's precision on a GPU.
    """
    if setting == STORED:
        setting, exact_on_cpu = "auto", True
    has_int8 = or_int8 and _has_int8()
    if setting == "fp16" and device().type != "cuda":
        raise EnsueError("`precision: fp16` needs a GPU. Choose auto, fp32 or bf16.")
    if setting not in ("auto", "int8"):
        return _checked(setting)
    proposal = "int8" if has_int8 else "fp32"
    if setting == "auto" and scores_with and device().type == "cuda":
        proposal = _stored_precision(scores_with)
    elif setting == "auto":
        proposal = _native(exact_on_cpu or bool(os.getenv("ENSUE_EXACT_CPU")), proposal)
    chosen = settled(proposal)
    if (chosen == "int8" and not has_int8) or (chosen == "fp16" and device().type != "cuda"):
        raise EnsueError(
            f"The other jobs of this run computed in {chosen}, which this machine cannot. Run it on one like "
            "theirs, or set the model's `precision` to fp32 or bf16 to compute all of it again."
        )
    if setting == "int8" and not has_int8:
        # This is not an error, since a run that was trained in this precision must score on any machine.
        need = (
            "an x86 CPU with AVX2, and no GPU" if or_int8 else "a BERT, RoBERTa, XLM-R, CamemBERT or DeBERTa"
        )
        logger.warning("Computing in fp32, as `precision: int8` needs %s.", need)
    automatic_choices.append(chosen)
    return _checked(chosen)


def _stored_precision(folder: Path) -> str:
    """Return the precision of the first file's largest tensor. Some models keep small tensors in 32 bits."""
    from transformers.modeling_utils import load_state_dict

    names = {DTYPES[name]: name for name in ("fp32", "bf16", "fp16")}
    files = weight_files(base_folder(folder) or folder)
    try:
        tensors = load_state_dict(str(files[0]), map_location="meta").values()
        return names[max((each for each in tensors if each.dtype in names), key=torch.numel).dtype]
    except Exception as error:  # Each format of weights has errors of its own.
        raise EnsueError(f"{folder} holds no weights that can be read: {error}") from error


def _checked(precision: str) -> str:
    if precision == "bf16" and device().type == "cpu" and not _has_bf16():
        _warn_of_emulation()
    return precision


@cache
def _warn_of_emulation() -> None:
    logger.warning("This CPU has no bf16, and takes many times as long for it as for `precision: fp32`.")


def _native(exact_on_cpu: bool, without_bf16: str) -> str:
    if device().type == "cuda":
        return "bf16" if torch.cuda.is_bf16_supported(including_emulation=False) else "fp16"
    if exact_on_cpu:
        return "fp32"
    return "bf16" if _has_bf16() else without_bf16


def _has_bf16() -> bool:
    features = torch.cpu.get_capabilities()
    return bool(features.get("avx512_bf16") or features.get("amx_bf16"))


def _has_int8() -> bool:
    has_avx2 = torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")
    return device().type == "cpu" and has_avx2 and "onednn" in torch.backends.quantized.supported_engines


def autocast(precision: str) -> torch.autocast:
    dtype = None if precision == "fp32" else DTYPES[precision]
    return torch.autocast(device().type, dtype, enabled=dtype is not None)
