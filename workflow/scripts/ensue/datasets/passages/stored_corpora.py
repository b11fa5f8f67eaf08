"""A raw corpus on its way through the workflow: read once, then made into pairs or exported."""

import logging
from collections import Counter
from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import closing, nullcontext
from pathlib import Path
from typing import Any

from ensue.corpora.drops import account_of
from ensue.corpora.formats import document_reader
from ensue.corpora.reading import Reading
from ensue.corpora.segmentation import Segmenter
from ensue.corpora.sheets import tidy
from ensue.datasets.passages.configurations import PAIR_SPLITS
from ensue.datasets.passages.document_ids import with_lasting_ids
from ensue.datasets.passages.document_selection import select_documents
from ensue.datasets.passages.pairs import Dataset, build_dataset
from ensue.datasets.passages.settings import PassageSettings
from ensue.datasets.passages.shortfall import list_losses
from ensue.datasets.split_files import read_split_file
from ensue.errors import EnsueError
from ensue.records.documents import Document, read_documents, write_documents
from ensue.records.files import read_json, write_json

logger = logging.getLogger(__name__)

PROGRESS_DOCUMENTS = 1000
NOT_LISTED = "documents that the frozen split does not list"


def store_corpus(
    source: str,
    spec: Mapping[str, Any],
    selection: Mapping[str, Any] | None,
    stanza: Path | None,
    workers: int,
    folder: Path,
    earlier_ids: Path | None = None,
) -> None:
    """Write `documents.jsonl` and `reading.json`. With `selection`, keep only what those settings need.

    `earlier_ids` is a file with the ids that an earlier Ensue gave to documents without their own.
    """
    segmenter = Segmenter(spec["language"], tuple(spec["abbreviations"]), spec["splitter"], stanza)
    reading = Reading(segmenter, selection["seed"] if selection else 0, workers, spec["options"])
    documents: Iterable[Document] = document_reader(spec["format"])(source, reading)
    logger.info("Reading %s", source)
    documents = _with_progress(documents)
    if selection:
        documents = select_documents(documents, reading, PassageSettings(**selection))
    documents = with_lasting_ids(documents, _earlier_ids(earlier_ids) if earlier_ids else {})
    write_documents(folder / "documents.jsonl", documents)
    account = account_of(reading.drops)
    record: dict[str, Any] = {
        "source": source if "://" in source else Path(source).name,
        "language": spec["language"],
        "selected": bool(selection),
        "lasting_ids": True,
        "facts": {**reading.facts, "format": spec["format"], "sentence splitter": spec["splitter"]},
        "drops": dict(sorted(reading.drops.items())),
        "text": account.as_json(),
        "warnings": account.warnings(segmenter.data.sentence_length),
    }
    write_json(folder / "reading.json", record)
    logger.info("Kept %s. Dropped: %s", account.summary(), record["drops"])
    for warning in record["warnings"]:
        logger.warning("%s: %s", record["source"], warning)


def _earlier_ids(path: Path) -> dict[str, str]:
    try:
        return dict(read_json(path))
    except (ValueError, TypeError) as error:
        raise EnsueError(f"{path} is damaged. Restore it, or delete it to split the corpus anew.") from error


def _with_progress(documents: Iterable[Document]) -> Iterator[Document]:
    with closing(documents) if isinstance(documents, Generator) else nullcontext():
        for count, document in enumerate(documents, 1):
            if count % PROGRESS_DOCUMENTS == 0:
                logger.info("Read %d documents", count)
            yield document


def pair_stored_corpus(folder: Path, settings: Mapping[str, Any], ids: Path | None = None) -> Dataset:
    """`ids` is a file that freezes the split. Only the documents that it lists are used."""
    record, chosen = read_json(folder / "reading.json"), PassageSettings(**settings)
    documents: Iterable[Document] = read_documents(folder / "documents.jsonl")
    drops = Counter(record["drops"])
    test_ids = None
    if ids:
        documents, test_ids = _listed_documents(documents, ids, record["language"], drops)
    if not record["selected"]:
        documents = select_documents(documents, Reading(Segmenter("en"), drops=drops), chosen)
    try:
        dataset = build_dataset(documents, record["language"], chosen, drops, test_ids)
    except EnsueError as error:
        raise EnsueError(f"{record['source']}: {error}") from error
    sizes = {split: len(items) for (_, split), items in dataset.items.items()}
    gives = f"gives {sizes['train']:,} train and {sizes['test']:,} test pairs."
    if chosen.size == "max":
        logger.warning("%s %s", record["source"], gives)
    elif (sizes["train"], sizes["test"]) != chosen.split_sizes:
        lines = [f"{record['source']} is too small for {chosen.size:,} pairs, so it {gives}"]
        logger.warning("%s", "\n".join(lines + list_losses(dataset.drops)))
    return dataset


def _listed_documents(
    documents: Iterable[Document], ids: Path, language: str, drops: Counter[str]
) -> tuple[list[Document], set[str]]:
    """Return the documents of a frozen split, and the ids of those that are for testing."""
    splits = {row.id: row.split for row in read_split_file(ids, PAIR_SPLITS, language)}
    listed = []
    for document in documents:
        # The cells of a table are tidied as they are read.
        if tidy(document.id) in splits:
            listed.append(document)
        else:
            drops[NOT_LISTED] += 1
    if absent := sorted(splits.keys() - {tidy(document.id) for document in listed}):
        raise EnsueError(
            f"{ids} lists documents that the corpus lacks ({len(absent):,}), such as {absent[0]}. "
            "Restore them, or remove their rows."
        )
    return listed, {document.id for document in listed if splits[tidy(document.id)] == "test"}
