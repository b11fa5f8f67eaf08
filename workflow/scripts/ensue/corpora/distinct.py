"""The last step of a reader: no empty document, no text twice, no id twice."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from hashlib import blake2b
from itertools import chain
from pathlib import Path

from ensue.corpora.drops import keep, remove
from ensue.corpora.reading import Reading
from ensue.errors import EnsueError
from ensue.records.documents import Document


def distinct(documents: Iterable[Document], source: str | Path, reading: Reading) -> Iterator[Document]:
    """Drop copies, which could land in both splits, and number ids that repeat: `a`, `a#2`."""
    texts: set[bytes] = set()
    uses: dict[str, int] = {}
    for document in documents:
        if not document.runs:
            continue
        text = " ".join(chain(*document.runs))
        digest = blake2b(text.encode(), digest_size=16).digest()
        if digest in texts:
            remove(reading.drops, "copy of an earlier document", text, sum(map(len, document.runs)))
            continue
        texts.add(digest)
        id = document.id
        while id in uses:
            uses[document.id] += 1
            id = f"{document.id}#{uses[document.id]}"
        uses[id] = 1
        keep(reading.drops, document)
        yield replace(document, id=id)
    if not texts:
        reasons = "; ".join(f"{reason}: {count}" for reason, count in reading.drops.most_common())
        raise EnsueError(f"{source} has no usable text in '{reading.language}' ({reasons or 'it is empty'}).")
