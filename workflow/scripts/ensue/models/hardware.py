"""The device that PyTorch computes on, and its number format."""

import os

import torch

from ensue.errors import EnsueError

DTYPES = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}

# oneDNN compiles a kernel for each shape. Batches seldom repeat one, and its 1,024 would hold a gigabyte.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "64")
os.environ.setdefault("LRU_CACHE_CAPACITY", "64")


def device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def choose_precision(setting: str) -> str:
    """Resolve `auto` to 16 bits where the hardware has them; emulated, they are slower than 32.

    A preset that allows no inexact shortcut keeps the CPU at 32.
    """
    if device().type == "cuda":
        native = "bf16" if torch.cuda.is_bf16_supported(including_emulation=False) else "fp16"
    elif setting == "fp16":
        raise EnsueError("`precision: fp16` needs a GPU. Choose auto, fp32 or bf16.")
    elif os.getenv("ENSUE_EXACT_CPU"):
        native = "fp32"
    else:
        features = torch.cpu.get_capabilities()
        native = "bf16" if features.get("avx512_bf16") or features.get("amx_bf16") else "fp32"
    return native if setting == "auto" else setting


def autocast(precision: str) -> torch.autocast:
    dtype = None if precision == "fp32" else DTYPES[precision]
    return torch.autocast(device().type, dtype, enabled=dtype is not None)
