"""A smaller training set."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, zip_longest

from ensue.records.digests import digest
from ensue.records.items import Item


def sample(items: Sequence[Item], size: int) -> list[Item]:
    """Draw by id, so that configurations keep the same prompts, and evenly from each label."""
    by_label = defaultdict(list)
    for item in sorted(items, key=lambda item: digest(item.id, 16)):
        by_label[sum(item.labels)].append(item)
    turns = zip_longest(*(by_label[label] for label in sorted(by_label)))
    return list(filter(None, chain.from_iterable(turns)))[:size]
