"""The interface that every model stands behind."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from types import MappingProxyType

from ensue.errors import EnsueError
from ensue.models.along_text import along_texts, are_texts
from ensue.models.features import read_cut_pairs
from ensue.models.pairs import Pair, distinct_pairs, pairs_of
from ensue.models.truncation import counting_cuts
from ensue.records.items import Item
from ensue.records.jobs import Settings
from ensue.records.predictions import Prediction, Scores, predictions_of

# What training chose, such as the best epoch. A run stores it as JSON.
Chosen = Mapping[str, object]


@dataclass(frozen=True)
class Assets:
    """What other jobs prepared: a pretrained model's record, and features or word vectors of the items.

    A file of `answers` is the user's own, and speaks of the items as they are `listed`. Training pairs
    may be a sample, of the files that they were `sampled_from`.
    """

    checkpoint: Sequence[Path] = ()
    features: Sequence[Path] = ()
    vectors: Sequence[Path] = ()
    answers: Sequence[Path] = ()
    listed: Sequence[Path] = ()
    sampled_from: Sequence[Path] = ()

    @classmethod
    def among(cls, files: Mapping[str, Sequence[str]]) -> "Assets":
        """Pick the assets out of a job's named inputs."""
        return cls(**{field.name: list(map(Path, files.get(field.name, ()))) for field in fields(cls)})


class Scorer(ABC):
    """A kind of model. Its module in `scorers/` names its subclass `SCORER`.

    A kind that learns nothing implements only `score`. One that `resumes` may be given a folder,
    `progress`, in which `fit` keeps its checkpoints. `access` has the settings that no run stores.
    Only one that `reads_following` is given items whose candidates fill a gap.

    Only one that `reads_texts` is given whole texts to score. Any other is applied along them, sentence by
    sentence, and may be fitted to rated texts only if it `learns_ratings`.
    """

    resumes = False
    reads_following = False
    reads_texts = False
    learns_ratings = False
    progress: Path | None = None
    access: Settings = MappingProxyType({})

    def __init__(self, settings: Settings | None = None, assets: Assets | None = None, seed: int = 0) -> None:
        self.settings: Settings = settings or {}
        self.assets = assets or Assets()
        self.seed = seed

    def fit(self, train: Sequence[Item], dev: Sequence[Item]) -> Chosen:
        """Learn from `train`, and return what was chosen on `dev`."""
        return {}

    @abstractmethod
    def score(self, items: Sequence[Item]) -> Scores:
        """Return a score for each candidate of each item. Higher means that it belongs."""

    def check_items(self, items: Sequence[Item]) -> None:
        """Refuse items of which the model would miss a part."""
        with_gap = [item for item in items if item.following]
        if with_gap and not self.reads_following:
            raise EnsueError(
                f"Text follows the candidates of item {with_gap[0].id}, and {type(self).__name__} would not "
                "read it. A scorer that uses `item.following` says so with `reads_following = True`."
            )
        if any(item.side == "before" for item in with_gap):
            raise EnsueError("A model that reads backward cannot score candidates that fill a gap.")

    def check_training(self, train: Sequence[Item]) -> None:
        """Refuse items from which the model cannot learn."""
        self.check_items(train)
        if are_texts(train) and not (self.reads_texts or self.learns_ratings):
            raise EnsueError(
                f"{type(self).__name__} cannot learn from rated texts. Train it on stories or pairs. "
                "A scorer whose `fit` and `score` take whole texts says so with `reads_texts = True`."
            )

    def predictions_for(self, items: Sequence[Item]) -> list[Prediction]:
        """For a kind that has more to keep than its scores."""
        self.check_items(items)
        if are_texts(items) and not self.reads_texts:
            return along_texts(self.predictions_for, items)
        with counting_cuts():
            # A user's scorer may give NumPy's or PyTorch's numbers.
            scores = [tuple(map(float, own)) for own in self.score(items)]
            cut = self.cut_pairs(distinct_pairs(items))
        return [
            replace(prediction, is_cut=not cut.isdisjoint(pairs_of([item])))
            for item, prediction in zip(items, predictions_of(items, scores), strict=True)
        ]

    def cut_pairs(self, pairs: Sequence[Pair]) -> set[Pair]:
        """Return the pairs that are too long for the model, which reads only a part of them."""
        return read_cut_pairs(self.assets.features, pairs)

    def save(self, folder: Path) -> None:
        """Write what `fit` learnt into an existing folder."""
        return None

    def load(self, folder: Path) -> None:
        """Restore what `save` wrote."""
        return None
