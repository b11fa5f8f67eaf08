"""Which items belong together. Splits, folds, intervals, tests and leak checks all move whole groups."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from ensue.datasets.copies import MANY, copies_among, is_stock
from ensue.datasets.similar_sets import Partition
from ensue.datasets.wording import Wording, wording
from ensue.records.items import Item
from ensue.tasks import BINARY

# The share of their distinct words that near-duplicates have in common.
NEAR_DUPLICATE = 0.6
# A candidate this short that this many groups offer comes from a word list, as names and pronouns do.
LISTED_WORDS, LISTED_GROUPS = 4, 4


def groups_of(items: Sequence[Item], threshold: float = NEAR_DUPLICATE) -> list[str]:
    """Name the group of each item, by the first of its documents in alphabetical order.

    Items are kin if they share a document or a context, if they are near-duplicates, or if they are twins,
    which have the same candidates and other answers. The order of the items makes no difference.
    """
    names = [""] * len(items)
    for part in _joined(len(items), [*_documents(items), *kin_by_text(items, threshold)]).parts():
        name = min(items[at].document for at in part)
        for at in part:
            names[at] = name
    return names


def kin_by_text(items: Sequence[Item], threshold: float = NEAR_DUPLICATE) -> list[list[int]]:
    """The positions of copies, and those of twins. An item may be in several of these lists."""
    copies = [positions for positions in copies_among(items, threshold) if len(positions) > 1]
    groups = _joined(len(items), [*_documents(items), *copies]).labels.tolist()
    total = len(set(groups))
    mirrored = _twins(items)
    # Stock candidates, such as yes and no or two names from a list, meet by chance and make no twins.
    stock = _stock_candidates(items, groups) if mirrored else set()
    twins = [positions for choice, positions in mirrored.items() if not choice <= stock]
    # Nor do borrowed endings, where they would chain many groups into one.
    chains = _joined(len(items), ([groups[at] for at in each] for each in twins)).parts()
    chained = {group for chain in chains if is_stock(len(chain), total) for group in chain}
    return [*copies, *(each for each in twins if groups[each[0]] not in chained)]


def _documents(items: Sequence[Item]) -> Iterable[list[int]]:
    positions = defaultdict(list)
    for at, item in enumerate(items):
        positions[item.document].append(at)
    return positions.values()


def _stock_candidates(items: Sequence[Item], groups: Sequence[int]) -> set[Wording]:
    offers = {
        (wording(text), group) for item, group in zip(items, groups, strict=True) for text in item.candidates
    }
    holders, total = Counter(words for words, _ in offers), len(set(groups))
    return {
        words
        for words, count in holders.items()
        if is_stock(count, total) or (len(words) <= LISTED_WORDS and count >= LISTED_GROUPS)
    }


def _twins(items: Sequence[Item]) -> dict[frozenset[Wording], list[int]]:
    """Find twins by their candidates. The pairs of one context count as one story with several candidates."""
    questions: dict[int | tuple[str, ...], list[int]] = defaultdict(list)
    for at, item in enumerate(items):
        questions[item.context if item.task == BINARY else at].append(at)
    holders: dict[frozenset[Wording], list[int]] = defaultdict(list)
    answers: dict[frozenset[Wording], set[frozenset[Wording]]] = defaultdict(set)
    for positions in questions.values():
        offered = [
            (wording(text), label)
            for at in positions
            for text, label in zip(items[at].candidates, items[at].labels, strict=True)
        ]
        choice = frozenset(words for words, _ in offered)
        if 1 < len(choice) <= MANY:
            holders[choice] += positions
            answers[choice].add(frozenset(words for words, label in offered if label))
    return {choice: positions for choice, positions in holders.items() if len(answers[choice]) > 1}


def _joined(size: int, lists: Iterable[Sequence[int]]) -> Partition:
    partition = Partition(size)
    for positions in lists:
        for at in positions[1:]:
            partition.join(positions[0], at)
    return partition
