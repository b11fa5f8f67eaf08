"""A scorer whose pretrained model is used as it is. All that it learns is the threshold for lone pairs."""

from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path

from ensue.errors import EnsueError
from ensue.models.features import Matrix
from ensue.models.pairs import Pair, distinct_pairs, labels_of, scores_by_item
from ensue.models.scorer import Chosen, Scorer
from ensue.models.thresholds import learn_threshold, positive_share
from ensue.records.files import read_json, write_json
from ensue.records.items import Item
from ensue.records.predictions import Scores


class ZeroShotScorer(Scorer):
    reads_following = True
    threshold = 0.0
    shots: Sequence[Item] = ()

    @abstractmethod
    def values(self, pairs: Sequence[Pair]) -> Matrix:
        """Each pair's score, before the threshold is taken off."""

    def fit(self, train: Sequence[Item], dev: Sequence[Item]) -> Chosen:
        """A lone candidate has no rival, so it needs a threshold."""
        if train and train[0].task.has_threshold:
            # The model has just read each shot, and would find it very likely.
            items = [item for item in (*train, *dev) if item not in self.shots]
            scores = [score for (score,) in self.score(items)]
            share = positive_share([*train, *dev], self.assets.sampled_from)
            self.threshold = learn_threshold(scores, labels_of(items), share)
        return {"threshold": self.threshold}

    def score(self, items: Sequence[Item]) -> Scores:
        return scores_by_item(items, self.values(distinct_pairs(items)) - self.threshold)

    def save(self, folder: Path) -> None:
        write_json(folder / "threshold.json", self.threshold)

    def load(self, folder: Path) -> None:
        self.threshold = read_json(folder / "threshold.json")


def refuse_without_context(pairs: Sequence[Pair], method: str) -> None:
    """Every candidate would tie, and the score would look like that of a model at chance."""
    if not any(pair.whole_context for pair in pairs):
        raise EnsueError(f"{method} compares a candidate with its context, and these items have none.")
