"""A sequence-to-sequence model with its tokenizer, set to read one language and to write one."""

from collections.abc import Mapping, Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any

import torch
import transformers
from torch.nn.utils.rnn import pad_sequence

from ensue.errors import EnsueError
from ensue.models import hardware
from ensue.models.generation.greedy import greedy_search
from ensue.models.generation.language_tokens import code_for, language_codes

Ids = list[int]
IGNORED = -100
MOST_UNKNOWN = 0.2
# The rest of a checkpoint's generation settings, such as a summariser's least length, is for another task.
_KEPT = ("decoder_start_token_id", "bos_token_id", "eos_token_id", "pad_token_id")
_KEPT_RULES = ("forced_bos_token_id", "forced_eos_token_id", "bad_words_ids")


class Writer:
    def __init__(self, folder: Path, settings: Mapping[str, Any]) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self.settings = settings
        # On a CPU, the fused attention is the slower one for a single new token.
        options = {"attn_implementation": "eager"} if hardware.device().type == "cpu" else {}
        try:
            self.network = transformers.AutoModelForSeq2SeqLM.from_pretrained(
                folder, dtype=torch.float32, **options
            )
            self.tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
        except (OSError, ValueError) as error:
            raise EnsueError(
                f"{settings['checkpoint']} is no sequence-to-sequence model that transformers can load: "
                + str(error).splitlines()[0]
            ) from error
        own = self.network.generation_config
        kept = {key: getattr(own, key, None) for key in (*_KEPT, *_KEPT_RULES)}
        self.network.generation_config = transformers.GenerationConfig(**kept)
        self.network.to(hardware.device())
        self.precision = hardware.choose_precision(settings["precision"])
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
        return [row[:head] + row[head:][-room:] for row in rows]

    def outputs(self, texts: Sequence[str], limit: int) -> list[Ids]:
        encoded = self.tokenizer(text_target=list(texts), truncation=True, max_length=min(limit, self.limit))
        rows: list[Ids] = encoded["input_ids"]
        return rows

    def loss(self, inputs: Sequence[Ids], outputs: Sequence[Ids]) -> torch.Tensor:
        """The summed cross-entropy of the tokens of `outputs`."""
        mean = self.network(**self._batch(inputs), labels=_padded(outputs, IGNORED), use_cache=False).loss
        total: torch.Tensor = mean * sum(map(len, outputs))
        return total

    @torch.no_grad()
    def write(self, inputs: Sequence[Ids], decoding: Mapping[str, Any]) -> list[str]:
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
        if language_token_first or self.outputs(["a"], self.limit)[0][-1] == self._language_token:
            return {"decoder_start_token_id": self._language_token, "forced_bos_token_id": None}
        return {"forced_bos_token_id": self._language_token}

    def _batch(self, inputs: Sequence[Ids]) -> dict[str, torch.Tensor]:
        mask = _padded([[1] * len(row) for row in inputs], 0)
        return {"input_ids": _padded(inputs, self.tokenizer.pad_token_id), "attention_mask": mask}


def _padded(rows: Sequence[Ids], filler: int) -> torch.Tensor:
    tensors = [torch.tensor(row) for row in rows]
    return pad_sequence(tensors, batch_first=True, padding_value=filler).to(hardware.device())
