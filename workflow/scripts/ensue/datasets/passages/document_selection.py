"""Choosing the few documents that a dataset needs from a corpus of any size."""

from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from itertools import chain, islice
from math import inf
from typing import TYPE_CHECKING

from ensue.datasets.passages.document_ids import with_lasting_ids
from ensue.datasets.passages.prompts import Passage, RepeatFilter, find_passages
from ensue.datasets.passages.settings import PassageSettings
from ensue.records.documents import Document

if TYPE_CHECKING:
    from ensue.corpora.reading import Reading

NO_PROMPT = "documents that give no prompt"
ONLY_REPEATS = "documents that only repeat others"
NOT_SAMPLED = "documents left out of the sample"

# Documents that are read between two prunings of the sample.
BATCH = 500
# A document yet to come may take over prompts that it shares with those in the sample.
RESERVE = 1.25

Usable = tuple[Document, list[Passage]]


def select_documents(
    documents: Iterable[Document], reading: "Reading", settings: PassageSettings
) -> list[Document]:
    """Consume and close a reader, and return the documents for `build_dataset`, in the order it needs.

    A reader that declares a random order is stopped as soon as there is enough. Any other is read
    to its end and sampled. What is left out is added to `reading.drops`.
    """
    # The margin covers the test split's last document, whose spare prompts cannot go to train.
    needed = inf if settings.size == "max" else settings.size + settings.quota - 1
    reader = iter(documents)
    try:
        usable = _usable(with_lasting_ids(reader, {}), settings, reading.drops)
        # A reader states its order only once it has started.
        usable = chain(list(islice(usable, 1)), usable)
        if reading.facts.get("order") == "random":
            selected = _until_enough(usable, needed, settings, reading.drops)
        else:
            selected = _sample(usable, needed, settings, reading.drops)
    finally:
        if isinstance(reader, Generator):
            reader.close()
    return [document for document, _ in selected]


def _usable(
    documents: Iterator[Document], settings: PassageSettings, drops: Counter[str]
) -> Iterator[Usable]:
    for document in documents:
        losses: Counter[str] = Counter()
        if passages := find_passages(document, settings, losses):
            # `build_dataset` counts the losses of the documents that reach it.
            yield document, passages
        else:
            drops.update(losses)
            drops[NO_PROMPT] += 1


def _until_enough(
    usable: Iterator[Usable], needed: float, settings: PassageSettings, drops: Counter[str]
) -> list[Usable]:
    repeats, selected, pairs = RepeatFilter(), [], 0
    for document, passages in usable:
        if unseen := repeats.unseen(passages, Counter()):
            selected.append((document, passages))
            pairs += min(len(unseen), settings.quota)
        else:
            drops[ONLY_REPEATS] += 1
        if pairs >= needed:
            break
    return selected


def _sample(
    usable: Iterator[Usable], needed: float, settings: PassageSettings, drops: Counter[str]
) -> list[Usable]:
    """Keep the documents with the lowest lots, holding little more than those at any time."""

    def lot(entry: Usable) -> bytes:
        return settings.lot("sample", entry[0].id)

    def prune(entries: list[Usable], pairs: float) -> tuple[list[Usable], bytes | None]:
        """Return the entries that give `pairs`, and the lowest lot that was not needed."""
        ranked = iter(sorted(entries, key=lot))
        kept = _until_enough(ranked, pairs, settings, drops)
        rest = list(ranked)
        if rest:
            drops[NOT_SAMPLED] += len(rest)
        return kept, lot(rest[0]) if rest else None

    sample: list[Usable] = []
    cutoff, room = None, inf if needed == inf else BATCH
    for entry in usable:
        if cutoff is not None and lot(entry) > cutoff:
            drops[NOT_SAMPLED] += 1
            continue
        sample.append(entry)
        if len(sample) >= room:
            sample, lower_cutoff = prune(sample, needed * RESERVE)
            cutoff, room = lower_cutoff or cutoff, len(sample) + BATCH
    return prune(sample, needed)[0]
