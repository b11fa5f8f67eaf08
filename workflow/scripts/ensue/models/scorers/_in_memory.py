"""A function or a `Scorer` that was given to `ensue.evaluate`. No configuration file can name this kind."""

import copy
import math
from collections.abc import Iterable, Mapping, Sequence, Set
from numbers import Real
from pathlib import Path
from typing import Any

from tqdm import tqdm

from ensue.errors import EnsueError
from ensue.models.pairs import labels_of
from ensue.models.scorer import Chosen, Scorer
from ensue.models.scorers import Kind
from ensue.models.thresholds import learn_threshold, positive_share
from ensue.records.items import Item
from ensue.records.predictions import Prediction, Scores

KIND: Kind = {
    "setup": "{name} in memory",
    "access": ["given", "fitted"],
    "when": {"fit": {"trains": True}, "is_function": {"calibrates": True}},
    "settings": {
        "name": {"type": "string"},
        "given": {"description": "The function, or a Scorer or its class."},
        "fitted": {"description": "An empty dict, for the scorer of each run."},
        "fit": {"type": "boolean"},
        "is_function": {"type": "boolean"},
    },
}


class FunctionScorer(Scorer):
    """A function may score on any scale, so the threshold for a lone candidate is learnt."""

    reads_following = True
    threshold = 0.0

    def fit(self, train: Sequence[Item], dev: Sequence[Item]) -> Chosen:
        if train:
            items = [*train, *dev]
            scores = [score for (score,) in self.score(items)]
            self.threshold = learn_threshold(scores, labels_of(items), positive_share(items, ()))
        return {"threshold": self.threshold}

    def score(self, items: Sequence[Item]) -> Scores:
        return [
            tuple(score - self.threshold for score in self._scores_of(item))
            for item in tqdm(items, unit="item", leave=False, disable=None)
        ]

    def _scores_of(self, item: Item) -> list[float]:
        # Where a candidate fills a gap, the text goes on after it.
        candidates = [" ".join([candidate, *item.following]) for candidate in item.candidates]
        answer = self.access["given"](list(item.context), candidates)
        scores = _numbers(answer)
        if scores is None or len(scores) != len(item.candidates):
            raise EnsueError(
                f"{self.settings['name']} must return a number for each of the {len(item.candidates)} "
                f"candidates, in their order. For item {item.id} it returned {answer!r:.100}."
            )
        if not all(map(math.isfinite, scores)):
            raise EnsueError(
                f"{self.settings['name']} gave item {item.id} a score that is not finite: {scores}."
            )
        return scores


def _numbers(answer: Any) -> list[float] | None:
    """Python's, NumPy's or PyTorch's numbers as floats, or None for anything else."""
    if hasattr(answer, "tolist"):
        answer = answer.tolist()
    if isinstance(answer, Real):
        return [float(answer)]
    # Going through a mapping would give its keys, and a set has no order.
    if isinstance(answer, str | bytes | Mapping | Set) or not isinstance(answer, Iterable):
        return None
    numbers = []
    for part in map(_numbers, answer):
        if part is None or len(part) != 1:
            return None
        numbers += part
    return numbers


class InMemoryScorer(Scorer):
    """Both of a run's jobs have the same `access`, through which training hands its scorer to predicting."""

    # The scorer that it stands for decides.
    reads_following = True
    reads_texts = True

    def fit(self, train: Sequence[Item], dev: Sequence[Item]) -> Chosen:
        given = self.access["given"]
        if self.settings.get("is_function"):
            self._scorer = FunctionScorer(self.settings, self.assets, self.seed)
            self._scorer.access = self.access
            return self._scorer.fit(train, dev)
        if isinstance(given, type):
            self._scorer = given({}, self.assets, self.seed)
        elif self.settings["fit"]:
            # The caller's own scorer must not learn anything.
            self._scorer = copy.deepcopy(given)
        else:
            self._scorer = copy.copy(given)
        # No job has prepared anything for it, and its own `__init__` may not have set this.
        self._scorer.assets = getattr(self._scorer, "assets", None) or self.assets
        if not self.settings["fit"]:
            return {}
        self._scorer.check_training(train)
        return self._scorer.fit(train, dev)

    def save(self, folder: Path) -> None:
        self.access["fitted"][folder] = self._scorer

    def load(self, folder: Path) -> None:
        self._scorer = self.access["fitted"][folder]

    def score(self, items: Sequence[Item]) -> Scores:
        return [prediction.scores for prediction in self.predictions_for(items)]

    def predictions_for(self, items: Sequence[Item]) -> list[Prediction]:
        return self._scorer.predictions_for(items)


SCORER = InMemoryScorer
