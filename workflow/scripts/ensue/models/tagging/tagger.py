"""The interface of taggers, training one into a folder, and tagging from that folder."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

from ensue.metrics.tagging import token_accuracy
from ensue.models.progress import job_progress
from ensue.models.scorer import Chosen
from ensue.models.settings import CheckpointSettings, TrainingSettings
from ensue.models.tagging.words import with_some_clitics_joined, words_to_tag
from ensue.records.files import read_json, write_json
from ensue.records.items import read_items
from ensue.records.jobs import Settings
from ensue.records.tagged import Tagged, Tags, Words, read_tagged, write_tagged

logger = logging.getLogger(__name__)


class TrainedTaggerSettings(CheckpointSettings, TrainingSettings):
    join_clitics: bool
    seed: int


class Tagger(ABC):
    """The module `ensue.models.tagging.KIND` names its subclass `TAGGER`."""

    def __init__(self, settings: Settings, checkpoint: Sequence[Path] = ()) -> None:
        self.settings = settings
        self.checkpoint = checkpoint

    @abstractmethod
    def load(self, folder: Path) -> None:
        """Get ready to tag with the model in `folder`."""

    @abstractmethod
    def tag(self, sentences: Sequence[Words]) -> list[Tags]:
        """Return a tag for every word."""


class TrainedTagger(Tagger):
    settings: TrainedTaggerSettings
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
    def fit(self, train: Sequence[Tagged], dev: Sequence[Tagged]) -> Chosen:
        """Learn from `train`, and return what was chosen on `dev`."""

    @abstractmethod
    def save(self, folder: Path) -> None:
        """Write the weights into an existing folder."""

    @abstractmethod
    def restore(self, folder: Path) -> None:
        """Read what `save` wrote."""


def accuracy_on(sentences: Sequence[Tagged], predicted: Sequence[Tags]) -> float:
    return token_accuracy([sentence.tags for sentence in sentences], predicted)


def _new_tagger(settings: Settings, checkpoint: Sequence[Path]) -> Any:
    return import_module(f"ensue.models.tagging.{settings['kind']}").TAGGER(settings, checkpoint)


def train_tagger(
    folder: Path,
    settings: Settings,
    checkpoint: Sequence[Path],
    train: Path,
    dev: Path,
    code: str | None = None,
) -> None:
    """Given a digest of the `code`, an interrupted training resumes."""
    tagger: TrainedTagger = _new_tagger(settings, checkpoint)
    sentences = read_tagged(train)
    if settings["join_clitics"]:
        sentences = with_some_clitics_joined(sentences)
    with job_progress(folder, [train, dev], checkpoint, settings, code) as progress:
        tagger.progress = progress
        tagger.train(sentences, read_tagged(dev), folder)


def load_tagger(folder: Path, settings: Settings, checkpoint: Sequence[Path]) -> Tagger:
    tagger: Tagger = _new_tagger(settings, checkpoint)
    tagger.load(folder)
    return tagger


def tag_test_set(tagger: Tagger, test: Path, output: Path) -> None:
    _tag(tagger, [sentence.words for sentence in read_tagged(test)], output)


def tag_stories(tagger: Tagger, stories: Sequence[Path], output: Path) -> None:
    texts = [text for story in read_items(*stories) for text in (*story.context, *story.candidates)]
    _tag(tagger, list(map(words_to_tag, texts)), output)


def _tag(tagger: Tagger, sentences: Sequence[Words], output: Path) -> None:
    logger.info("Tagging %d sentences for %s", len(sentences), output)
    write_tagged(output, (Tagged(*pair) for pair in zip(sentences, tagger.tag(sentences), strict=True)))
