"""Measure the memory that loading and LoRA take on a GPU, with fake tensors. It needs no GPU and no download.

Ensue's own code runs on pretended cards, whose tensors have shapes and no contents. The checkpoints are
sparse files of zeros. A real card also holds its driver's context and the gaps between its tensors.
"""

import argparse
import json
import sys
import weakref
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest import mock

import torch
import transformers
from inputs import ROOT, write_csv
from random_models import IDS, made_up_items, save_tokenizer
from torch._subclasses import FakeTensor, FakeTensorMode
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from ensue.models import hardware
from ensue.models.encoders.classifier import group_candidates
from ensue.models.language.causal import CausalModel
from ensue.models.pairs import pairs_of
from ensue.models.scorer import Assets
from ensue.models.scorers.finetune import FinetuneScorer, label_loss
from ensue.models.training.loop import EACH_EPOCH
from ensue.records.precision import STORED
from ensue.studies.plan import Plan

sys.path.append(str(ROOT / "tests"))
from pretended_gpu import pretended_gpu
from pretended_tensors import HOST, CardTensors, place_of

LLAMA_3 = {"vocab_size": 128_256, "num_key_value_heads": 8, "max_position_embeddings": 8192}
SIZES = {
    "8B": {
        "hidden_size": 4096,
        "intermediate_size": 14336,
        "num_hidden_layers": 32,
        "num_attention_heads": 32,
    },
    "70B": {
        "hidden_size": 8192,
        "intermediate_size": 28672,
        "num_hidden_layers": 80,
        "num_attention_heads": 64,
    },
}
SHARD_BYTES = 5 * 10**9


class FakeCards(CardTensors):
    """What goes to a card becomes a fake tensor, so the host's copy is never read."""

    def __init__(self) -> None:
        super().__init__()
        self.fakes = FakeTensorMode(allow_non_fake_inputs=True)

    def compute(self, place: Any, function: Any, arguments: Any, options: Any) -> Any:
        is_new_on_card = place != HOST and "device" in options
        if not is_new_on_card:
            return function(*arguments, **options)
        with self.fakes:
            return function(*arguments, **options)

    def copy(self, tensor: torch.Tensor, place: Any, dtype: torch.dtype) -> torch.Tensor:
        if isinstance(tensor, FakeTensor):
            return tensor.to(dtype, copy=True)
        with self.fakes:
            return torch.empty(tensor.shape, dtype=dtype)


class PeakBytes(TorchDispatchMode):
    """The most bytes that were allocated at once, on the `cards` together and on the `host`."""

    def __init__(self) -> None:
        super().__init__()
        self.now, self.peak = Counter[str](), Counter[str]()
        self._counted: set[int] = set()

    def __torch_dispatch__(self, function: Any, types: Any, arguments: Any = (), options: Any = None) -> Any:
        # Fake tensors must not see the pretended card, also in the backward pass.
        with torch._C.DisableTorchFunction():
            result = function(*arguments, **options or {})
        # A view takes no memory of its own, and neither does a tensor that is mapped from a file.
        if not any(each.alias_info for each in function._schema.returns):
            for tensor in tree_leaves(result):
                if isinstance(tensor, FakeTensor):
                    self._count("cards", tensor.untyped_storage())
                elif isinstance(tensor, torch.Tensor) and not tensor.is_meta:
                    self._count("host", tensor.untyped_storage())
        return result

    def _count(self, place: str, storage: torch.UntypedStorage) -> None:
        if id(storage) not in self._counted:
            self._counted.add(id(storage))
            self.now[place] += storage.nbytes()
            self.peak[place] = max(self.peak[place], self.now[place])
            weakref.finalize(storage, self._release, place, id(storage), storage.nbytes())

    def _release(self, place: str, key: int, size: int) -> None:
        self._counted.remove(key)
        self.now[place] -= size


def hollow_checkpoint(folder: Path, sizes: dict[str, int]) -> int:
    """Save a Llama in bf16 whose files take no room on the disk, and return their bytes."""
    config = transformers.LlamaConfig(**LLAMA_3 | sizes, **IDS, dtype="bfloat16")
    config.save_pretrained(folder)
    save_tokenizer(folder)
    with torch.device("meta"):
        weights = transformers.LlamaForCausalLM(config).state_dict()
    shards: list[dict[str, Any]] = [{}]
    ends = [0]
    for name, tensor in weights.items():
        if ends[-1] > SHARD_BYTES:
            shards.append({})
            ends.append(0)
        start, ends[-1] = ends[-1], ends[-1] + 2 * tensor.numel()
        shards[-1][name] = {"dtype": "BF16", "shape": list(tensor.shape), "data_offsets": [start, ends[-1]]}
    files: dict[str, str] = {}
    for number, (shard, end) in enumerate(zip(shards, ends, strict=True)):
        header, file = json.dumps(shard).encode(), folder / f"model-{number}.safetensors"
        # The data must start at a multiple of 8.
        header += b" " * (-len(header) % 8)
        with file.open("wb") as stream:
            stream.write(len(header).to_bytes(8, "little") + header)
            stream.truncate(stream.tell() + end)
        files |= dict.fromkeys(shard, file.name)
    (folder / "model.safetensors.index.json").write_text(json.dumps({"metadata": {}, "weight_map": files}))
    return sum(ends)


def _swap(old: torch.Tensor, new: torch.Tensor) -> None:
    """As `torch.utils.swap_tensors`, which refuses fake tensors for the weak references to them."""
    old.__class__, new.__class__ = new.__class__, old.__class__
    old.__dict__, new.__dict__ = new.__dict__, old.__dict__
    torch._C._swap_tensor_impl(old, new)


@contextmanager
def measuring(cards: int) -> Iterator[Counter[str]]:
    with (
        # Ensue would try a sum on the card, which fake tensors cannot give, and then load onto the host.
        mock.patch.object(hardware, "device", lambda: torch.device("cuda")),
        # A fake tensor has its own answer for its device, which would bypass the pretended card.
        mock.patch.object(FakeTensor, "device", torch.Tensor.device),
        mock.patch.object(torch.utils, "swap_tensors", _swap),
        pretended_gpu(cards, tensors=FakeCards()),
        PeakBytes() as counter,
    ):
        yield counter.peak


def loading(folder: Path, cards: int) -> Counter[str]:
    """As a model of the kind `likelihood` or `prompt`."""
    with measuring(cards) as peak:
        precision = hardware.choose_precision(STORED, scores_with=folder)
        network = CausalModel(folder, precision, "likelihood").network
        by_card = Counter[int]()
        for module in network.modules():
            if isinstance(weight := getattr(module, "weight", None), torch.Tensor):
                by_card[place_of(weight)] += weight.nbytes
    return peak + Counter(fullest_card=max(by_card.values()))


def lora_step(folder: Path, cards: int) -> Counter[str]:
    """Two steps at rank 8 on 16 pairs of 500 tokens, the longest that the default settings allow."""
    entry = {"kind": "finetune", "checkpoint": "hollow", "lora": 8, "batch_size": 16, "candidate_tokens": 50}
    settings = Plan({"models": {"tuned": entry}}, ROOT).catalogue.models["tuned"].settings
    items, scorer = made_up_items(16, 4, 1, 400), FinetuneScorer(settings, Assets())
    with measuring(cards) as peak:
        scorer._build(folder)
        groups = group_candidates(items, scorer.tokenize(pairs_of(items)), "pointwise")
        training = scorer._training(groups, partial(label_loss, groups), scorer._precision(), EACH_EPOCH)
        scorer.network.train()
        # The second step runs with the optimizer's state in memory.
        for _ in range(2):
            training.step(list(range(len(groups))))
    return peak


CASES: list[tuple[Callable[[Path, int], Counter[str]], str, int]] = [
    (loading, "8B", 1),
    (loading, "70B", 3),
    (lora_step, "8B", 1),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, default=Path("results/benchmarks/gpu_memory.csv"))
    output, rows = parser.parse_args().output, []
    for measure, size, cards in CASES:
        with TemporaryDirectory() as folder:
            stored = hollow_checkpoint(Path(folder), SIZES[size])
            peak = measure(Path(folder), cards)
        fullest = peak["fullest_card"] if cards > 1 else peak["cards"]
        figures = stored, peak["host"], peak["cards"], fullest
        rows.append([measure.__name__, size, str(cards), *(f"{each / 1e9:.2f}" for each in figures)])
        write_csv(output, "work,model,cards,files_gb,host_gb,all_cards_gb,fullest_card_gb", rows)
    print(output.read_text(), end="")


if __name__ == "__main__":
    main()
