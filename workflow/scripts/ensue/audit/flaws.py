"""Repeated items, overlap between splits, and damaged text."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence

from ensue.audit.store import OPPOSITE, Flaw
from ensue.datasets.leaks import kin_of_training, shared_documents
from ensue.datasets.stories.duplicates import duplicate_key
from ensue.datasets.wording import Wording, wording
from ensue.records.items import Item
from ensue.tasks import BINARY

EXAMPLES = 3
_AROUND = 30
# What the later bytes of a character in UTF-8 look like, when they are read as Windows-1252.
_LATER_BYTE = "[\x80-\xbf" + bytes(range(0x80, 0xA0)).decode("cp1252", "ignore") + "]"
# One such character may be a real letter before a quotation mark, but not two in a row.
_MISREAD = f"(?:[\xc2-\xdf]{_LATER_BYTE}|[\xe0-\xef]{_LATER_BYTE}{{2}}){{2}}"
DAMAGE = {
    "double space": re.compile(r"\S {2,}\S"),
    # An ellipsis and a number such as .5 are sound, and French puts a space before its other marks.
    "space before a comma or full stop": re.compile(r"[^\s.] (?:,|\.(?![.\w]| \.))"),
    "empty brackets": re.compile(r"\([\s,;]*\)|\[\s*\]|«\s*»|“\s*”"),
    "leftover markup": re.compile(r"&(?:[a-z]{2,8}|#\d+|#x[\da-fA-F]+);|</?[a-z][^<>]{0,80}>|\{\{|\[\[|'''"),
    # UTF-8 that was read as Windows-1252.
    "wrong encoding": re.compile(f"\ufffd|[ÃÂ][\x80-\xbf]|â€|{_MISREAD}"),
    "control character": re.compile("[\x00-\x08\x0b-\x1f\x7f]"),
}


def repeats(splits: Mapping[str, Sequence[Item]]) -> dict[str, Flaw]:
    """Case, punctuation, spacing and the order of candidates do not make items differ.

    A repeat counts within its split, whatever its answer. An opposite answer counts across splits too.
    """
    repeated, opposite, undecidable = [], [], []
    answers: dict[Hashable, set[Hashable]] = defaultdict(set)
    for split, items in splits.items():
        asked = set()
        for item in items:
            context, labelled = duplicate_key(item)
            question = context, tuple(sorted(words for _, words in labelled))
            place = split, item.id, item.candidates[0]
            if question in asked:
                repeated.append(place)
            if answers[question] - {labelled}:
                opposite.append(place)
            if any((1 - label, words) in labelled for label, words in labelled):
                undecidable.append(place)
            asked.add(question)
            answers[question].add(labelled)
    found = {"repeated item": repeated, OPPOSITE: opposite, "equal candidates": undecidable}
    return {name: _flaw(places) for name, places in found.items()}


def overlap(seen: Sequence[Item], test: Sequence[Item], split: str) -> dict[str, Flaw]:
    """Find the test items that have kin among those `seen` in another split."""
    kin, contexts = kin_of_training(seen, test), set(map(_context, seen))
    same = {at for at in kin if _context(test[at]) in contexts}
    # A story is its own document, and two files may number their stories alike.
    shared = shared_documents(seen, test) if test[0].task == BINARY else set()
    found = {"same context": same, "near-duplicate or twin": kin - same, "same document": shared}
    return {
        name: _flaw((split, test[at].id, " ".join(test[at].context)) for at in sorted(places))
        for name, places in found.items()
    } | {"any": Flaw(items=len(kin | shared), examples=[])}


def damage(splits: Mapping[str, Sequence[Item]]) -> dict[str, Flaw]:
    found: dict[str, list[tuple[str, str, str]]] = {name: [] for name in DAMAGE}
    damaged = 0
    for split, items in splits.items():
        for item in items:
            signs = dict(signs_of_damage(item))
            if signs:
                damaged += 1
            for name, excerpt in signs.items():
                found[name].append((split, item.id, excerpt))
    return {name: _flaw(each) for name, each in found.items()} | {"any": Flaw(items=damaged, examples=[])}


def signs_of_damage(item: Item) -> Iterator[tuple[str, str]]:
    """Yield the name of each kind of damage, with the text around it."""
    text = "\n".join([*item.whole_context, *item.candidates])
    for name, pattern in DAMAGE.items():
        if match := pattern.search(text):
            yield name, text[max(0, match.start() - _AROUND) : match.end() + _AROUND].replace("\n", " ")


def _context(item: Item) -> Wording:
    return wording(" ".join(item.whole_context))


def _flaw(found: Iterable[tuple[str, str, str]]) -> Flaw:
    places = list(found)
    examples = [{"split": split, "item": id, "text": text[:200]} for split, id, text in places[:EXAMPLES]]
    return {"items": len(places), "examples": examples}
