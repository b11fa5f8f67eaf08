"""What the families of language model share in finding how likely the later text of each pair is."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ensue.errors import EnsueError
from ensue.models import hardware
from ensue.models.encoders.marks import Ids, text_ids
from ensue.models.encoders.settings import LikelihoodEncoderSettings
from ensue.models.features import Matrix
from ensue.models.pairs import Pair, in_reading_order, pairs_of
from ensue.models.truncation import counting_cuts, note_kept
from ensue.records.items import Item


class Reading(NamedTuple):
    """A pair as the model reads it: the tokens that are given, and those that are scored after them."""

    given: Ids
    scored: Ids
    is_cut: bool


class TextLikelihood(ABC):
    """A pair's features are the log-likelihoods after the earlier text and alone, and their number of tokens.

    The second takes a pass of its own. It is 0 in the features that the other measures share, whose
    settings name no `measure`.
    """

    tokenizer: Any
    # The most tokens that the model reads, and those that it leaves for a pair's two texts together.
    room: int
    text_room: int
    # What is given before a text that is scored alone.
    no_context: Ids

    def __init__(
        self, folders: Sequence[Path], settings: LikelihoodEncoderSettings, shots: Sequence[Item] = ()
    ) -> None:
        self.settings = settings
        self.precision = hardware.choose_precision(settings["precision"], scores_with=folders[0])
        self._load(folders[0])
        if (settings["candidate_tokens"] or 0) >= self.room - 1:
            raise EnsueError(f"The model reads {self.room} tokens: set `candidate_tokens` below that.")
        examples = (in_reading_order(pairs_of([each])[each.labels.index(1)]) for each in shots)
        self.shots = "".join(" ".join(filter(None, texts)) + "\n\n" for texts in examples)

    @abstractmethod
    def _load(self, folder: Path) -> None:
        """Load the model, and set the attributes that the class declares."""

    @abstractmethod
    def _marked(self, given: Ids) -> Ids:
        """Add the model's special tokens to those of the earlier text, which may be empty."""

    @abstractmethod
    def _log_likelihoods(self, texts: Sequence[tuple[Ids, Ids]]) -> list[float]:
        """For each of the distinct `texts`, that of its scored tokens after its given ones."""

    def __call__(self, pairs: Sequence[Pair]) -> Matrix:
        with counting_cuts():
            rows = list(map(self._reading, pairs))
        features = np.zeros((len(rows), 3), dtype=np.float32)
        features[:, 0] = self._once_each([(row.given, row.scored) for row in rows])
        if "measure" in self.settings:
            alone = map(self._scored_alone, pairs, rows)
            features[:, 1] = self._once_each([(self.no_context, scored) for scored in alone])
        features[:, 2] = [len(row.scored) for row in rows]
        return features

    @counting_cuts()
    def cut_pairs(self, pairs: Sequence[Pair]) -> set[Pair]:
        return {pair for pair in pairs if self._reading(pair).is_cut}

    def _scored_alone(self, pair: Pair, row: Reading) -> Ids:
        """The text after a gap is left out here, or how well it fits the candidate would cancel out."""
        if not pair.following:
            return row.scored
        _, candidate = self._tokenised(*in_reading_order(pair._replace(following=())))
        return row.scored[: max(1, len(candidate))]

    def _once_each(self, texts: Sequence[tuple[Ids, Ids]]) -> list[float]:
        distinct = list(dict.fromkeys(texts))
        found = dict(zip(distinct, self._log_likelihoods(distinct), strict=True))
        return [found[each] for each in texts]

    def _tokenised(self, earlier: str, later: str) -> tuple[Ids, Ids]:
        # Tokenised as one text, since vocabularies differ in where the space between sentences goes.
        whole = self.shots + " ".join(filter(None, [earlier, later]))
        start, both = text_ids(self.tokenizer, [(self.shots + earlier).rstrip(), whole])
        join = min(len(start), len(both) - 1)
        return both[:join], both[join:]

    def _reading(self, pair: Pair) -> Reading:
        earlier, later = in_reading_order(pair)
        first, second = self._tokenised(earlier, later)
        if not second:
            raise EnsueError(f"The model's tokenizer finds no tokens in {later[:60]!r}.")
        is_backward = pair.side == "before" and bool(pair.context)
        earlier_role, later_role = ("candidate", "context") if is_backward else ("context", "candidate")
        limits = {"context": self.settings["context_tokens"], "candidate": self.settings["candidate_tokens"]}
        earlier_limit, later_limit = limits[earlier_role], limits[later_role]
        wanted = min(len(first), earlier_limit or len(first)), min(len(second), later_limit or len(second))
        given, scored = self._fitted(*wanted, is_backward)
        if self.shots and (given, scored) != wanted:
            raise EnsueError(
                f"With its shots, the item with {pair.candidate[:60]!r} has {len(first + second)} tokens, "
                f"and the model reads {self.room}. Lower `shots`."
            )
        if self.shots and given < len(first):
            raise EnsueError(f"`{earlier_role}_tokens` would cut the shots. Raise it, or lower `shots`.")
        note_kept(earlier_role, earlier, len(first), given, earlier_limit)
        note_kept(later_role, later, len(second), scored, later_limit)
        is_cut = given + scored < len(first + second)
        return Reading(self._marked(first[len(first) - given :]), second[:scored], is_cut)

    def _fitted(self, given: int, scored: int, is_backward: bool) -> tuple[int, int]:
        """Cut two numbers of tokens to the model's window. The context gives way to the candidate."""
        if is_backward and given < self.text_room:
            scored = min(scored, self.text_room - given)
        # Something must stand before the first scored token.
        scored = min(scored, self.text_room, self.room)
        return min(given, self.text_room - scored), scored
