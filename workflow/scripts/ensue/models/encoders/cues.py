"""Cues of coherence from frozen models: similar meaning, likelihood, and BERT's next-sentence judgement."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import AutoModelForNextSentencePrediction

from ensue.models import hardware
from ensue.models.encoders.likelihood import LikelihoodEncoder
from ensue.models.encoders.pretrained import load_encoder, load_pretrained, token_limit
from ensue.models.encoders.settings import CueEncoderSettings, LikelihoodEncoderSettings
from ensue.models.encoders.states import first_states, is_known, states_of
from ensue.models.encoders.tokens import BATCH_TOKENS, PairTokenizer, length_sorted_batches
from ensue.models.features import Matrix
from ensue.models.memory import within_memory
from ensue.models.pairs import Pair
from ensue.models.truncation import note_cuts

# Where `candidate_tokens` is set, this much of each sentence is embedded.
SENTENCE_TOKENS = 128


class CueEncoder:
    """A pair's features are `cues.SIMILARITIES` cosines, then what each further model gives.

    `folders` are those of the `checkpoint`, the `next_sentence` and the `language_model`, where given.
    """

    def __init__(self, folders: Sequence[Path], settings: CueEncoderSettings) -> None:
        self.folders, self.settings = folders, settings
        self.has_language_model = bool(settings.get("language_model"))
        self.has_judge = len(folders) > (2 if self.has_language_model else 1)
        # The models share one precision, and a language model is the one whose size matters.
        largest = folders[-1] if self.has_language_model else folders[0]
        self.precision = hardware.choose_precision(settings["precision"], scores_with=largest)

    @torch.inference_mode()
    def __call__(self, pairs: Sequence[Pair]) -> Matrix:
        sentences = _sentences(pairs)
        embeddings = dict(zip(sentences, self._embed(sentences), strict=True))
        parts = [np.array([_similarities(pair, embeddings) for pair in pairs])]
        if self.has_language_model:
            parts.append(self._likelihood_gains(pairs))
        if self.has_judge:
            parts.append(self._judge(pairs))
        return np.concatenate(parts, axis=1, dtype=np.float16)

    def cut_pairs(self, pairs: Sequence[Pair]) -> set[Pair]:
        """Return the pairs that any of the models reads only in part."""
        lengths = self._lengths(_sentences(pairs))
        too_long = {text for text, length in lengths.items() if length > self._sentence_tokens}
        cut = {pair for pair in pairs if too_long.intersection([*pair.whole_context, pair.candidate])}
        if self.has_language_model:
            cut |= self._language_model.cut_pairs(pairs)
        if self.has_judge:
            tokenize, _ = self._judge_model
            cut |= tokenize.cut_pairs(pairs)
        return cut

    @cached_property
    def _sentence_tokens(self) -> int:
        limit = token_limit(*self._embedder)
        return limit if self.settings["candidate_tokens"] is None else min(SENTENCE_TOKENS, limit)

    def _lengths(self, sentences: Sequence[str]) -> dict[str, int]:
        tokenizer, _ = self._embedder
        ids = tokenizer(sentences, split_special_tokens=True)["input_ids"]
        return dict(zip(sentences, map(len, ids), strict=True))

    @cached_property
    def _embedder(self) -> tuple[Any, Any]:
        # Training and test sets are encoded by different jobs, which must draw the same random weights.
        torch.manual_seed(0)
        tokenizer, encoder = load_encoder(
            self.folders[0], self.settings["pretrained"], precision=self.precision
        )
        return tokenizer, encoder.eval()

    @cached_property
    def _judge_model(self) -> tuple[PairTokenizer, Any]:
        folder = self.folders[1]
        fault = (
            f"`next_sentence` needs a BERT that was saved with its next-sentence head, and {folder} is none"
        )
        tokenizer, bert = load_pretrained(
            folder, AutoModelForNextSentencePrediction, fault, dtype=hardware.DTYPES[self.precision]
        )
        return PairTokenizer(tokenizer, bert, self.settings), bert.eval()

    @cached_property
    def _language_model(self) -> LikelihoodEncoder:
        settings = LikelihoodEncoderSettings(
            context_tokens=self.settings["context_tokens"],
            candidate_tokens=self.settings["candidate_tokens"],
            precision=self.precision,
            measure="against_alone",
        )
        return LikelihoodEncoder(self.folders[-1:], settings)

    def _likelihood_gains(self, pairs: Sequence[Pair]) -> Matrix:
        """What the earlier text adds to the later one's log-likelihood: in all, damped, and per token."""
        in_context, alone, tokens = self._language_model(pairs).T
        gain = in_context - alone
        return np.stack([gain, np.arcsinh(gain), gain / tokens], axis=1)

    def _embed(self, sentences: Sequence[str]) -> Matrix:
        """Return each sentence's mean state, at length 1."""
        tokenizer, encoder = self._embedder
        limit = self._sentence_tokens
        ids = tokenizer(sentences, truncation=True, max_length=limit, split_special_tokens=True)["input_ids"]
        note_cuts("sentences", self._lengths(sentences), limit, "for their embeddings")

        def summed_states(batch: list[int]) -> torch.Tensor:
            inputs = tokenizer.pad(
                {"input_ids": [ids[index] for index in batch]}, padding_side="right", return_tensors="pt"
            )
            real = inputs["attention_mask"].bool()
            states = states_of(encoder, inputs, real).float().cpu()
            return torch.segment_reduce(states, "sum", lengths=real.sum(1))

        embeddings = torch.empty(len(ids), encoder.config.get_text_config().hidden_size)
        batches = length_sorted_batches(list(map(len, ids)), BATCH_TOKENS)
        for batch, sums in within_memory(summed_states, batches):
            embeddings[batch] = sums
        return torch.nn.functional.normalize(embeddings).numpy()

    def _judge(self, pairs: Sequence[Pair]) -> Matrix:
        """Return the next-sentence logit, and the first token's last state, from which BERT makes it."""
        tokenize, bert = self._judge_model
        tokens = tokenize(pairs)

        def judged(batch: list[int]) -> torch.Tensor:
            logits, first = _next_sentence(bert, tokenize.batch([tokens[index] for index in batch]))
            return torch.cat([logits[:, :1] - logits[:, 1:], first], dim=1).cpu()

        features = torch.empty(len(pairs), 1 + bert.config.hidden_size)
        for batch, found in within_memory(
            judged, length_sorted_batches(list(map(len, tokens)), BATCH_TOKENS)
        ):
            features[batch] = found
        return features.numpy()


def _sentences(pairs: Sequence[Pair]) -> list[str]:
    return list(dict.fromkeys(text for pair in pairs for text in (*pair.whole_context, pair.candidate)))


def _next_sentence(bert: Any, inputs: Mapping[str, torch.Tensor]) -> tuple[torch.Tensor, torch.Tensor]:
    if is_known(bert):
        first = first_states(bert.bert, inputs)
        return bert.cls(bert.bert.pooler(first[:, None])).float(), first.float()
    output = bert(**{name: each.to(bert.device) for name, each in inputs.items()}, output_hidden_states=True)
    return output.logits.float(), output.hidden_states[-1][:, 0].float()


def _similarities(pair: Pair, embeddings: Mapping[str, Matrix]) -> list[float]:
    """The candidate against the nearest, middle, farthest and most similar sentence, and the whole context.

    The last cue is how alike the context's own sentences are, which says how much to expect.
    Text that follows the candidate counts as the farthest.
    """
    nearest_first = pair.context[::-1] + pair.following if pair.side == "after" else pair.context
    candidate = embeddings[pair.candidate]
    context = np.array([embeddings[text] for text in nearest_first] or [np.zeros_like(candidate)])
    cosines, unity = context @ candidate, float(np.linalg.norm(context.mean(0)))
    whole = cosines.mean() / unity if unity else 0.0
    return [cosines[0], cosines[len(cosines) // 2], cosines[-1], cosines.max(), whole, unity]


ENCODER = CueEncoder
