"""Paragraphs to sentences."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

from ensue.corpora.segmentation import sentencex_splitter, stanza_tokenizer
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
        has_rules = self.abbreviations or sentencex_splitter.has_rules(self.language)
        if self.splitter == "sentencex" and not has_rules:
            logger.warning(
                "sentencex has no rules for the language '%s', so it may end sentences at abbreviations. "
                "List the common ones in the `abbreviations` setting.",
                self.language,
            )

    def split(self, paragraphs: Sequence[str]) -> list[list[str]]:
        """Return each paragraph's sentences, stripped, with no character lost or changed."""
        starts = self._sentence_starts(paragraphs)
        return [self._cut(paragraph, offsets) for paragraph, offsets in zip(paragraphs, starts, strict=True)]

    def _sentence_starts(self, paragraphs: Sequence[str]) -> list[list[int]]:
        if self.splitter == "stanza" and self.models is not None:
            return stanza_tokenizer.sentence_starts(paragraphs, self.language, Path(self.models))
        return [sentencex_splitter.sentence_starts(paragraph, self.language) for paragraph in paragraphs]

    def _cut(self, paragraph: str, starts: list[int]) -> list[str]:
        cuts = starts[1:]
        if self.abbreviations:
            pattern = _abbreviation_pattern(tuple(self.abbreviations))
            inside = {at for found in pattern.finditer(paragraph) for at in range(found.start(), found.end())}
            cuts = [cut for cut in cuts if cut - 1 not in inside]
        pieces = (paragraph[start:end].strip() for start, end in pairwise([0, *cuts, len(paragraph)]))
        return [piece for piece in pieces if piece]


@cache
def _abbreviation_pattern(abbreviations: tuple[str, ...]) -> re.Pattern[str]:
    # Case is kept apart, so that "No." does not swallow "I said no."; a sentence may still open with one.
    stems = {abbreviation.strip().removesuffix(".") for abbreviation in abbreviations} - {""}
    forms = sorted(stems | {stem[0].upper() + stem[1:] for stem in stems}, key=len, reverse=True)
    return re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, forms)) or '(?!)'})\.\s*")
