"""Folds for cross-validation, between which nothing leaks."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ensue.datasets.copies import is_stock
from ensue.datasets.groups import groups_of
from ensue.datasets.wording import Wording, wording
from ensue.records.items import Item


def folds_of(items: Sequence[Item], count: int) -> Iterator[tuple[list[int], list[int]]]:
    """Yield the positions to hold out and those to learn from, unless nothing is left to learn from.

    A group stays together. Borrowed endings would chain all groups into one, so instead an item is not
    learnt from while another with one of its candidates is held out. A stock candidate does not count.
    """
    groups = groups_of(items)
    fold_of = {group: at % count for at, group in enumerate(sorted(set(groups)))}
    candidates = [list(map(wording, item.candidates)) for item in items]
    holders: dict[Wording, set[str]] = defaultdict(set)
    for group, own in zip(groups, candidates, strict=True):
        for candidate in own:
            holders[candidate].add(group)
    for fold in sorted(set(fold_of.values())):
        held = [at for at, group in enumerate(groups) if fold_of[group] == fold]
        hidden = {
            candidate
            for at in held
            for candidate in candidates[at]
            if not is_stock(len(holders[candidate]), len(fold_of))
        }
        rest = [
            at
            for at, group in enumerate(groups)
            if fold_of[group] != fold and hidden.isdisjoint(candidates[at])
        ]
        if rest:
            yield held, rest
