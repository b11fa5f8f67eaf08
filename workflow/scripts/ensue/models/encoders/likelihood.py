"""How likely a causal language model finds the later text of each pair, as lm-evaluation-harness has it."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from ensue.errors import EnsueError
from ensue.models import hardware
from ensue.models.encoders.settings import LikelihoodEncoderSettings
from ensue.models.features import Matrix
from ensue.models.language.causal import CausalModel, Ids, Row
from ensue.models.pairs import Pair, in_reading_order, pairs_of
from ensue.models.truncation import counting_cuts, note_kept
from ensue.records.items import Item


class Reading(NamedTuple):
    """A pair as the model reads it: the tokens that are given, and those that are scored after them."""

    given: Ids
    scored: Ids
    is_cut: bool


class LikelihoodEncoder:
    """A pair's features are the log-likelihoods after the earlier text and alone, and their number of tokens.

    The second takes a pass of its own. It is 0 in the features that the other measures share, whose
    settings name no `measure`.
    """

    def __init__(
        self, folders: Sequence[Path], settings: LikelihoodEncoderSettings, shots: Sequence[Item] = ()
    ) -> None:
        self.settings = settings
        self.precision = hardware.choose_precision(settings["precision"], scores_with=folders[0])
        self.causal = CausalModel(folders[0], self.precision, "likelihood")
        self.tokenizer, self.model = self.causal.tokenizer, self.causal.network
        marks = self.tokenizer.bos_token_id, self.tokenizer.eos_token_id
        if marks == (None, None):
            raise EnsueError(f"{folders[0]} has no token with which to start a text.")
        self.start: int = next(mark for mark in marks if mark is not None)
        bare, marked = self._ids(["a"])[0], self.tokenizer("a")["input_ids"]
        self.opening = tuple(marked[: marked.index(bare[0])])
        # A run from before this setting has its threshold from texts with a start token.
        if settings.get("start_token", True):
            self.opening = self.opening or (self.start,)
        self.room = self.causal.room
        if (settings["candidate_tokens"] or 0) >= self.room - 1:
            raise EnsueError(f"The model reads {self.room} tokens: set `candidate_tokens` below that.")
        examples = (in_reading_order(pairs_of([each])[each.labels.index(1)]) for each in shots)
        self.shots = "".join(" ".join(filter(None, texts)) + "\n\n" for texts in examples)

    def __call__(self, pairs: Sequence[Pair]) -> Matrix:
        with counting_cuts():
            rows = list(map(self._reading, pairs))
        features = np.zeros((len(rows), 3), dtype=np.float32)
        features[:, 0] = self._log_likelihoods([(row.given, row.scored) for row in rows])
        if "measure" in self.settings:
            features[:, 1] = self._log_likelihoods([((self.start,), row.scored) for row in rows])
        features[:, 2] = [len(row.scored) for row in rows]
        return features

    @counting_cuts()
    def cut_pairs(self, pairs: Sequence[Pair]) -> set[Pair]:
        return {pair for pair in pairs if self._reading(pair).is_cut}

    def _ids(self, texts: Sequence[str]) -> list[Ids]:
        found = self.tokenizer(list(texts), add_special_tokens=False, split_special_tokens=True)
        return list(map(tuple, found["input_ids"]))

    def _reading(self, pair: Pair) -> Reading:
        earlier, later = in_reading_order(pair)
        # Tokenised as one text, since vocabularies differ in where the space between sentences goes.
        whole = self.shots + " ".join(filter(None, [earlier, later]))
        start, both = self._ids([(self.shots + earlier).rstrip(), whole])
        join = min(len(start), len(both) - 1)
        is_backward = pair.side == "before" and bool(pair.context)
        earlier_role, later_role = ("candidate", "context") if is_backward else ("context", "candidate")
        limits = {"context": self.settings["context_tokens"], "candidate": self.settings["candidate_tokens"]}
        earlier_limit, later_limit = limits[earlier_role], limits[later_role]
        wanted = min(join, earlier_limit or join), min(len(both) - join, later_limit or len(both))
        given, scored = self._fitted(*wanted, is_backward)
        if self.shots and (given, scored) != wanted:
            raise EnsueError(
                f"With its shots, the item with {pair.candidate[:60]!r} has {len(both)} tokens, "
                f"and the model reads {self.room}. Lower `shots`."
            )
        if self.shots and given < join:
            raise EnsueError(f"`{earlier_role}_tokens` would cut the shots. Raise it, or lower `shots`.")
        note_kept(earlier_role, earlier, join, given, earlier_limit)
        note_kept(later_role, later, len(both) - join, scored, later_limit)
        before = self.opening + both[join - given : join] or (self.start,)
        return Reading(before, both[join : join + scored], given + scored < len(both))

    def _fitted(self, given: int, scored: int, is_backward: bool) -> tuple[int, int]:
        """Cut two numbers of tokens to the model's window. The context gives way to the candidate."""
        # The last token is only predicted, so it takes no place.
        room = self.room + 1 - len(self.opening)
        if is_backward and given < room:
            scored = min(scored, room - given)
        # Something must stand before the first scored token.
        scored = min(scored, room, self.room)
        return min(given, room - scored), scored

    def _log_likelihoods(self, texts: Sequence[tuple[Ids, Ids]]) -> list[float]:
        distinct, found = list(dict.fromkeys(texts)), {}
        rows = [Row(earlier + later[:-1], len(later)) for earlier, later in distinct]
        for number, lines in self.causal.log_probabilities(rows):
            targets = torch.tensor(distinct[number][1], device=lines.device)
            found[distinct[number]] = lines.gather(1, targets[:, None]).sum().item()
        return [found[each] for each in texts]


ENCODER = LikelihoodEncoder
