"""Stanza's neural sentence splitter: fetching it, and running it without the network."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import Any

from ensue.corpora.languages import primary_language
from ensue.errors import EnsueError


def fetch(language: str, folder: Path, resources_url: str | None = None) -> None:
    """Download a language's tokenizer into `folder`, checked against Stanza's own checksums.

    `resources_url` replaces the address of Stanza's model list, as STANZA_RESOURCES_URL does.
    """
    stanza = _import_stanza()
    address = {"resources_url": resources_url} if resources_url else {}
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        # Stanza leaves a file with the wrong checksum in place, where it would look finished.
        with TemporaryDirectory(dir=folder.parent, prefix=".") as scratch:
            stanza.download(
                _stanza_code(language), scratch, processors="tokenize", logging_level="ERROR", **address
            )
            for file in filter(Path.is_file, sorted(Path(scratch).rglob("*"))):
                target = folder / file.relative_to(scratch)
                target.parent.mkdir(parents=True, exist_ok=True)
                file.replace(target)
    except (stanza.resources.common.UnknownLanguageError, KeyError) as error:
        raise EnsueError(
            f"Stanza has no tokenizer for the language '{language}'. Use the sentencex splitter."
        ) from error
    except Exception as error:  # Stanza downloads through two HTTP libraries with no common error class.
        raise EnsueError(f"Could not download Stanza's tokenizer for '{language}': {error}") from error


def sentence_starts(paragraphs: Sequence[str], language: str, models: Path) -> list[list[int]]:
    """Return where each paragraph's sentences start. All paragraphs go through the model together."""
    texts = [paragraph for paragraph in paragraphs if paragraph.strip()]
    documents = iter(_load(language, models).bulk_process(texts, processors=["tokenize"]) if texts else ())
    return [
        [sentence.tokens[0].start_char for sentence in next(documents).sentences] if paragraph.strip() else []
        for paragraph in paragraphs
    ]


@cache
def _load(language: str, models: Path) -> Any:
    stanza = _import_stanza()
    try:
        # With any other download method, Stanza fetches its model list at every start.
        return stanza.Pipeline(
            _stanza_code(language),
            dir=str(models),
            processors="tokenize",
            download_method=None,
            use_gpu=False,
            logging_level="ERROR",
        )
    except (OSError, ValueError, KeyError) as error:
        raise EnsueError(f"{models} holds no Stanza tokenizer for the language '{language}'.") from error


def _stanza_code(language: str) -> str:
    # Chinese is the one language whose script selects the model.
    return language.lower() if language.lower() in ("zh-hans", "zh-hant") else primary_language(language)


def _import_stanza() -> ModuleType:
    # Importing Stanza loads PyTorch, which takes seconds.
    try:
        import stanza
    except ImportError as error:
        raise EnsueError("The stanza splitter needs the Python package stanza. Install it.") from error
    return stanza
