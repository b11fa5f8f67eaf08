"""Datasets made from another: with less context, or with fewer items."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, count, zip_longest
from pathlib import Path

from ensue.datasets.held_out import held_out_documents
from ensue.records.digests import digest
from ensue.records.items import Item, read_items, write_items


def shorten(item: Item, sentences: int) -> Item:
    """Keep the sentences nearest to the candidate, on each side that has any."""
    start = max(0, len(item.context) - sentences) if item.side == "after" else 0
    return replace(
        item, context=item.context[start : start + sentences], following=item.following[:sentences]
    )


def shorten_split(source: Path, sentences: int, output: Path) -> None:
    write_items(output, (shorten(item, sentences) for item in read_items(source)))


def sample(items: Sequence[Item], size: int) -> list[Item]:
    """Draw by id, so that configurations keep the same prompts, and evenly from each label."""
    by_label = defaultdict(list)
    for item in sorted(items, key=lambda item: digest(item.id, 16)):
        by_label[sum(item.labels)].append(item)
    turns = zip_longest(*(by_label[label] for label in sorted(by_label)))
    return list(filter(None, chain.from_iterable(turns)))[:size]


def select(
    items: Sequence[Item], limit: int | None = None, held_out: bool | None = None, ids: str | None = None
) -> list[Item]:
    """Keep a sample of `limit`, or the groups that are `held_out` as a dev set, or the others.

    `ids` is the path of a file that freezes which are held out.
    """
    if held_out is not None:
        held = held_out_documents(items, Path(ids) if ids else None)
        items = [item for item in items if (item.document in held) == held_out]
    kept = set(_in_proportion(items, limit or len(items)))
    return [item for item in items if item in kept]


def _in_proportion(items: Sequence[Item], size: int) -> list[Item]:
    """As `sample`, but each label keeps its share, on which a score depends."""
    totals, places = (
        Counter(sum(item.labels) for item in items),
        defaultdict[int, Iterator[float]](lambda: count(0.5)),
    )
    drawn = sorted(items, key=lambda item: digest(item.id, 16))
    return sorted(drawn, key=lambda item: next(places[sum(item.labels)]) / totals[sum(item.labels)])[:size]
