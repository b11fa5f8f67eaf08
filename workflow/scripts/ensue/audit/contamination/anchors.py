"""Finding many phrases in a text at once."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ahocorasick_rs import BytesAhoCorasick

# To save time, an automaton reads only every second or third letter, as long as it still sees so many of
# each of its anchors. Few of its matches are then false.
FEWEST_SEEN, LONGEST_STRIDE = 6, 3


class Anchors:
    def __init__(self, anchors: Iterable[bytes]) -> None:
        by_stride = defaultdict(list)
        for anchor in anchors:
            by_stride[max(1, min(LONGEST_STRIDE, len(anchor) // FEWEST_SEEN))].append(anchor)
        self._automata = [_Automaton(own, stride) for stride, own in by_stride.items()]

    def within(self, text: bytes, first: int, last: int) -> list[tuple[int, bytes]]:
        """Each anchor that starts from `first` to before `last`, after its start, in the text's order."""
        return sorted(found for each in self._automata for found in each.within(text, first, last))


class _Automaton:
    def __init__(self, anchors: Sequence[bytes], stride: int) -> None:
        # The anchors by the letters that it would see of them, each with the offset of the first.
        seen_as: dict[bytes, list[tuple[bytes, int]]] = defaultdict(list)
        for anchor in anchors:
            for offset in range(stride):
                seen_as[anchor[offset::stride]].append((anchor, offset))
        self._patterns = BytesAhoCorasick(list(seen_as))
        self._candidates = list(seen_as.values())
        self._stride, self._longest = stride, max(map(len, anchors))

    def within(self, text: bytes, first: int, last: int) -> Iterator[tuple[int, bytes]]:
        letters = text[first : last + self._longest : self._stride]
        for pattern, position, _ in self._patterns.find_matches_as_indexes(letters, overlapping=True):
            for anchor, offset in self._candidates[pattern]:
                start = first + self._stride * position - offset
                if first <= start < last and text.startswith(anchor, start):
                    yield start, anchor
