"""From a dump to documents: which pages, in what order, on how many processes."""

from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from functools import partial
from pathlib import Path

from ensue.corpora.drops import add_drops
from ensue.corpora.reading import Reading
from ensue.corpora.wikipedia import multistream, releases, sequential
from ensue.corpora.wikipedia.extraction import Extraction, Outcome
from ensue.corpora.wikipedia.ranges import is_url, open_ranges
from ensue.corpora.wikipedia.workers import Task, map_in_order
from ensue.records.documents import Document
from ensue.sources.client import Client


def read(source: str | Path, reading: Reading) -> Generator[Document, None, None]:
    """Yield the articles of a dump: in seeded random order if it has an index, else in its own.

    Options: `extractor`, `templates` and `index`. Closing the generator stops the workers.
    """
    extraction = Extraction.from_reading(reading)
    dump = releases.pin(str(source)) if is_url(str(source)) else str(source)
    index = reading.options.get("index") or multistream.index_beside(dump)
    reading.facts["extractor"] = extraction.extractor
    if date := releases.date_of(dump):
        reading.facts["dump date"] = date

    if index is None:
        yield from _documents(extraction.run, sequential.batches(Path(dump)), reading)
        return
    with closing(Client()) as client, closing(open_ranges(dump, client)) as file:
        with closing(open_ranges(str(index), client)) as index_file:
            spans = multistream.shuffled_spans(file, index_file, reading.seed)
        multistream.check_complete(file)
        extract = partial(_extract_streams, extraction, multistream.read_namespaces(file))
        reading.facts["order"] = "random"
        # Only this process fetches, so a server sees one connection however many workers there are.
        yield from _documents(extract, (multistream.fetch(file, span) for span in spans), reading)


def _extract_streams(
    extraction: Extraction, namespaces: dict[int, str], streams: multistream.Streams
) -> list[Outcome]:
    return extraction.run(streams.parse(namespaces))


def _documents(
    extract: Callable[[Task], list[Outcome]], tasks: Iterable[Task], reading: Reading
) -> Generator[Document, None, None]:
    with closing(map_in_order(extract, tasks, reading.workers)) as results:
        for outcomes in results:
            for outcome in outcomes:
                # Counted page by page, so that work done ahead by other processes never shows.
                add_drops(reading.drops, outcome.drops)
                if outcome.document:
                    yield outcome.document
