"""Which items belong together. Splits, folds, intervals, tests and leak checks all move whole groups."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

from ensue.datasets.similar_sets import Partition, similar_sets
from ensue.datasets.wording import Wording, wording
from ensue.records.items import Item

# The share of their distinct words that near-duplicates have in common.
NEAR_DUPLICATE = 0.6
# A context with fewer distinct words may well be written twice, so its right candidate is compared with it.
TELLING_WORDS = 10
# Contexts that are a little longer are compared in both ways, as an edit may take one over that line.
SHORT_WORDS = 14
# What more stories than this have in common is a stock text or a template, and does not make them kin.
MANY = 20
# In a small dataset so few are enough, if they are most of it.
SEVERAL = 8

Key = TypeVar("Key", bound=Hashable)


class _Text(NamedTuple):
    """`right` is the right candidates, or a pair's lone one."""

    context: Wording
    right: Wording
    candidates: frozenset[Wording]
    has_right: bool


def groups_of(items: Sequence[Item], threshold: float = NEAR_DUPLICATE) -> list[str]:
    """Name the group of each item, by the first of its documents in alphabetical order.

    Items are kin if they share a document or a context, if they are near-duplicates, or if they are twins,
    which have the same candidates. The order of the items makes no difference.
    """
    texts, documents = list(map(_text, items)), [item.document for item in items]
    partition = Partition(len(items))
    _join(partition, _positions_by(documents).values())
    _join(partition, _copies(texts, documents, threshold))
    _join(partition, _twins(texts, partition.labels.tolist()))
    names = [""] * len(items)
    for part in partition.parts():
        name = min(documents[at] for at in part)
        for at in part:
            names[at] = name
    return names


def is_stock(holders: int, total: int) -> bool:
    """Whether a candidate that so many of `total` groups hold is one like "None of these"."""
    return holders > MANY or _is_most(holders, total)


def _is_most(count: int, total: int) -> bool:
    return count >= SEVERAL and count > total / 2


def _text(item: Item) -> _Text:
    candidates = list(map(wording, item.candidates))
    right = sorted(each for each, label in zip(candidates, item.labels, strict=True) if label)
    context = " ".join(item.context)
    return _Text(
        wording(context) if context.strip() else (),
        tuple(word for each in right or candidates for word in each),
        frozenset(candidates),
        bool(right),
    )


def _copies(texts: Sequence[_Text], documents: Sequence[str], threshold: float) -> Iterator[list[int]]:
    """Yield the positions of items that have the same context, or nearly the same text."""
    passages = {(document, text.context) for document, text in zip(documents, texts, strict=True)}
    contexts_in = Counter(document for document, _ in passages)
    answers = len({text.right for text in texts if text.has_right})
    contexts: dict[Wording, list[int]] = {}
    short: dict[Wording, list[int]] = defaultdict(list)
    for context, holders in _positions_by(text.context for text in texts).items():
        if not context or _is_template([texts[at] for at in holders], answers):
            context = ()
        length = len(set(context))
        if length >= TELLING_WORDS:
            contexts[context] = holders
        if length < SHORT_WORDS:
            # Two talks are not kin because both say "Thank you very much".
            alone = [at for at in holders if not context or contexts_in[documents[at]] == 1]
            if context:
                yield alone
                for at in alone:
                    short[context + texts[at].right].append(at)
            else:
                for at in alone:
                    short[tuple(word for each in sorted(texts[at].candidates) for word in each)].append(at)
    distinct = len({holders[0] for holders in (*contexts.values(), *short.values())})
    for holders_of in (contexts, short):
        holders_in_order = list(holders_of.values())
        sets = [tuple(set(words)) for words in holders_of]
        yield from _near_duplicates(sets, holders_in_order, texts, threshold, distinct, answers)


def _near_duplicates(
    sets: Sequence[Collection[str]],
    holders: Sequence[list[int]],
    texts: Sequence[_Text],
    threshold: float,
    distinct: int,
    answers: int,
) -> Iterator[list[int]]:
    """`holders` lists the items of each set of words. Texts from one template are compared without it."""
    for part in similar_sets(sets, threshold):
        positions = [at for each in part for at in holders[each]]
        is_crowd = _is_most(len(part), distinct) or _is_template([texts[at] for at in positions], answers)
        if len(part) == 1 or not is_crowd:
            yield positions
            continue
        counts = Counter(word for each in part for word in sets[each])
        template = {word for word, count in counts.items() if count > len(part) / 2}
        own_holders = [holders[each] for each in part]
        if template:
            own_words = [set(sets[each]) - template for each in part]
            yield from _near_duplicates(own_words, own_holders, texts, threshold, distinct, answers)
        else:
            yield from own_holders


def _is_template(texts: Sequence[_Text], answers: int) -> bool:
    """Versions of one story have few right answers between them. A template has a good part of them all."""
    count = len({text.right for text in texts if text.has_right})
    return _is_most(count, answers) or (count > MANY and count > answers / 10)


def _twins(texts: Sequence[_Text], groups: Sequence[int]) -> Iterator[list[int]]:
    """Yield the positions of items with the same candidates, unless they would chain many `groups`."""
    of_context: dict[Wording, set[Wording]] = defaultdict(set)
    for text in texts:
        if len(text.candidates) == 1:
            of_context[text.context] |= text.candidates
    # The pairs of one context offer a choice between them, as the endings of a story do.
    choices = {context: frozenset(candidates) for context, candidates in of_context.items()}
    offered = (choices[text.context] if len(text.candidates) == 1 else text.candidates for text in texts)
    total = len(set(groups))
    chains = Partition(len(texts))
    for candidates, holders in _positions_by(offered).items():
        own_groups = list({groups[at] for at in holders})
        # A context that many pairs share offers no choice, but a good part of all the candidates.
        is_choice = 1 < len(candidates) <= MANY
        if is_choice and not is_stock(len(own_groups), total) and any(texts[at].context for at in holders):
            _join(chains, [own_groups])
    # A group's label is the position of one of its items.
    yield from (part for part in chains.parts() if not is_stock(len(part), total))


def _positions_by(keys: Iterable[Key]) -> Mapping[Key, list[int]]:
    positions = defaultdict(list)
    for at, key in enumerate(keys):
        positions[key].append(at)
    return positions


def _join(partition: Partition, parts: Iterable[Sequence[int]]) -> None:
    for part in parts:
        for at in part[1:]:
            partition.join(part[0], at)
