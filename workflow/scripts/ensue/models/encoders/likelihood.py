"""How likely a causal language model finds the later text of each pair, as lm-evaluation-harness has it."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from ensue.errors import EnsueError
from ensue.models import hardware
from ensue.models.features import Matrix
from ensue.models.language.causal import CausalModel, Ids, Row
from ensue.models.pairs import Pair, in_reading_order
from ensue.models.truncation import counting_cuts, note_cuts
from ensue.records.endings import right_ending
from ensue.records.items import Item


class LikelihoodEncoder:
    """A pair's features are the log-likelihoods after the earlier text and alone, and their number of tokens.

    The second takes a pass of its own. It is 0 in the features that the other measures share, whose
    settings name no `measure`.
    """

    def __init__(
        self, folders: Sequence[Path], settings: Mapping[str, Any], shots: Sequence[Item] = ()
    ) -> None:
        self.precision, self.settings = hardware.choose_precision(settings["precision"]), settings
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
        examples = (in_reading_order(Pair(each.context, right_ending(each), each.side)) for each in shots)
        self.shots = "".join(" ".join(filter(None, texts)) + "\n\n" for texts in examples)

    def __call__(self, pairs: Sequence[Pair]) -> Matrix:
        with counting_cuts():
            rows = self._tokens(pairs)
        features = np.zeros((len(rows), 3), dtype=np.float32)
        features[:, 0] = self._log_likelihoods(rows)
        if "measure" in self.settings:
            features[:, 1] = self._log_likelihoods([((self.start,), later) for _, later in rows])
        features[:, 2] = [len(later) for _, later in rows]
        return features

    def _ids(self, texts: Sequence[str]) -> list[Ids]:
        found = self.tokenizer(list(texts), add_special_tokens=False, split_special_tokens=True)
        return list(map(tuple, found["input_ids"]))

    def _tokens(self, pairs: Sequence[Pair]) -> list[tuple[Ids, Ids]]:
        rows = []
        for pair in pairs:
            earlier, later = in_reading_order(pair)
            # Tokenised as one text, since vocabularies differ in where the space between sentences goes.
            whole = self.shots + " ".join(filter(None, [earlier, later]))
            start, both = self._ids([(self.shots + earlier).rstrip(), whole])
            cut = min(len(start), len(both) - 1)
            names = ["context", "candidate"][:: -1 if pair.side == "before" and pair.context else 1]
            limits = [self.settings[f"{name}_tokens"] or self.room for name in names]
            limits[1] = min(limits[1], self.room + 1 - max(1, len(self.opening)))
            scored = both[cut:][: limits[1]]
            limits[0] = min(limits[0], self.room + 1 - len(self.opening) - len(scored))
            sizes = cut, len(both) - cut
            for name, text, size, limit in zip(names, (earlier, later), sizes, limits, strict=True):
                note_cuts(f"{name}s", {text: size}, limit, f"{name}_tokens")
            rows.append((self.opening + both[max(0, cut - limits[0]) : cut] or (self.start,), scored))
        return rows

    def _log_likelihoods(self, texts: Sequence[tuple[Ids, Ids]]) -> list[float]:
        distinct, found = list(dict.fromkeys(texts)), {}
        rows = [Row(earlier + later[:-1], len(later)) for earlier, later in distinct]
        for number, lines in self.causal.log_probabilities(rows):
            targets = torch.tensor(distinct[number][1], device=lines.device)
            found[distinct[number]] = lines.gather(1, targets[:, None]).sum().item()
        return [found[each] for each in texts]


ENCODER = LikelihoodEncoder
