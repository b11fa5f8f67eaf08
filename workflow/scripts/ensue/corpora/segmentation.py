"""Paragraphs to sentences."""

from collections.abc import Sequence
from dataclasses import dataclass

import sentencex


@dataclass(frozen=True)
class Segmenter:
    """A sentence splitter's settings. It is small and can be sent to worker processes."""

    language: str

    def split(self, paragraphs: Sequence[str]) -> list[list[str]]:
        """Return each paragraph's sentences, stripped, with no character lost or changed."""
        return [
            [sentence.strip() for sentence in sentencex.segment(self.language, paragraph) if sentence.strip()]
            for paragraph in paragraphs
        ]
