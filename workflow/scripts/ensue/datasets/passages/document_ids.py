"""Ids that documents keep when others come or go, since a document's id decides its split."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from ensue.records.digests import digest
from ensue.records.documents import Document


def fingerprint(document: Document) -> str:
    return digest(document.runs, 12)


def with_lasting_ids(documents: Iterable[Document], earlier_ids: Mapping[str, str]) -> Iterator[Document]:
    """Name each numbered document by its text, unless `earlier_ids` has an id for its fingerprint."""
    for document in documents:
        if document.is_numbered:
            code, file = fingerprint(document), document.id.rpartition(":")[0]
            yield replace(document, id=earlier_ids.get(code, f"{file}:{code}"), is_numbered=False)
        else:
            yield document
