"""Keeping transformers from code that is not installed: the Hub's compiled kernels, and a model's own."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NoReturn
from unittest import mock

import transformers
from transformers.integrations import hub_kernels

from ensue.errors import EnsueError
from ensue.sources.model_folders import WIDENED_FORMATS

# PyTorch has these. Any other kind of attention may be fetched from the Hub.
BUILT_IN_ATTENTION = ("eager", "sdpa")


@contextmanager
def without_hub_kernels() -> Iterator[None]:
    """A model that is loaded in here never asks for a kernel, at `train()` or `eval()` either.

    Some architectures, such as RWKV, fetch one whatever the variable says. They do without if that fails.
    """
    with (
        mock.patch.dict(os.environ, USE_HUB_KERNELS="0"),
        mock.patch.object(hub_kernels, "get_kernel_hub", _refuse, create=True),
    ):
        yield


def _refuse(name: str, **_: object) -> NoReturn:
    raise EnsueError(f"it needs the kernel {name} from the Hub, and Ensue runs no code from there.")


def pinned_config(folder: Path) -> Any:
    """The model's configuration, without the choices that would fetch code."""
    config = transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)
    if config._attn_implementation not in BUILT_IN_ATTENTION:
        config._attn_implementation = None
    config._experts_implementation = None
    quantization = getattr(config, "quantization_config", None) or {}
    if quantization.get("quant_method") in WIDENED_FORMATS:
        quantization["dequantize"] = True
    return config
