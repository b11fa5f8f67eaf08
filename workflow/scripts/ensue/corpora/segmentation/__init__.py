"""Paragraphs to sentences."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path

from ensue.corpora.languages import primary_language
from ensue.corpora.languages.data import OWN_FOLDER, LanguageData, has_file, language_data
from ensue.corpora.segmentation import sentencex_splitter, stanza_tokenizer, thai_splitter
from ensue.corpora.segmentation.sentence_ends import abbreviated
from ensue.errors import EnsueError

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Segmenter:
    """A sentence splitter's settings. It is small and can be sent to worker processes.

    No sentence ends after one of `abbreviations`, which may be written with or without the full stop.
    `splitter` is `sentencex` or `stanza`; `models` is the folder that `stanza_tokenizer.fetch` filled.
    """

    language: str
    abbreviations: tuple[str, ...] = ()
    splitter: str = "sentencex"
    models: Path | None = None

    def __post_init__(self) -> None:
        if self.splitter not in ("sentencex", "stanza"):
            raise EnsueError(f"Unknown sentence splitter '{self.splitter}'. Choose sentencex or stanza.")
        if self.splitter == "stanza" and self.models is None:
            raise EnsueError("The stanza splitter needs the folder that holds its models.")
        self.data  # noqa: B018  A fault in a language's file is no fault of one text, to be skipped with it.
        has_rules = (
            self.abbreviations or sentencex_splitter.has_rules(self.language) or has_file(self.language)
        )
        if self.splitter == "sentencex" and not has_rules:
            logger.warning(
                "sentencex has no rules for the language '%s', so it may end sentences at abbreviations. "
                "List the common ones under `abbreviations`, in the configuration or in %s.",
                self.language,
                OWN_FOLDER / f"{primary_language(self.language)}.yaml",
            )

    @cached_property
    def data(self) -> LanguageData:
        return language_data(self.language)

    def split(self, paragraphs: Sequence[str]) -> list[list[str]]:
        """Return each paragraph's sentences, stripped, with no character lost or changed."""
        starts = self._sentence_starts(paragraphs)
        return [self._cut(paragraph, offsets) for paragraph, offsets in zip(paragraphs, starts, strict=True)]

    def _sentence_starts(self, paragraphs: Sequence[str]) -> list[list[int]]:
        if self.splitter == "stanza" and self.models is not None:
            return stanza_tokenizer.sentence_starts(paragraphs, self.language, Path(self.models))
        if self.data.script == "Thai" and not self.data.full_stops:
            return [thai_splitter.sentence_starts(paragraph, self.data) for paragraph in paragraphs]
        return [sentencex_splitter.sentence_starts(each, self.language, self.data) for each in paragraphs]

    def _cut(self, paragraph: str, starts: list[int]) -> list[str]:
        known = self.data.abbreviations if self.splitter == "stanza" else ()
        held = abbreviated(paragraph, (*self.abbreviations, *known))
        cuts = [cut for cut in starts[1:] if cut - 1 not in held]
        pieces = (paragraph[start:end].strip() for start, end in pairwise([0, *cuts, len(paragraph)]))
        return [piece for piece in pieces if piece]
