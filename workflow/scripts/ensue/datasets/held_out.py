"""The training documents that a sweep holds out to choose on, where a dataset has no dev set."""

from collections import defaultdict
from collections.abc import Sequence
from math import ceil
from pathlib import Path

from ensue.corpora.sheets import tidy
from ensue.datasets.groups import groups_of
from ensue.datasets.split_files import read_split_file
from ensue.datasets.stories.dealing import deal
from ensue.errors import EnsueError
from ensue.records.digests import digest
from ensue.records.items import Item

HELD_OUT_ONE_IN = 5


def held_out_documents(items: Sequence[Item], ids: Path | None = None) -> set[str]:
    """A document that comes, goes or changes moves at most one other group. `ids` freezes the split."""
    contexts = defaultdict(set)
    group_of = {}
    for item, group in zip(items, groups_of(items), strict=True):
        contexts[item.document].add(item.candidates if item.rated else item.context)
        group_of[item.document] = group
    documents = sorted(group_of)
    groups = defaultdict(list)
    for at, document in enumerate(documents):
        groups[group_of[document]].append(at)
    row = [groups[name] for name in sorted(groups, key=lambda name: _lot(name, contexts[name]))]

    rows = read_split_file(ids, ("train", "dev"), items[0].language) if ids else []
    listed = {each.id: each.split for each in rows}
    fixed = {at: listed[tidy(name)] for at, name in enumerate(documents) if tidy(name) in listed}
    size = ceil(len(documents) / HELD_OUT_ONE_IN)
    places = deal(row, {"train": len(documents) - size, "dev": size, "test": 0}, fixed)
    held = {documents[at] for at, split in places.items() if split == "dev"}
    if 0 < len(held) < len(documents):
        return held
    if fixed:
        raise EnsueError(f"{ids} leaves no document for train or for dev. Delete it to divide them anew.")
    raise EnsueError(
        "A sweep needs a dev set, or two unrelated training documents so that one can be held out."
    )


def _lot(document: str, contexts: set[tuple[str, ...]]) -> str:
    """Return a document's sort key for the draw.

    A lone passage's plain number is not used. It is often a row number, which changes when a row is removed.
    """
    is_row = document.isdecimal() and len(contexts) == 1
    return digest(min(contexts) if is_row else document, 16)
