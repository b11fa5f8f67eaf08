"""Putting back the global state that jobs change, since a direct call runs in its caller's process."""

import logging
import os
import random
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module


@contextmanager
def unchanged_state(*libraries: str) -> Iterator[None]:
    """Covers the libraries that are loaded already, and the `libraries` that the block is going to load."""
    keepers = {"numpy": _numpy, "torch": _torch, "transformers": _transformers, "datasets": _datasets}
    with ExitStack() as stack:
        stack.enter_context(_python())
        for name, keeper in keepers.items():
            if name in libraries or name in sys.modules:
                import_module(name)
                keeper(stack)
        yield


@contextmanager
def _python() -> Iterator[None]:
    root = logging.getLogger()
    variables, generator, path = dict(os.environ), random.getstate(), list(sys.path)
    handlers, level = list(root.handlers), root.level
    try:
        yield
    finally:
        for name in os.environ.keys() - variables.keys():
            del os.environ[name]
        os.environ.update(variables.items() - os.environ.items())
        random.setstate(generator)
        sys.path[:] = path
        root.handlers[:] = handlers
        root.setLevel(level)


def _numpy(stack: ExitStack) -> None:
    import numpy as np

    stack.callback(np.random.set_state, np.random.get_state())


def _torch(stack: ExitStack) -> None:
    import torch

    # Asking for a GPU's state would start CUDA in a process that has not used it.
    cards = range(torch.cuda.device_count()) if torch.cuda.is_initialized() else []
    stack.enter_context(torch.random.fork_rng(cards))
    stack.callback(torch.backends.cuda.enable_cudnn_sdp, torch.backends.cuda.cudnn_sdp_enabled())


def _transformers(stack: ExitStack) -> None:
    from huggingface_hub import utils as hub
    from transformers.utils import logging as settings

    stack.callback(settings.set_verbosity, settings.get_verbosity())
    # Callbacks run in reverse, and transformers switches the Hub's bars together with its own.
    stack.callback(
        hub.disable_progress_bars if hub.are_progress_bars_disabled() else hub.enable_progress_bars
    )
    if settings.is_progress_bar_enabled():
        stack.callback(settings.enable_progress_bar)


def _datasets(stack: ExitStack) -> None:
    import datasets

    if not datasets.are_progress_bars_disabled():
        stack.callback(datasets.enable_progress_bars)
