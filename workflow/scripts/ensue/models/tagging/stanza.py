"""Stanza's pretrained part-of-speech tagger, which gives Universal Dependencies tags."""

from collections.abc import Sequence
from pathlib import Path
from typing import NotRequired, TypedDict

import stanza

from ensue.errors import EnsueError
from ensue.models.tagging.tagger import Tagger
from ensue.records.tagged import Tags, Words

PROCESSORS = "tokenize,pos"


def fetch_stanza_tagger(language: str, folder: Path, resources_url: str | None = None) -> None:
    """`resources_url` replaces the address of Stanza's model list, as STANZA_RESOURCES_URL does."""
    address = {"resources_url": resources_url} if resources_url else {}
    try:
        stanza.download(language, str(folder), processors=PROCESSORS, logging_level="ERROR", **address)
    except Exception as error:  # Stanza downloads through two HTTP libraries with no common error class.
        raise EnsueError(
            f"Could not download Stanza's tagger for '{language}': {error}\n"
            "If you have Stanza's models, name their folder in `taggers.pos.folder`."
        ) from error


class StanzaSettings(TypedDict):
    language: str
    folder: NotRequired[str]


class StanzaTagger(Tagger):
    settings: StanzaSettings

    def load(self, folder: Path) -> None:
        language = self.settings["language"]
        try:
            # With any other download method, Stanza fetches its model list at every start.
            self.pipeline = stanza.Pipeline(
                language,
                dir=str(folder),
                processors=PROCESSORS,
                tokenize_pretokenized=True,
                download_method=None,
                use_gpu=False,
                logging_level="ERROR",
            )
        except (OSError, ValueError, KeyError, stanza.pipeline.core.UnsupportedProcessorError) as error:
            raise EnsueError(f"{folder} holds no Stanza tagger for the language '{language}'.") from error

    def tag(self, sentences: Sequence[Words]) -> list[Tags]:
        document = self.pipeline([list(words) for words in sentences])
        return [tuple(word.upos for word in sentence.words) for sentence in document.sentences]


TAGGER = StanzaTagger
