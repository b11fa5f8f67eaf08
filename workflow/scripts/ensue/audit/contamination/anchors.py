"""Finding many phrases in a text at once, with Aho and Corasick's automaton.

A large automaton does not fit in a processor's cache, and is slow. So the one for the long phrases reads the
text only where a table of hashes says that one of them may start.
"""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from ahocorasick_rs import BytesAhoCorasick
from numpy.typing import NDArray

# So many letters are hashed, at every `STEP`th letter of the text. A long anchor always has such a stretch.
HASHED, STEP = 16, 4
LONG = HASHED + STEP - 1
# The table has at least this many slots for each that is taken, until it reaches 64 MB.
SLOTS_PER_HASH, MOST_BITS = 256, 26
# Any large odd numbers mix the letters well enough.
_MULTIPLIERS = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F], dtype=np.uint64)


class Anchors:
    def __init__(self, anchors: Iterable[bytes]) -> None:
        distinct = set(anchors)
        self._short = sorted(each for each in distinct if len(each) < LONG)
        self._long = sorted(each for each in distinct if len(each) >= LONG)
        self._of_short, self._of_long = BytesAhoCorasick(self._short), BytesAhoCorasick(self._long)
        self._longest = max(map(len, distinct), default=0)
        self._bits = min(MOST_BITS, (SLOTS_PER_HASH * STEP * (len(self._long) + 1)).bit_length())
        self._is_taken = np.zeros(1 << self._bits, dtype=bool)
        self._is_taken[self._slots(_stretches(self._long), HASHED)] = True

    def within(self, text: bytes, first: int, last: int) -> list[tuple[int, bytes]]:
        """The start of each anchor that starts from `first` to before `last`, and the anchor, in order."""
        part = text[first : last + self._longest]
        found = sorted([*self._short_ones(part), *self._long_ones(part)])
        return [(first + start, anchor) for start, anchor in found if first + start < last]

    def _short_ones(self, text: bytes) -> Iterator[tuple[int, bytes]]:
        if self._short:
            for number, start, _ in self._of_short.find_matches_as_indexes(text, overlapping=True):
                yield start, self._short[number]

    def _long_ones(self, text: bytes) -> Iterator[tuple[int, bytes]]:
        places = STEP * np.flatnonzero(self._is_taken[self._slots(text, STEP)])
        for place in places.tolist():
            earliest = max(0, place - STEP + 1)
            nearby = text[earliest : place + self._longest]
            for number, start, _ in self._of_long.find_matches_as_indexes(nearby, overlapping=True):
                # One that starts later is found from a later place.
                if earliest + start <= place:
                    yield earliest + start, self._long[number]

    def _slots(self, text: bytes, step: int) -> NDArray[np.int64]:
        """The slot of the stretch that starts at every `step`th letter."""
        count = (len(text) - HASHED) // step + 1
        if count < 1:
            return np.zeros(0, dtype=np.int64)
        # Each row reads the 16 letters of a stretch as two numbers, without copying them.
        halves: NDArray[np.uint64] = np.ndarray((count, 2), np.uint64, text, strides=(step, HASHED // 2))
        hashes = halves[:, 0] * _MULTIPLIERS[0] + halves[:, 1] * _MULTIPLIERS[1]
        return (hashes >> np.uint64(64 - self._bits)).astype(np.int64)


def _stretches(anchors: Sequence[bytes]) -> bytes:
    """Every stretch by which the anchors may be met, one after another."""
    return b"".join(anchor[offset : offset + HASHED] for anchor in anchors for offset in range(STEP))
