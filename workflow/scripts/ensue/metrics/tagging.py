"""How well predicted tags match the right ones, in percent."""

from collections.abc import Collection, Hashable, Iterator, Sequence, Set

from ensue.records.tagged import Tags


def token_accuracy(gold: Sequence[Tags], predicted: Sequence[Tags]) -> float:
    pairs = [pair for tags in zip(gold, predicted, strict=True) for pair in zip(*tags, strict=True)]
    return 100 * sum(right == given for right, given in pairs) / len(pairs)


def entities(tags: Tags) -> Iterator[tuple[str, int, int]]:
    """Yield each entity's type, start and end. As in conlleval, a stray I- tag opens an entity."""
    kind, start = "", 0
    for at, tag in enumerate([*tags, "O"]):
        if tag != f"I-{kind}":
            if kind:
                yield kind, start, at
            kind, start = tag[2:], at


def entity_f1(gold: Sequence[Tags], predicted: Sequence[Tags]) -> float:
    """An entity counts only with the right type and both its ends."""
    right, given = (
        {(row, entity) for row, tags in enumerate(text) for entity in entities(tags)}
        for text in (gold, predicted)
    )
    return _f1(right, given)


def class_f1(gold: Sequence[Tags], predicted: Sequence[Tags], members: Collection[str]) -> float:
    """F1 at finding the words whose tag is among `members`. The two sides may use different tag sets."""
    right, given = (
        {(row, at) for row, tags in enumerate(text) for at, tag in enumerate(tags) if tag in members}
        for text in (gold, predicted)
    )
    return _f1(right, given)


def _f1(right: Set[Hashable], given: Set[Hashable]) -> float:
    return 200 * len(right & given) / max(1, len(right) + len(given))
