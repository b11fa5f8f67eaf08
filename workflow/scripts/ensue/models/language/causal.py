"""What a causal language model expects at the ends of many rows, with shared starts computed once."""

import inspect
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import torch
import transformers

from ensue.errors import EnsueError
from ensue.models import hardware
from ensue.models.encoders.architectures import is_causal, is_multimodal, window
from ensue.models.encoders.in_memory import is_lent
from ensue.models.encoders.marks import Ids
from ensue.models.encoders.pretrained import load_config, load_pretrained, loading
from ensue.models.encoders.tokens import length_sorted_batches, padded
from ensue.models.kernels.cpu import product
from ensue.models.kernels.threads import even_share, side_by_side
from ensue.models.kernels.tree_attention import blocks_of, use_blocks
from ensue.models.memory import no_room_for_one_text, within_memory

# In these, a token knows others only by attention, and its place only by its position id. So many rows can
# lie in one, as a tree. That fails with ALiBi, and with recurrent or convolutional layers.
PACKABLE = {
    *("cohere", "gemma", "gemma2", "gemma3_text", "gpt2", "gpt_neox", "granite", "llama", "mistral"),
    *("mixtral", "olmo2", "opt", "phi3", "qwen2", "qwen3", "qwen3_moe", "smollm3", "xglm"),
}
# Matrix products are slow on a short pack, and attention costs the square of its length unless it has blocks.
CPU_PACK_TOKENS, BLOCKED_PACK_TOKENS, GPU_PACK_TOKENS = 256, 512, 2048
# Each thread gets packs of its own if they have this many tokens, and all at once fit in this many bytes.
FEWEST_THREAD_TOKENS, MOST_THREADS_BYTES = 96, 2 * 10**9
# Each token of a plain batch has a logit for the whole vocabulary.
PLAIN_TOKENS = 1024
OTHER_KINDS = "A masked model needs `kind: pseudo_likelihood`, and a sentence embedder `kind: embedding`."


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
        config = load_config(folder, fault)
        if not is_causal(config):
            raise EnsueError(f"{fault}. {OTHER_KINDS}")
        is_wrapped = is_multimodal(config)
        auto_class = (
            transformers.AutoModelForMultimodalLM if is_wrapped else transformers.AutoModelForCausalLM
        )
        self.tokenizer, network = load_pretrained(folder, auto_class, fault, dtype=hardware.DTYPES[precision])
        self.network = network.eval().requires_grad_(False)
        is_packable = network.config.model_type in PACKABLE
        # Experts round differently from text to text, which could pass for looking ahead.
        has_experts = any("experts" in name for name, _ in network.named_parameters())
        if is_wrapped or not (is_packable or has_experts):
            with loading(folder, fault):
                _refuse_looking_ahead(network)
        # On a GPU, a checkpoint that asks for a static cache would have `generate` call a C compiler.
        network.generation_config.disable_compile = True
        tune_products(self.network, folder)
        config = network.config.get_text_config()
        self.room: int = window(config) or 2**20
        # Past these, a model treats a row by its length.
        limits = (
            getattr(config, name, None) for name in ("sliding_window", "original_max_position_embeddings")
        )
        self.longest_packed = min(filter(None, [*limits, self.room])) if is_packable else 0
        # A caller's own model may have hooks that expect one thread, or lie on another kind of device.
        is_own_on_cpu = hardware.device().type == "cpu" and not is_lent(folder)
        self._takes_threads = is_packable and is_own_on_cpu and precision == "fp32"
        self._takes_blocks = self._takes_threads and use_blocks(network)
        self.pack_tokens = GPU_PACK_TOKENS if hardware.device().type == "cuda" else CPU_PACK_TOKENS
        if self._takes_blocks:
            self.pack_tokens = BLOCKED_PACK_TOKENS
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
        places = length_sorted_batches([len(rows[number].tokens) for number in others], PLAIN_TOKENS)
        batches = ([others[at] for at in batch] for batch in places)
        for numbers, lines in within_memory(lambda batch: self._plain([rows[at] for at in batch]), batches):
            yield from zip(numbers, lines, strict=True)

    def _plain(self, rows: Sequence[Row]) -> list[torch.Tensor]:
        # Padding comes last, where no real token of a causal model sees it.
        inputs = padded([row.tokens for row in rows]).to(self.network.device)
        logits = self.network(input_ids=inputs, use_cache=False).logits
        return [
            own[len(tokens) - scored : len(tokens)].float().log_softmax(-1)
            for (tokens, scored), own in zip(rows, logits, strict=True)
        ]

    def _packed(self, rows: dict[int, Row]) -> Iterator[tuple[int, torch.Tensor]]:
        order = sorted(rows, key=rows.__getitem__)
        first, last = rows[order[0]].tokens, rows[order[-1]].tokens
        start = min(shared_length(first, last), *(len(tokens) - scored for tokens, scored in rows.values()))
        try:
            self._grow_trunk(first[:start])
        except torch.OutOfMemoryError as error:
            raise no_room_for_one_text() from error
        branches = {number: Row(rows[number].tokens[start:], rows[number].scored) for number in order}
        work = partial(self._in_one_pack, branches, start)
        if packs := self._packs_for_threads(branches, start):
            results = side_by_side(work, packs)
        else:
            results = within_memory(work, _packs(branches, self.pack_tokens))
        for numbers, lines in results:
            yield from zip(numbers, lines, strict=True)

    def _packs_for_threads(self, rows: dict[int, Row], start: int) -> list[list[int]] | None:
        """Packs that keep each thread busy, or None if all threads should work on one pack at a time."""
        if not self._takes_threads:
            return None
        share = even_share(_tree_size(rows.values()), self.pack_tokens)
        packs, threads = list(_packs(rows, share)), torch.get_num_threads()
        if share < FEWEST_THREAD_TOKENS or len(packs) < threads:
            return None
        largest = max(self._pack_bytes([rows[number] for number in pack], start) for pack in packs)
        return packs if threads * largest <= MOST_THREADS_BYTES else None

    def _pack_bytes(self, rows: Sequence[Row], start: int) -> int:
        """Roughly: two copies of its logits, a layer's states, and the keys and values of all layers."""
        config, tokens = self.network.config.get_text_config(), _tree_size(rows)
        logits = 2 * sum(row.scored for row in rows) * config.vocab_size
        states = 20 * tokens * config.hidden_size
        cached = sum(keys[:, :, 0].numel() + values[:, :, 0].numel() for keys, values in self._states)
        return int(self.network.dtype.itemsize * (logits + states + (start + tokens) * cached))

    def _in_one_pack(self, rows: dict[int, Row], start: int, numbers: list[int]) -> list[torch.Tensor]:
        """The `rows` follow the first `start` tokens of the trunk."""
        pack, previous = Pack(), Ids()
        for number in numbers:
            pack.add(number, rows[number].tokens, shared_length(previous, rows[number].tokens))
            previous = rows[number].tokens
        device, dtype = self.network.device, self.network.dtype
        wanted = [pack.paths[number][-rows[number].scored :] for number in numbers]
        lines = {place: at for at, place in enumerate(sorted(set().union(*wanted)))}
        visible = torch.nn.functional.pad(pack.visible(), (start, 0), value=True).to(device)
        # An additive mask means the same to every attention implementation; a boolean one does not.
        mask = torch.zeros_like(visible, dtype=dtype).masked_fill(~visible, torch.finfo(dtype).min)
        options = {self._cache_argument: self._cache(start) if start else None}
        if self._takes_blocks:
            options["attention_blocks"] = blocks_of(visible, mask)
        logits = self.network(
            torch.tensor([pack.tokens], device=device),
            attention_mask=mask[None, None],
            position_ids=torch.tensor([pack.positions], device=device) + start,
            # A tensor would stay on the first card, and the last layer may lie on another.
            logits_to_keep=list(lines),
            use_cache=bool(start),
            **options,
        ).logits[0]
        found = logits.float().log_softmax(-1)
        del logits
        return [found[[lines[place] for place in places]] for places in wanted]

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


def _packs(rows: dict[int, Row], pack_tokens: int) -> Iterator[list[int]]:
    """Yield the numbers of the rows that go into each pack."""
    numbers: list[int] = []
    size, previous = 0, Ids()
    for number, (tokens, _) in rows.items():
        shared = shared_length(previous, tokens)
        # Rivals share most of their tokens, so a pack rather grows than parts them.
        limit = pack_tokens * (4 if 3 * shared > len(tokens) else 1)
        if size >= limit:
            yield numbers
            numbers, size, shared = [], 0, 0
        numbers.append(number)
        size += len(tokens) - shared
        previous = tokens
    yield numbers


def _tree_size(rows: Iterable[Row]) -> int:
    """The tokens of sorted rows, with each shared start counted once."""
    size, previous = 0, Ids()
    for tokens, _ in rows:
        size += len(tokens) - shared_length(previous, tokens)
        previous = tokens
    return size


def shared_length(one: Ids, other: Ids) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (mine, theirs) in pairs if mine != theirs), min(len(one), len(other)))


def _refuse_looking_ahead(network: Any) -> None:
    """XLNet and some multimodal models let a token see those that follow, and their class does not say so."""
    first, second = (
        network(input_ids=torch.tensor([[5, 6, last]], device=network.device)).logits[0, :2]
        for last in (7, 8)
    )
    # Experts that get other tokens round a little differently.
    if (first - second).abs().max() > 0.02 * first.abs().max():
        raise EnsueError("its tokens see those that follow them.")


class _Product(torch.nn.Module):
    """A linear layer that computes in the precision of its `weight`, by the fastest kernel."""

    def __init__(self, weight: torch.Tensor, bias: torch.Tensor | None) -> None:
        super().__init__()
        self.weight, self.bias = weight, bias

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        multiply = torch.nn.functional.linear if states.is_cuda else product
        return multiply(states.to(self.weight.device, self.weight.dtype), self.weight, self.bias)


def tune_products(network: Any, folder: Path) -> None:
    if is_lent(folder):
        # The caller's layers may have hooks, or lie on a device that these kernels do not know.
        return
    # Logits in 16 bits are so coarse that rival letters would often tie. Adapters wrap a head in layers.
    output = network.get_output_embeddings()
    head = set() if output is None else set(output.modules())
    has_faster_kernel = network.config.model_type in PACKABLE and hardware.device().type == "cpu"
    for name, layer in list(network.named_modules()):
        # PEFT's trainable tokens work only on PyTorch's own layer.
        is_replaceable = type(layer) is torch.nn.Linear and ".token_adapter." not in name
        if is_replaceable and (layer in head or has_faster_kernel):
            dtype = torch.float32 if layer in head else layer.weight.dtype
            bias = None if layer.bias is None else layer.bias.to(dtype)
            network.set_submodule(name, _Product(layer.weight.to(dtype), bias))
