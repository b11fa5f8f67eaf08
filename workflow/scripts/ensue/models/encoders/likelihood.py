"""How likely a causal or seq2seq model finds the later text of each pair, as lm-evaluation-harness has it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from ensue.errors import EnsueError
from ensue.models.encoders.architectures import is_seq2seq
from ensue.models.encoders.marks import Ids, marks_around, text_ids
from ensue.models.encoders.pretrained import load_config
from ensue.models.encoders.settings import LikelihoodEncoderSettings
from ensue.models.encoders.text_likelihood import TextLikelihood
from ensue.models.language.causal import CausalModel, Row
from ensue.models.language.seq2seq import TO_DECODER, Seq2SeqModel
from ensue.records.items import Item


class LikelihoodEncoder(TextLikelihood):
    """A causal model reads both texts as one."""

    def _load(self, folder: Path) -> None:
        self.causal = CausalModel(folder, self.precision, "likelihood")
        self.tokenizer, self.model = self.causal.tokenizer, self.causal.network
        self.no_context = (_start_token(self.tokenizer, folder),)
        self.opening, _ = marks_around(self.tokenizer)
        # A run from before this setting has its threshold from texts with a start token.
        if self.settings.get("start_token", True):
            self.opening = self.opening or self.no_context
        self.room = self.causal.room
        # The last token is only predicted, so it takes no place.
        self.text_room = self.room + 1 - len(self.opening)

    def _marked(self, given: Ids) -> Ids:
        return self.opening + given or self.no_context

    def _log_likelihoods(self, texts: Sequence[tuple[Ids, Ids]]) -> list[float]:
        return _summed(self.causal, texts)


class Seq2SeqLikelihood(TextLikelihood):
    """The encoder reads the earlier text, and the decoder the later one. Each has a window of its own."""

    def _load(self, folder: Path) -> None:
        self.seq2seq = Seq2SeqModel(folder, self.precision)
        self.tokenizer, self.room = self.seq2seq.tokenizer, self.seq2seq.room
        self.no_context = (_start_token(self.tokenizer, folder), TO_DECODER)
        self.opening, self.closing = marks_around(self.tokenizer)
        self.text_room = self.room - len(self.opening + self.closing)

    def _tokenised(self, earlier: str, later: str) -> tuple[Ids, Ids]:
        given = (self.shots + earlier).rstrip()
        first, second = text_ids(self.tokenizer, [given, f" {later}" if given else later])
        return first, second

    def _fitted(self, given: int, scored: int, is_backward: bool) -> tuple[int, int]:
        return min(given, self.text_room), min(scored, self.room)

    def _marked(self, given: Ids) -> Ids:
        return (*self.opening, *given, *self.closing, TO_DECODER) if given else self.no_context

    def _log_likelihoods(self, texts: Sequence[tuple[Ids, Ids]]) -> list[float]:
        return _summed(self.seq2seq, texts)


def _start_token(tokenizer: Any, folder: Path) -> int:
    for token in (tokenizer.bos_token_id, tokenizer.eos_token_id):
        if token is not None:
            return int(token)
    raise EnsueError(f"{folder} has no token with which to start a text.")


def _summed(model: CausalModel | Seq2SeqModel, texts: Sequence[tuple[Ids, Ids]]) -> list[float]:
    rows = [Row(given + scored[:-1], len(scored)) for given, scored in texts]
    sums = [0.0] * len(texts)
    for number, lines in model.log_probabilities(rows):
        targets = torch.tensor(texts[number][1], device=lines.device)
        sums[number] = lines.gather(1, targets[:, None]).sum().item()
    return sums


def likelihood_encoder(
    folders: Sequence[Path], settings: LikelihoodEncoderSettings, shots: Sequence[Item] = ()
) -> TextLikelihood:
    if is_seq2seq(load_config(folders[0])):
        return Seq2SeqLikelihood(folders, settings, shots)
    return LikelihoodEncoder(folders, settings, shots)


ENCODER = likelihood_encoder
