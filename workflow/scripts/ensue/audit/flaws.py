"""Repeated items, overlap between splits, and damaged text."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from ensue.audit.store import Flaw
from ensue.datasets.stories.duplicates import duplicate_key, similar_groups
from ensue.records.items import Item

EXAMPLES = 3
NEAR_DUPLICATE = 0.8
_AROUND = 30
DAMAGE = {
    "double space": re.compile(r"\S {2,}\S"),
    # An ellipsis and a number such as .5 are sound, and French puts a space before its other marks.
    "space before a comma or full stop": re.compile(r"[^\s.] (?:,|\.(?![.\w]| \.))"),
    "empty brackets": re.compile(r"\([\s,;]*\)|\[\s*\]|«\s*»|“\s*”"),
    "leftover markup": re.compile(r"&(?:[a-z]{2,8}|#\d+|#x[\da-fA-F]+);|</?[a-z][^<>]{0,80}>|\{\{|\[\[|'''"),
    # UTF-8 that was read as Windows-1252.
    "wrong encoding": re.compile("\ufffd|[ÃÂ][\x80-\xbf]|â€"),
    "control character": re.compile("[\x00-\x08\x0b-\x1f\x7f]"),
}


def repeats(splits: Mapping[str, Sequence[Item]]) -> dict[str, Flaw]:
    """Case, punctuation, spacing and the order of candidates do not make items differ."""
    repeated, undecidable = [], []
    for split, items in splits.items():
        first: dict[Any, int] = {}
        for at, item in enumerate(items):
            if first.setdefault(key := duplicate_key(item), at) != at:
                repeated.append((split, item.id, item.candidates[0]))
            if _has_equal_candidates(key):
                undecidable.append((split, item.id, item.candidates[0]))
    return {"repeated item": _flaw(repeated), "equal candidates": _flaw(undecidable)}


def overlap(
    seen: Sequence[Item], compared: Sequence[Item], test: Sequence[Item], split: str
) -> dict[str, Flaw]:
    """Find test items that were `seen` in another split. Only `compared` is searched for near ones."""
    contexts, documents = {_context(item) for item in seen}, {item.document for item in seen}
    same = {at for at, item in enumerate(test) if _context(item) in contexts}
    groups = similar_groups([*test, *compared], NEAR_DUPLICATE)
    near = {at for group in groups if max(group) >= len(test) for at in group if at < len(test)}
    # A story is its own document, and two files may number their stories alike.
    shared = {at for at, item in enumerate(test) if len(item.labels) == 1 and item.document in documents}
    found = {"same context": same, "nearly the same context": near - same, "same document": shared}
    return {
        name: _flaw((split, test[at].id, " ".join(test[at].context)) for at in sorted(places))
        for name, places in found.items()
    } | {"any": Flaw(items=len(same | near | shared), examples=[])}


def damage(splits: Mapping[str, Sequence[Item]]) -> dict[str, Flaw]:
    found: dict[str, list[tuple[str, str, str]]] = {name: [] for name in DAMAGE}
    damaged = 0
    for split, items in splits.items():
        for item in items:
            signs = dict(_signs("\n".join([*item.context, *item.candidates])))
            damaged += bool(signs)
            for name, excerpt in signs.items():
                found[name].append((split, item.id, excerpt))
    return {name: _flaw(each) for name, each in found.items()} | {"any": Flaw(items=damaged, examples=[])}


def _signs(text: str) -> Iterator[tuple[str, str]]:
    for name, pattern in DAMAGE.items():
        if match := pattern.search(text):
            yield name, text[max(0, match.start() - _AROUND) : match.end() + _AROUND].replace("\n", " ")


def _context(item: Item) -> tuple[str, ...]:
    key: Any = duplicate_key(item)
    return tuple(word for sentence in key[0] for word in sentence)


def _has_equal_candidates(key: Any) -> bool:
    return any((1 - label, words) in key[1] for label, words in key[1])


def _flaw(found: Iterable[tuple[str, str, str]]) -> Flaw:
    places = list(found)
    examples = [{"split": split, "item": id, "text": text[:200]} for split, id, text in places[:EXAMPLES]]
    return {"items": len(places), "examples": examples}
