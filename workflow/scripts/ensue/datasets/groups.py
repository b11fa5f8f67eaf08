"""Which items belong together. Splits, folds, intervals, tests and leak checks all move whole groups."""

from collections import defaultdict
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
# Stories with the same candidates and answer are twins if the candidates that no other story offers have this
# many words. Two writers may think of shorter ones by chance.
TELLING_CHOICE = 8

Choice = frozenset[Wording]


def groups_of(items: Sequence[Item], threshold: float = NEAR_DUPLICATE) -> list[str]:
    """Name the group of each item, by the first of its documents in alphabetical order.

    Items are kin if they share a document or a context, if they are near-duplicates, or if they are twins,
    which have the same candidates. The order of the items makes no difference.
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
    alike = _with_same_candidates(items)
    offered_by = _groups_by_candidate(items, groups) if alike else {}
    # Stock candidates, such as yes and no or two names from a list, meet by chance and make no twins.
    stock = {words for words, own in offered_by.items() if _is_stock_candidate(words, len(own), total)}
    twins = []
    for choice, (positions, answers) in alike.items():
        holders = {groups[at] for at in positions}
        own_words = sum(len(words) for words in choice if offered_by[words] == holders)
        if not choice <= stock and (len(answers) > 1 or own_words >= TELLING_CHOICE):
            twins.append(positions)
    # Nor do borrowed endings, where they would chain many groups into one.
    chains = _joined(len(items), ([groups[at] for at in each] for each in twins)).parts()
    chained = {group for chain in chains if is_stock(len(chain), total) for group in chain}
    return [*copies, *(each for each in twins if groups[each[0]] not in chained)]


def _documents(items: Sequence[Item]) -> Iterable[list[int]]:
    positions = defaultdict(list)
    for at, item in enumerate(items):
        positions[item.document].append(at)
    return positions.values()


def _groups_by_candidate(items: Sequence[Item], groups: Sequence[int]) -> dict[Wording, set[int]]:
    offered_by: dict[Wording, set[int]] = defaultdict(set)
    for item, group in zip(items, groups, strict=True):
        for text in item.candidates:
            offered_by[wording(text)].add(group)
    return offered_by


def _is_stock_candidate(words: Wording, holders: int, total: int) -> bool:
    return is_stock(holders, total) or (len(words) <= LISTED_WORDS and holders >= LISTED_GROUPS)


def _with_same_candidates(items: Sequence[Item]) -> dict[Choice, tuple[list[int], set[Choice]]]:
    """For each set of candidates that several stories offer, their positions and their answers.

    The pairs of one context count as one story with several candidates.
    """
    questions: dict[int | tuple[str, ...], list[int]] = defaultdict(list)
    for at, item in enumerate(items):
        questions[item.context if item.task == BINARY else at].append(at)
    holders: dict[Choice, list[list[int]]] = defaultdict(list)
    answers: dict[Choice, set[Choice]] = defaultdict(set)
    for positions in questions.values():
        offered = [
            (wording(text), label)
            for at in positions
            for text, label in zip(items[at].candidates, items[at].labels, strict=True)
        ]
        choice = frozenset(words for words, _ in offered)
        if 1 < len(choice) <= MANY:
            holders[choice].append(positions)
            answers[choice].add(frozenset(words for words, label in offered if label))
    return {
        choice: ([at for story in stories for at in story], answers[choice])
        for choice, stories in holders.items()
        if len(stories) > 1
    }


def _joined(size: int, lists: Iterable[Sequence[int]]) -> Partition:
    partition = Partition(size)
    for positions in lists:
        for at in positions[1:]:
            partition.join(positions[0], at)
    return partition
