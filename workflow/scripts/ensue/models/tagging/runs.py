"""Training a tagger into a folder, and tagging from that folder."""

import logging
from collections.abc import Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

from ensue.models.job_progress import job_progress
from ensue.models.tagging.tagger import Tagger, TrainedTagger
from ensue.models.tagging.words import with_some_clitics_joined, words_to_tag
from ensue.records.items import read_items
from ensue.records.tagged import Tagged, Words, read_tagged, write_tagged

logger = logging.getLogger(__name__)


def _tagger_class(settings: Mapping[str, Any]) -> Any:
    return import_module(f"ensue.models.tagging.{settings['kind']}").TAGGER


def train_tagger(
    folder: Path,
    settings: Mapping[str, Any],
    checkpoint: Sequence[Path],
    train: Path,
    dev: Path,
    code: str | None = None,
) -> None:
    """Given a digest of the `code`, an interrupted fine-tuning resumes."""
    tagger: TrainedTagger = _tagger_class(settings)(settings, checkpoint)
    sentences = read_tagged(train)
    if settings["join_clitics"]:
        sentences = with_some_clitics_joined(sentences)
    with job_progress(folder, [train, dev], checkpoint, settings, code) as progress:
        tagger.progress = progress
        tagger.train(sentences, read_tagged(dev), folder)


def load_tagger(folder: Path, settings: Mapping[str, Any], checkpoint: Sequence[Path]) -> Tagger:
    tagger: Tagger = _tagger_class(settings)(settings, checkpoint)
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
