"""The item that holds a rated text."""

from collections.abc import Sequence

from ensue.corpora.words import words
from ensue.records.items import Item
from ensue.records.rated import Rated
from ensue.tasks import GRADED


def rated_item(
    id: str, text: str, ratings: Sequence[float | None], language: str, source: str = "", system: str = ""
) -> Item:
    """Texts of one source share a document, so that splits, intervals and tests keep them together."""
    rated = Rated(tuple(ratings), len(words(text)), source, system)
    return Item(id, (), (text,), (1,), source or id, language, stated_task=GRADED.name, rated=rated)
