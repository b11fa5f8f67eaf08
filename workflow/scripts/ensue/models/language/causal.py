"""What a causal language model expects at the ends of many rows, with shared starts computed once."""

import inspect
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import torch
import transformers

from ensue.errors import EnsueError
from ensue.models import hardware
from ensue.models.encoders.pretrained import is_causal, load_pretrained
from ensue.models.encoders.tokens import length_sorted_batches, padded
from ensue.models.kernels.cpu import product

Ids = tuple[int, ...]

# In these, a token knows others only by attention, and its place only by its position id. So many rows can
# lie in one, as a tree. That fails with ALiBi, and with recurrent or convolutional layers.
PACKABLE = {
    *("cohere", "gemma", "gemma2", "gemma3_text", "gpt2", "gpt_neox", "granite", "llama", "mistral"),
    *("mixtral", "olmo2", "opt", "phi3", "qwen2", "qwen3", "qwen3_moe", "smollm3", "xglm"),
}
# Attention costs the square of a pack's length, and matrix products are slow on a short one.
CPU_PACK_TOKENS, GPU_PACK_TOKENS = 256, 2048
# Each token of a plain batch has a logit for the whole vocabulary.
PLAIN_TOKENS = 1024


class Row(NamedTuple):
    """The next token is asked for after each of the last `scored` of its `tokens`."""

    tokens: Ids
    scored: int


class Pack:
    """Rows as one tree of tokens. They come sorted, so each shares most with the one before it."""

    def __init__(self) -> None:
        self.tokens: list[int] = []
        self.positions: list[int] = []
        # By the row's number, the places of its tokens.
        self.paths: dict[int, list[int]] = {}

    def add(self, number: int, tokens: Ids, shared: int) -> None:
        start, path = len(self.tokens), next(reversed(self.paths.values()), [])[:shared]
        self.tokens += tokens[len(path) :]
        self.positions += range(len(path), len(tokens))
        self.paths[number] = [*path, *range(start, len(self.tokens))]

    def visible(self) -> torch.Tensor:
        """A token sees itself, and those before it in its rows."""
        visible = torch.zeros(len(self.tokens), len(self.tokens), dtype=torch.bool)
        for path in map(torch.tensor, self.paths.values()):
            visible[path[:, None], path] = True
        return visible.tril()


class CausalModel:
    def __init__(self, folder: Path, precision: str, kind: str) -> None:
        fault = f"The kind `{kind}` needs a causal language model, such as GPT-2, and {folder} is none"
        self.tokenizer, network = load_pretrained(
            folder, transformers.AutoModelForCausalLM, fault, dtype=hardware.DTYPES[precision]
        )
        if not is_causal(network.config):
            raise EnsueError(f"{fault}.")
        self.network = network.to(hardware.device()).eval().requires_grad_(False)
        _tune_products(self.network)
        config = network.config.get_text_config()
        self.room: int = getattr(config, "max_position_embeddings", None) or 2**20
        # Past these, a model treats a row by its length.
        limits = (
            getattr(config, name, None) for name in ("sliding_window", "original_max_position_embeddings")
        )
        self.longest_packed = min(filter(None, [*limits, self.room])) * (
            network.config.model_type in PACKABLE
        )
        self.pack_tokens = GPU_PACK_TOKENS if hardware.device().type == "cuda" else CPU_PACK_TOKENS
        is_renamed = "cache" in inspect.signature(network.forward).parameters
        self._cache_argument = "cache" if is_renamed else "past_key_values"
        # The start that all rows of the last call had, such as their shots, and its keys and values.
        self._trunk: Ids = ()
        self._states: list[tuple[torch.Tensor, torch.Tensor]] = []

    @torch.inference_mode()
    def log_probabilities(self, rows: Sequence[Row]) -> Iterator[tuple[int, torch.Tensor]]:
        """Yield, in any order, each row's number and a line over the vocabulary for each scored token."""
        short = {number: row for number, row in enumerate(rows) if len(row.tokens) <= self.longest_packed}
        if short:
            yield from self._packed(short)
        others = [number for number in range(len(rows)) if number not in short]
        for batch in length_sorted_batches([len(rows[number].tokens) for number in others], PLAIN_TOKENS):
            # Padding comes last, where no real token of a causal model sees it.
            inputs = padded([rows[others[at]].tokens for at in batch]).to(self.network.device)
            for at, logits in zip(batch, self.network(inputs, use_cache=False).logits, strict=True):
                tokens, scored = rows[others[at]]
                yield others[at], logits[len(tokens) - scored : len(tokens)].float().log_softmax(-1)

    def _packed(self, rows: dict[int, Row]) -> Iterator[tuple[int, torch.Tensor]]:
        order = sorted(rows, key=rows.__getitem__)
        first, last = rows[order[0]].tokens, rows[order[-1]].tokens
        start = min(shared_length(first, last), *(len(tokens) - scored for tokens, scored in rows.values()))
        self._grow_trunk(first[:start])
        device, dtype = self.network.device, self.network.dtype
        for pack in self._packs({number: rows[number].tokens[start:] for number in order}):
            wanted = {number: path[-rows[number].scored :] for number, path in pack.paths.items()}
            lines = {place: at for at, place in enumerate(sorted(set().union(*wanted.values())))}
            visible = torch.nn.functional.pad(pack.visible(), (start, 0), value=True).to(device)
            # An additive mask means the same to every attention implementation; a boolean one does not.
            mask = torch.zeros_like(visible, dtype=dtype).masked_fill(~visible, torch.finfo(dtype).min)
            logits = self.network(
                torch.tensor([pack.tokens], device=device),
                attention_mask=mask[None, None],
                position_ids=torch.tensor([pack.positions], device=device) + start,
                logits_to_keep=torch.tensor(list(lines), device=device),
                use_cache=bool(start),
                **{self._cache_argument: self._cache(start) if start else None},
            ).logits[0]
            found = logits.float().log_softmax(-1)
            for number, places in wanted.items():
                yield number, found[[lines[place] for place in places]]

    def _packs(self, rows: dict[int, Ids]) -> Iterator[Pack]:
        pack, previous = Pack(), Ids()
        for number, tokens in rows.items():
            shared = shared_length(previous, tokens)
            # Rivals share most of their tokens, so a pack rather grows than parts them.
            limit = self.pack_tokens * (4 if 3 * shared > len(tokens) else 1)
            if len(pack.tokens) >= limit:
                yield pack
                pack = Pack()
            pack.add(number, tokens, shared)
            previous = tokens
        yield pack

    def _grow_trunk(self, trunk: Ids) -> None:
        known = shared_length(self._trunk, trunk)
        if known < len(trunk):
            cache, new = self._cache(known), torch.tensor([trunk[known:]], device=self.network.device)
            self.network(new, logits_to_keep=1, use_cache=True, **{self._cache_argument: cache})
            self._trunk, self._states = trunk, [(layer.keys, layer.values) for layer in cache.layers]

    def _cache(self, tokens: int) -> Any:
        cache = transformers.DynamicCache()
        for layer, (keys, values) in enumerate(self._states if tokens else []):
            cache.update(keys[:, :, :tokens], values[:, :, :tokens], layer)
        return cache


def shared_length(one: Ids, other: Ids) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (mine, theirs) in pairs if mine != theirs), min(len(one), len(other)))


class _Product(torch.nn.Module):
    """A linear layer that computes in the precision of its `weight`, by the fastest kernel."""

    def __init__(self, weight: torch.Tensor, bias: torch.Tensor | None) -> None:
        super().__init__()
        self.weight, self.bias = weight, bias

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        multiply = torch.nn.functional.linear if states.is_cuda else product
        return multiply(states.to(self.weight.dtype), self.weight, self.bias)


def _tune_products(network: Any) -> None:
    # Logits in 16 bits are so coarse that rival letters would often tie.
    head = network.get_output_embeddings()
    for name, layer in list(network.named_modules()):
        if type(layer) is torch.nn.Linear and (layer is head or network.config.model_type in PACKABLE):
            dtype = torch.float32 if layer is head else layer.weight.dtype
            bias = None if layer.bias is None else layer.bias.to(dtype)
            network.set_submodule(name, _Product(layer.weight.to(dtype), bias))
