"""Searching one corpus, or another dataset, for the items of some test sets."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from ensue.audit.contamination.search import search
from ensue.corpora.raw_text import raw_text
from ensue.corpora.raw_text.pieces import RawReading, Text
from ensue.records.contamination import SearchedSet, SearchRecord
from ensue.records.items import read_items
from ensue.records.jobs import Settings


def search_corpus(tests: Sequence[Path], files: Sequence[Path], corpus: Settings) -> SearchRecord:
    """A `corpus` with a `source` is raw text. Any other is a dataset, whose splits are the `files`."""
    reading = RawReading(**corpus.get("reading", {}))
    texts = raw_text(corpus["source"], reading) if "source" in corpus else _dataset_text(files)
    placed = [(str(test), item) for test in tests for item in read_items(test)]
    findings = search([item for _, item in placed], texts)
    too_short = set(findings.too_short)
    searched: dict[str, SearchedSet] = {
        str(test): {"ids": [], "too_short": [], "found": {}} for test in tests
    }
    for at, (test, item) in enumerate(placed):
        searched[test]["ids"].append(item.id)
        if at in too_short:
            searched[test]["too_short"].append(item.id)
        if match := findings.matches.get(at):
            # A crawl's id or file name may have half a character, which cannot be written as UTF-8.
            document = match.document.encode("utf-8", "replace").decode()
            searched[test]["found"][item.id] = {"document": document, "share": match.share}
    return {
        "corpus": corpus["name"],
        "documents": findings.documents,
        "letters": findings.letters,
        "unread": dict(reading.unread),
        "in_code_page": dict(reading.in_code_page),
        "tests": searched,
    }


def _dataset_text(splits: Sequence[Path]) -> Iterator[Text]:
    """Each item is a document, with its wrong candidates too."""
    for split in splits:
        for item in read_items(split):
            yield Text(item.id, "\n".join([*item.context, *item.candidates, *item.following]))
