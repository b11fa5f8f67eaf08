"""The passages that the measure learns from, kept apart from the texts that it is tested on."""

from collections.abc import Iterable, Sequence
from itertools import chain
from random import Random
from typing import Any

from ensue.corpora.formats import document_reader, infer_format
from ensue.corpora.reading import Reading
from ensue.corpora.segmentation import Segmenter
from ensue.corpora.words import words
from ensue.models.coherence.damage import Example, examples
from ensue.records.documents import Document
from ensue.records.items import Item
from ensue.records.jobs import Settings

# A document that shares a phrase of this many words with a test text is left out whole.
SHARED_WORDS = 8


def training_passages(
    texts: Sequence[Settings], tests: Iterable[Item], count: int | None
) -> tuple[list[list[Example]], list[dict[str, Any]]]:
    """Return `count` passages, drawn from those that the `texts` offer, and an account of each text."""
    test_phrases: set[tuple[str, ...]] = set()
    for item in tests:
        for candidate in item.candidates:
            test_phrases |= _phrases(" ".join([*item.context, candidate, *item.following]))
    offered, accounts = [], []
    for number, text in enumerate(texts):
        read = document_reader(infer_format(text["path"]))
        documents = list(read(text["path"], Reading(Segmenter(text["language"]))))
        apart = [document for document in documents if not _overlaps(document, test_phrases)]
        offered += [(number, passage) for passage in examples(apart, text["passages"])]
        accounts.append(
            {
                "credit": text["credit"],
                "language": text["language"],
                "documents": len(apart),
                "documents_left_out": len(documents) - len(apart),
                "passages": 0,
            }
        )
    Random(0).shuffle(offered)
    drawn = offered[:count]
    for number, _ in drawn:
        accounts[number]["passages"] += 1
    return [passage for _, passage in drawn], accounts


def _overlaps(document: Document, test_phrases: set[tuple[str, ...]]) -> bool:
    return any(not test_phrases.isdisjoint(_phrases(sentence)) for sentence in chain(*document.runs))


def _phrases(text: str) -> set[tuple[str, ...]]:
    own = words(text)
    return {tuple(own[at : at + SHARED_WORDS]) for at in range(len(own) - SHARED_WORDS + 1)}
