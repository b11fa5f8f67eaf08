"""The stretch of each document that the battery tests, and what a sampler is given to damage it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import NamedTuple

from ensue.corpora.words import words
from ensue.records.digests import digest
from ensue.records.documents import Document

Sentences = tuple[str, ...]

# How many documents count as similar to one.
NEIGHBOURS = 3
# From this cosine on, two excerpts are versions of one text, and a sentence of one may fit the other.
NEAR_COPY = 0.9


class Excerpt(NamedTuple):
    document: str
    sentences: Sentences


@dataclass(frozen=True)
class Draw:
    """`random` is seeded by the excerpt and the test.

    `size` is the number in the test's name, or else the sampler's `USUAL_SIZE`. Without that, it takes none.
    `similar` returns the sentences of the most similar other excerpts, the nearest first.
    """

    random: Random
    size: int | None
    similar: Callable[[], list[Sentences]]


def excerpt_of(document: Document, length: int, seed: int) -> Excerpt:
    """Draw `length` sentences in a row, or take the longest row that there is.

    The draw goes by the text, so that a document keeps its excerpt when it is renamed or others are added.
    """
    stretches = list(_unbroken(document))
    length = min(length, max(map(len, stretches), default=0))
    places = [(stretch, start) for stretch in stretches for start in range(len(stretch) - length + 1)]
    if not places:
        return Excerpt(document.id, ())
    stretch, start = Random(digest([seed, document.runs], 16)).choice(places)
    return Excerpt(document.id, tuple(" ".join(each.split()) for each in stretch[start : start + length]))


def _unbroken(document: Document) -> Iterator[list[str]]:
    """Paragraphs run on. A dropped sentence ends a stretch, as the original would be damaged there too."""
    stretch: list[str] = []
    end = 0
    for start, run in zip(document.starts, document.runs, strict=True):
        if stretch and start != end:
            yield stretch
            stretch = []
        stretch += run
        end = start + len(run)
    if stretch:
        yield stretch


class Neighbours:
    """Finds similar excerpts by the cosine of their words' TF-IDF, once a sampler first asks for them."""

    def __init__(self, excerpts: Sequence[Excerpt]) -> None:
        self._excerpts = excerpts

    def of(self, position: int) -> list[Sentences]:
        others = (
            self._excerpts[other].sentences
            for distance, other in self._nearest[position]
            if other != position and 1 - distance < NEAR_COPY
        )
        return list(others)[:NEIGHBOURS]

    @cached_property
    def _nearest(self) -> list[list[tuple[float, int]]]:
        from sklearn.feature_extraction.text import TfidfVectorizer
        from sklearn.neighbors import NearestNeighbors

        texts = [" ".join(excerpt.sentences) for excerpt in self._excerpts]
        vectors = TfidfVectorizer(analyzer=words, sublinear_tf=True).fit_transform(texts)
        # The spare ones take the place of the excerpt itself and of its near-copies.
        search = NearestNeighbors(n_neighbors=min(len(texts), 5 * NEIGHBOURS), metric="cosine")
        distances, positions = search.fit(vectors).kneighbors(vectors)
        return [
            sorted(zip(own_distances, own_positions, strict=True))
            for own_distances, own_positions in zip(
                distances.round(9).tolist(), positions.tolist(), strict=True
            )
        ]
