"""The same items with less context."""

from dataclasses import replace
from pathlib import Path

from ensue.records.items import Item, read_items, write_items


def shorten(item: Item, sentences: int) -> Item:
    """Keep the sentences nearest to the candidate."""
    start = max(0, len(item.context) - sentences) if item.side == "after" else 0
    return replace(item, context=item.context[start : start + sentences])


def shorten_split(source: Path, sentences: int, output: Path) -> None:
    write_items(output, (shorten(item, sentences) for item in read_items(source)))
