"""A caller's model in memory, which the loaders take in the place of a folder's and leave as it was."""

import copy
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
import transformers

from ensue.errors import EnsueError
from ensue.models.encoders.pinned_code import BUILT_IN_ATTENTION
from ensue.sources.checkpoints import configuration_folder
from ensue.sources.model_folders import embedder_files

# By its folder, each network that is lent now, and its tokenizer.
_lent: dict[Path, tuple[Any, Any]] = {}


@contextmanager
def lent(network: Any, tokenizer: Any) -> Iterator[Path]:
    """Yield a folder that stands for the model in this process. It holds a configuration, and no weights."""
    network = _unwrapped(network)
    if not isinstance(tokenizer, transformers.PreTrainedTokenizerBase):
        raise EnsueError(f"Give `tokenizer` as AutoTokenizer loads it, not as {type(tokenizer).__name__}.")
    with TemporaryDirectory() as scratch, ExitStack() as stack:
        # A `forward` that was wrapped, as by `torch.compile(model.forward)`, runs the caller's own layers
        # even in a copy. They must not drop units out.
        for module in network.modules():
            stack.callback(setattr, module, "training", module.training)
            module.training = False
        # A training loop may call from within its own autocast block, which would round the scores.
        stack.enter_context(torch.autocast(network.device.type, enabled=False))
        folder = Path(scratch).resolve()
        config = copy.deepcopy(network.config)
        config.architectures = [type(network).__name__]
        config.to_json_file(folder / "config.json")
        if network.base_model is network and network.name_or_path:
            _copy_embedder_files(network.name_or_path, folder)
        _lent[folder] = network, tokenizer
        try:
            yield folder
        finally:
            del _lent[folder]


def is_lent(folder: Path) -> bool:
    return folder.resolve() in _lent


def borrow(folder: Path) -> tuple[Any, Any]:
    """Return copies of the tokenizer and the network. The weights are shared, and so take no more memory."""
    network, tokenizer = _lent[folder.resolve()]
    shared: dict[int, Any] = {id(buffer): buffer for buffer in network.buffers()}
    for weight in network.parameters():
        # Scoring switches gradients off, which must not reach the caller's own parameters.
        shared[id(weight)] = torch.nn.Parameter(weight.detach()) if weight.requires_grad else weight
    twin = copy.deepcopy(network, shared)
    if twin.config._attn_implementation not in BUILT_IN_ATTENTION:
        # Flash attention cannot take the masks with which texts share their starts.
        twin.set_attn_implementation("sdpa")
    return copy.deepcopy(tokenizer), twin


def _unwrapped(network: Any) -> Any:
    """Training may wrap a model to compile it, to spread its batches, or to manage its adapters."""
    for module in network.modules() if isinstance(network, torch.nn.Module) else []:
        if isinstance(module, transformers.PreTrainedModel):
            _refuse_soft_prompts(network)
            return module
    raise EnsueError(f"A {type(network).__name__} is no transformers model.")


def _refuse_soft_prompts(network: Any) -> None:
    """LoRA's layers lie within the model. A learnt prompt lies in the wrapper, and would be left out."""
    adapters = getattr(network, "peft_config", {}).values()
    if any(adapter.is_prompt_learning for adapter in adapters):
        raise EnsueError("Ensue cannot score a model with a learnt prompt or prefix. LoRA adapters work.")


def _copy_embedder_files(name: str, folder: Path) -> None:
    """A bare encoder does not know its pooling, which is stated where it was loaded from."""
    source = configuration_folder(name, None, None, with_layers=True)
    for file in embedder_files(source):
        target = folder / file.relative_to(source)
        target.parent.mkdir(exist_ok=True)
        shutil.copyfile(file, target)
