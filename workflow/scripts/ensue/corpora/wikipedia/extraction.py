"""From a batch of pages to documents, with either extractor."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import islice, repeat

from ensue.corpora.drops import Drops, keep
from ensue.corpora.reading import Reading
from ensue.corpora.segmentation import Segmenter
from ensue.corpora.wikipedia import wikiextractor
from ensue.corpora.wikipedia.clean import boundaries, paragraphs, sentences
from ensue.corpora.wikipedia.clean.elements import is_overnested
from ensue.corpora.wikipedia.clean.table import Table, load_table
from ensue.corpora.wikipedia.pages import Batch, Page
from ensue.errors import EnsueError
from ensue.records.documents import Document

EXTRACTORS = ("clean", "wikiextractor")


@dataclass(frozen=True, slots=True)
class Outcome:
    """What became of one page."""

    document: Document | None
    drops: Counter[str]


@dataclass(frozen=True)
class Extraction:
    extractor: str
    table: Table
    segmenter: Segmenter

    @classmethod
    def from_reading(cls, reading: Reading) -> "Extraction":
        extractor = reading.options.get("extractor") or "clean"
        if extractor not in EXTRACTORS:
            raise EnsueError(f"Unknown Wikipedia extractor '{extractor}'. Choose {' or '.join(EXTRACTORS)}.")
        if extractor == "wikiextractor":
            wikiextractor.check_installed()
        table = load_table(
            reading.language, reading.options.get("templates"), reading.segmenter.abbreviations
        )
        return cls(extractor, table, reading.segmenter)

    def run(self, batch: Batch) -> list[Outcome]:
        pages = [
            replace(page, skipped="page nested too deeply") if is_overnested(page.text) else page
            for page in batch.pages
        ]
        wanted = [page for page in pages if not page.skipped]
        unknown: list[list[str]] = [[] for _ in wanted]
        texts = self._paragraphs(wanted, batch.namespaces, unknown)
        # One call for the whole batch, which is what a neural splitter needs.
        split = iter(self.segmenter.split([paragraph for text in texts for paragraph in text or ()]))
        remaining = zip(texts, unknown, strict=True)
        outcomes = []
        for page in pages:
            text, names = (None, []) if page.skipped else next(remaining)
            if text is None:
                outcomes.append(Outcome(None, Counter([page.skipped or "disambiguation page"])))
            else:
                outcomes.append(self._outcome(page, text, list(islice(split, len(text))), names))
        return outcomes

    def _paragraphs(
        self, pages: list[Page], namespaces: dict[int, str], unknown: list[list[str]]
    ) -> list[list[str] | None]:
        if self.extractor == "wikiextractor":
            return list(wikiextractor.extract(pages))
        return [
            paragraphs.extract(page, namespaces, self.table, names)
            for page, names in zip(pages, unknown, strict=True)
        ]

    def _outcome(self, page: Page, text: list[str], split: list[list[str]], unknown: list[str]) -> Outcome:
        drops, names = Drops(), iter(unknown)
        kept: Iterable[Iterable[str | None]] = split
        if self.extractor == "clean":
            mended = map(boundaries.mend, text, split, repeat(self.table.cues))
            kept = [sentences.sift(paragraph, self.segmenter.data, drops, names) for paragraph in mended]
        document = Document.from_paragraphs(page.id, page.title, kept)
        keep(drops, document)
        if not document.runs:
            drops["page with no usable sentence"] += 1
        return Outcome(document if document.runs else None, drops)
