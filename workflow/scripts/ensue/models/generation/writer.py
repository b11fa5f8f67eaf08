"""A sequence-to-sequence model with its tokenizer, set to read one language and to write one."""

import re
from collections.abc import Mapping, Sequence
from itertools import chain, takewhile
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForSeq2SeqLM, GenerationConfig

from ensue.corpora.languages import same_language
from ensue.errors import EnsueError
from ensue.models import hardware
from ensue.models.encoders.pretrained import Purpose, load_pretrained
from ensue.models.encoders.tokens import MOST_UNKNOWN, padded
from ensue.models.generation.greedy import greedy_search
from ensue.models.generation.settings import Decoding, WriterSettings
from ensue.models.memory import within_memory
from ensue.models.training.checkpoints import resumable_map
from ensue.models.truncation import note_cuts
from ensue.records.endings import premise
from ensue.records.items import Item

Ids = list[int]
IGNORED = -100
# The size of a batch, counted as texts times beams.
BATCH_ROWS = 128
# The rest of a checkpoint's generation settings, such as a summariser's least length, is for another task.
_KEPT = ("decoder_start_token_id", "bos_token_id", "eos_token_id", "pad_token_id")
_KEPT_RULES = ("forced_bos_token_id", "forced_eos_token_id", "bad_words_ids")


class Writer:
    def __init__(self, folder: Path, settings: WriterSettings, purpose: Purpose = "train") -> None:
        self.settings, on_cpu = settings, hardware.device().type == "cpu"
        scores_with = folder if purpose == "score" else None
        self.precision = hardware.choose_precision(settings["precision"], scores_with=scores_with)
        # On a CPU, the fused attention is the slower one for a single new token.
        options: dict[str, Any] = {"attn_implementation": "eager"} if on_cpu else {}
        if purpose == "score" and not on_cpu:
            options["dtype"] = hardware.DTYPES[self.precision]
        fault = f"{settings['checkpoint']} is no sequence-to-sequence model that transformers can load"
        self.tokenizer, self.network = load_pretrained(
            folder, AutoModelForSeq2SeqLM, fault, purpose=purpose, **options
        )
        own = self.network.generation_config
        kept = {key: getattr(own, key, None) for key in (*_KEPT, *_KEPT_RULES)}
        self.network.generation_config = GenerationConfig(**kept)
        self.limit: int = getattr(self.network.config, "max_position_embeddings", None) or 512
        self.prefix: str = settings["prefix"] or ""
        self._language_token: int | None = None

    def set_languages(self, source: str, target: str) -> None:
        """mBART's tokenizer would otherwise mark everything as English, or as what it was trained on."""
        if codes := language_codes(self.tokenizer):
            given = self.settings["language_tokens"]
            self.tokenizer.src_lang = code_for(source, codes, given)
            self.tokenizer.tgt_lang = code_for(target, codes, given)
            self._language_token = codes[self.tokenizer.tgt_lang]

    @property
    def _start_token(self) -> int | None:
        """The language token, if the decoder is trained to start with it."""
        return self._language_token if self.settings.get("language_token_first") else None

    def check_vocabulary(self, texts: Sequence[str], language: str) -> None:
        if not self.settings["check_tokenizer"]:
            return
        # Counted in words: a run of unknown letters becomes a single token.
        words = " ".join(texts[:200]).split()
        pieces = self.tokenizer(words, add_special_tokens=False)["input_ids"]
        unknown = [
            word for word, ids in zip(words, pieces, strict=True) if self.tokenizer.unk_token_id in ids
        ]
        if (share := len(unknown) / len(words)) > MOST_UNKNOWN:
            raise EnsueError(
                f"The vocabulary of {self.settings['checkpoint']} cannot spell {share:.0%} "
                f"of the words in '{language}', such as {unknown[0][:40]!r}. Choose a multilingual "
                "`checkpoint`, or set `check_tokenizer: false`."
            )

    def inputs(self, texts: Sequence[str], limit: int | None = None) -> list[Ids]:
        """A text over the `limit` loses its start, but not its language token or its prefix."""
        rows: list[Ids] = self.tokenizer([self.prefix + text for text in texts])["input_ids"]
        if limit is None:
            return rows
        marks = set(self.tokenizer.all_special_ids) - {self.tokenizer.unk_token_id}
        head = len(list(takewhile(marks.__contains__, self.tokenizer("a")["input_ids"])))
        head += len(self.tokenizer(self.prefix.rstrip(), add_special_tokens=False)["input_ids"])
        if (room := min(limit, self.limit) - head) < 3:
            raise EnsueError("The `prefix` leaves no room for the story. Raise `input_tokens`.")
        note_cuts("premises", dict(zip(texts, map(len, rows), strict=True)), head + room, "input_tokens")
        return [row[:head] + row[head:][-room:] for row in rows]

    def premises(self, stories: Sequence[Item], limit: int) -> list[Ids]:
        if self.settings.get("separate_sentences"):
            return self.inputs([self.tokenizer.eos_token.join(story.context) for story in stories], limit)
        return self.inputs(list(map(premise, stories)), limit)

    def outputs(self, texts: Sequence[str], limit: int) -> list[Ids]:
        """The tokens that the decoder must predict, and so not a language token that starts it."""
        limit, whole = min(limit, self.limit), self.tokenizer(text_target=list(texts))["input_ids"]
        note_cuts("endings", dict(zip(texts, map(len, whole), strict=True)), limit, "output_tokens")
        rows: list[Ids] = self.tokenizer(text_target=list(texts), truncation=True, max_length=limit)[
            "input_ids"
        ]
        return [row[1:] if row[0] == self._start_token else row for row in rows]

    def loss(self, inputs: Sequence[Ids], outputs: Sequence[Ids], wrapped: Any = None) -> torch.Tensor:
        """The summed cross-entropy of the tokens of `outputs`. `wrapped` is Accelerate's network."""
        network, labels = wrapped or self.network, padded(outputs, IGNORED).to(hardware.device())
        batch = self._batch(inputs)
        if self._start_token is not None:
            shifted = [[self._start_token, *row[:-1]] for row in outputs]
            batch["decoder_input_ids"] = self._batch(shifted)["input_ids"]
        mean = network(**batch, labels=labels, use_cache=False).loss
        total: torch.Tensor = mean * sum(map(len, outputs))
        return total

    @torch.no_grad()
    def write(self, inputs: Sequence[Ids], decoding: Decoding) -> list[str]:
        self.network.eval()
        longest = min(decoding["max_tokens"], self.limit)
        with hardware.autocast(self.precision):
            written = self.network.generate(
                **self._batch(inputs),
                **self._opening(decoding.get("language_token_first", False)),
                num_beams=decoding["beams"],
                min_length=min(decoding.get("min_tokens", 0), longest),
                max_length=longest,
                no_repeat_ngram_size=decoding.get("no_repeat_ngram", 0),
                custom_generate=greedy_search if decoding["beams"] == 1 else None,
            )
        # M2M-100 does not count its language tokens as special.
        marks = set(language_codes(self.tokenizer).values())
        rows = [[token for token in row if token not in marks] for row in written.tolist()]
        return [
            " ".join(text.split()) for text in self.tokenizer.batch_decode(rows, skip_special_tokens=True)
        ]

    def _opening(self, language_token_first: bool) -> dict[str, int | None]:
        if self._language_token is None:
            return {}
        # The first mBART ends a target with its language token, and so starts the decoder with it.
        ends_with_it = self.tokenizer(text_target="a")["input_ids"][-1] == self._language_token
        if language_token_first or self._start_token is not None or ends_with_it:
            return {"decoder_start_token_id": self._language_token, "forced_bos_token_id": None}
        return {"forced_bos_token_id": self._language_token}

    def _batch(self, inputs: Sequence[Ids]) -> dict[str, torch.Tensor]:
        mask = padded([[1] * len(row) for row in inputs])
        ids = padded(inputs, self.tokenizer.pad_token_id)
        return {"input_ids": ids.to(hardware.device()), "attention_mask": mask.to(hardware.device())}


def language_codes(tokenizer: Any) -> dict[str, int]:
    """Return token ids by code: `id_ID` in mBART, `id` in M2M-100, `ind_Latn` in NLLB, and none in T5."""
    if not hasattr(tokenizer, "src_lang"):
        return {}
    added = tokenizer.get_added_vocab().items()
    named = {token: id for token, id in added if re.fullmatch("[a-z]{2,3}_[A-Za-z]{2,4}", token)}
    return dict(getattr(tokenizer, "lang_code_to_id", named))


def code_for(language: str, codes: Mapping[str, int], given: Mapping[str, str]) -> str:
    if language in given:
        found = [code for code in codes if code == given[language]]
    else:
        found = [code for code in codes if same_language(code, language)]
        found = [code for code in found if code.lower() == language.lower().replace("-", "_")] or found
    if len(found) != 1:
        raise EnsueError(
            f"The model has {'several tokens' if found else 'no token'} for "
            f"'{given.get(language, language)}'. Under `language_tokens`, give '{language}' one of: "
            f"{', '.join(sorted(found or codes))}."
        )
    return found[0]


def write_all(
    writer: Writer, inputs: Sequence[Ids], decoding: Decoding, progress: Path | None = None
) -> list[str]:
    """Without `max_tokens`, a text may be about three times as long as its input."""
    order = sorted(range(len(inputs)), key=lambda index: -len(inputs[index]))
    size = max(1, BATCH_ROWS // decoding["beams"])
    batches = [order[start : start + size] for start in range(0, len(order), size)]

    def write(batch: list[int]) -> list[str]:
        limit: Decoding = {"max_tokens": 3 * len(inputs[batch[0]]) + 10}
        parts = within_memory(
            lambda rows: writer.write(rows, limit | decoding), [[inputs[at] for at in batch]]
        )
        return [text for _, texts in parts for text in texts]

    written = chain.from_iterable(resumable_map(write, batches, writer.precision, progress))
    return [text for _, text in sorted(zip(order, written, strict=True))]
