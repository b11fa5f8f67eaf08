"""The cosine between a sentence embedder's vectors of a context and of a candidate."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import torch
import transformers
from torch.nn.functional import cosine_similarity

from ensue.models import hardware
from ensue.models.encoders.marks import Ids, marks_around, text_ids
from ensue.models.encoders.pooling import POOLINGS, later_layer
from ensue.models.encoders.pretrained import load_config, load_pretrained, loading, token_limit
from ensue.models.encoders.settings import EmbeddingEncoderSettings
from ensue.models.encoders.tokens import BATCH_TOKENS, length_sorted_batches, padded
from ensue.models.features import Matrix
from ensue.models.memory import within_memory
from ensue.models.pairs import Pair
from ensue.models.truncation import counting_cuts, note_kept
from ensue.sources.embedder_files import read_recipe


class Text(NamedTuple):
    """A text as the model reads it. The tokens before `first_pooled` are left out of its vector."""

    tokens: Ids
    first_pooled: int
    is_cut: bool


class EmbeddingEncoder:
    """A pair's only feature is its cosine, which is 0 where it has no context."""

    def __init__(self, folders: Sequence[Path], settings: EmbeddingEncoderSettings) -> None:
        folder, self.settings = folders[0], settings
        self.recipe = read_recipe(folder, str(folder))
        self.precision = hardware.choose_precision(settings["precision"], scores_with=folder)
        # An embedder made from T5 is only its encoder.
        has_decoder = type(load_config(folder)) in transformers.MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING
        auto_class = transformers.AutoModelForTextEncoding if has_decoder else transformers.AutoModel
        fault = f"{folder} does not load as a sentence embedder"
        self.tokenizer, network = load_pretrained(
            folder, auto_class, fault, dtype=hardware.DTYPES[self.precision]
        )
        self.network = network.eval().requires_grad_(False)
        network.config.use_cache = False
        with loading(folder, fault):
            self.layers = list(map(later_layer, self.recipe.layers))
        self.opening, self.closing = marks_around(self.tokenizer)
        longest = token_limit(self.tokenizer, network)
        self.room = min(self.recipe.max_tokens or longest, longest) - len(self.opening + self.closing)

    @torch.inference_mode()
    def __call__(self, pairs: Sequence[Pair]) -> Matrix:
        with counting_cuts():
            sides = {pair: self._texts(pair) for pair in pairs if pair.whole_context}
        texts = list(dict.fromkeys(text for both in sides.values() for text in both))
        places = length_sorted_batches([len(text.tokens) for text in texts], BATCH_TOKENS)
        vectors: dict[Text, torch.Tensor] = {}
        for batch, found in within_memory(self._vectors, ([texts[at] for at in own] for own in places)):
            vectors.update(zip(batch, found, strict=True))
        cosines = torch.zeros(len(pairs), 1)
        for number, pair in enumerate(pairs):
            if pair in sides:
                context, candidate = sides[pair]
                cosines[number] = cosine_similarity(vectors[context], vectors[candidate], dim=0)
        return cosines.numpy()

    @counting_cuts()
    def cut_pairs(self, pairs: Sequence[Pair]) -> set[Pair]:
        return {pair for pair in pairs if any(text.is_cut for text in self._texts(pair))}

    def _texts(self, pair: Pair) -> tuple[Text, Text]:
        """A long context is cut at the end that is farthest from the candidate."""
        context = partial(self._text, "context", self.recipe.context_prompt, self.settings["context_tokens"])
        limit = self.settings["candidate_tokens"]
        return (
            context(" ".join(pair.whole_context), keeps_end=pair.side == "after"),
            self._text("candidate", self.recipe.candidate_prompt, limit, pair.candidate),
        )

    def _text(self, role: str, prompt: str, limit: int | None, text: str, keeps_end: bool = False) -> Text:
        parts = [prompt.rstrip(), prompt, prompt + text]
        if self.recipe.lowercase:
            parts = [part.lower() for part in parts]
        # A space at the prompt's end joins the text's first token. Alone, it may be a token of its own.
        trimmed, alone, both = text_ids(self.tokenizer, parts)
        start, own = both[: len(trimmed)], both[len(trimmed) :]
        kept = min(len(own), limit or len(own), self.room - len(start))
        note_kept(role, text, len(own), kept, limit)
        read = own[len(own) - kept :] if keeps_end else own[:kept]
        tokens = self.opening + start + read + self.closing
        first_pooled = 0
        if prompt and not self.recipe.pools_prompt:
            first_pooled = min(len(self.opening + alone), len(tokens) - 1)
        return Text(tokens, first_pooled, kept < len(own))

    def _vectors(self, texts: Sequence[Text]) -> torch.Tensor:
        ids = padded([text.tokens for text in texts], self.tokenizer.pad_token_id or 0)
        mask = padded([[1] * len(text.tokens) for text in texts])
        device = self.network.device
        states = self.network(input_ids=ids.to(device), attention_mask=mask.to(device)).last_hidden_state
        pooled = []
        for text, own in zip(texts, states.float(), strict=True):
            wanted = own[text.first_pooled : len(text.tokens)]
            pooled.append(
                torch.cat([POOLINGS[mode](wanted, text.first_pooled) for mode in self.recipe.pooling])
            )
        vectors = torch.stack(pooled).cpu()
        for layer in self.layers:
            vectors = layer(vectors)
        return vectors


ENCODER = EmbeddingEncoder
