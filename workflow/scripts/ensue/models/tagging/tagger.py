"""The interface that every tagger stands behind."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ensue.metrics.tagging import token_accuracy
from ensue.records.files import read_json, write_json
from ensue.records.tagged import Tagged, Tags, Words


class Tagger(ABC):
    """The module `ensue.models.tagging.KIND` names its subclass `TAGGER`."""

    def __init__(self, settings: Mapping[str, Any], checkpoint: Sequence[Path] = ()) -> None:
        self.settings = settings
        self.checkpoint = checkpoint

    @abstractmethod
    def load(self, folder: Path) -> None:
        """Get ready to tag with the model in `folder`."""

    @abstractmethod
    def tag(self, sentences: Sequence[Words]) -> list[Tags]:
        """Return a tag for every word."""


class TrainedTagger(Tagger):
    tag_set: list[str]
    # Where `fit` may keep checkpoints.
    progress: Path | None = None

    def train(self, train: Sequence[Tagged], dev: Sequence[Tagged], folder: Path) -> None:
        self.tag_set = sorted({tag for sentence in train for tag in sentence.tags})
        chosen = self.fit(train, dev)
        folder.mkdir(parents=True, exist_ok=True)
        self.save(folder)
        write_json(
            folder / "tagger.json", {"settings": self.settings, "tags": self.tag_set, "chosen": chosen}
        )

    def load(self, folder: Path) -> None:
        self.tag_set = read_json(folder / "tagger.json")["tags"]
        self.restore(folder)

    @abstractmethod
    def fit(self, train: Sequence[Tagged], dev: Sequence[Tagged]) -> dict[str, Any]:
        """Learn from `train`, and return what was chosen on `dev`."""

    @abstractmethod
    def save(self, folder: Path) -> None:
        """Write the weights into an existing folder."""

    @abstractmethod
    def restore(self, folder: Path) -> None:
        """Read what `save` wrote."""


def accuracy_on(sentences: Sequence[Tagged], predicted: Sequence[Tags]) -> float:
    return token_accuracy([sentence.tags for sentence in sentences], predicted)
