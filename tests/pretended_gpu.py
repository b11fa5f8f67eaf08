"""A pretended CUDA card, on which code takes its GPU branches and computes on the CPU.

Tensors say that they are on the card, and mixing devices fails as it really would. The Hub is offline.
It cannot show what CUDA's own kernels do.

In a test, use `with pretended_gpu():`. For a subprocess, add `variables(folder)` to its environment.
"""

import os
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

NAME = "Pretended H100"
CARD_BYTES = 80 * 10**9
VARIABLES = {
    "HF_HUB_OFFLINE": "1",
    # Only the thread that enters the pretence sees it, so transformers must load weights in that thread.
    "HF_DEACTIVATE_ASYNC_LOAD": "1",
}
# Most processes of a study never import PyTorch, so the card appears only when one does.
SITECUSTOMIZE = """
import importlib.machinery, sys

class Finder:
    def find_spec(self, name, path, target=None):
        if name != "torch":
            return None
        spec = importlib.machinery.PathFinder.find_spec(name, path)
        execute = spec.loader.exec_module

        def execute_and_pretend(module):
            execute(module)
            sys.path.append({tests!r})
            import pretended_gpu
            self.pretence = pretended_gpu.pretended_gpu({cards})
            self.pretence.__enter__()

        spec.loader.exec_module = execute_and_pretend
        return spec

sys.meta_path.insert(0, Finder())
"""


def variables(folder, cards=1):
    """The environment in which each Python process has the cards. `folder` gets a `sitecustomize`."""
    folder.mkdir(parents=True, exist_ok=True)
    code = SITECUSTOMIZE.format(tests=str(Path(__file__).parent), cards=cards)
    (folder / "sitecustomize.py").write_text(code)
    paths = [str(folder.resolve()), *filter(None, [os.getenv("PYTHONPATH")])]
    return {**VARIABLES, "PYTHONPATH": os.pathsep.join(paths)}


@contextmanager
def pretended_gpu(cards=1, free_bytes=CARD_BYTES, tensors=None):
    """Yield the `CardTensors`. If CUDA_VISIBLE_DEVICES is empty, the cards are hidden as real ones are."""
    import huggingface_hub.constants
    import torch
    import torch.utils.checkpoint

    from pretended_tensors import CardTensors

    tensors = tensors or CardTensors()
    start_autocast = torch.autocast.__init__

    def autocast_on_cpu(self, device_type, *arguments, **options):
        start_autocast(self, "cpu", *arguments, **options)

    with ExitStack() as stack:
        stack.enter_context(mock.patch.dict(os.environ, VARIABLES))
        stack.enter_context(mock.patch.object(huggingface_hub.constants, "HF_HUB_OFFLINE", True))
        stack.enter_context(mock.patch.multiple(torch.cuda, **_driver(cards, free_bytes, tensors)))
        # Accelerate asks here when it spreads a model. The rest of `torch.accelerator` needs a real driver.
        backend = "accelerate.utils.modeling.get_torch_accelerator_backend"
        if cards > 1:
            stack.enter_context(mock.patch(backend, lambda **_: ("cuda", torch.cuda)))
        stack.enter_context(mock.patch.object(torch.autocast, "__init__", autocast_on_cpu))
        # A checkpointed layer notes its tensors' devices from inside an operation, where they show the CPU.
        checks = torch.utils.checkpoint._allowed_determinism_checks_to_fns
        stack.enter_context(mock.patch.dict(checks, default=lambda tensor: (tensor.shape, tensor.dtype)))
        stack.enter_context(tensors)
        yield tensors


def _driver(cards, free_bytes, tensors):
    """What `torch.cuda` answers."""
    import torch

    def count():
        return 0 if os.getenv("CUDA_VISIBLE_DEVICES") == "" else cards

    def answer(value):
        return lambda *_, **__: value

    properties = SimpleNamespace(name=NAME, major=9, minor=0, total_memory=CARD_BYTES)
    return {
        "is_available": lambda: count() > 0,
        "device_count": count,
        "is_initialized": lambda: bool(tensors.used),
        "current_device": answer(0),
        "set_device": answer(None),
        "synchronize": answer(None),
        "empty_cache": answer(None),
        "is_current_stream_capturing": answer(False),
        "is_bf16_supported": answer(True),
        "get_device_name": answer(NAME),
        "get_device_capability": answer((9, 0)),
        "get_device_properties": answer(properties),
        "mem_get_info": answer((free_bytes, CARD_BYTES)),
        "memory_allocated": answer(0),
        "memory_reserved": answer(0),
        "max_memory_reserved": answer(2**20),
        "default_generators": tuple(torch.Generator() for _ in range(cards)),
    }
