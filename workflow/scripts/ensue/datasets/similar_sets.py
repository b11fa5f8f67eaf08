"""Finding the sets of words that are nearly equal, without comparing every pair and without missing one.

With each set's words sorted from rare to common, two similar sets must share a word among their first few,
and a second one soon after (prefix filtering: Xiao et al. 2008, Wang et al. 2012). Only such pairs are tried.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

Positions = NDArray[np.intp]

# For up to this many pairs, trying them all is quicker than looking for a second shared word.
_FEW_PAIRS = 20_000
# A part with more sets is worth a search of its own, which leaves out the pairs within it.
_LARGE_PART = 20
# This bounds the memory that one step takes.
_PAIRS_AT_ONCE = 4_000_000
_ROUNDING = 1e-9


class Partition:
    """Positions that are joined into ever larger parts. Those of one part have the same label."""

    def __init__(self, size: int) -> None:
        self.labels = np.arange(size)
        self._members: dict[int, list[int]] = {}

    def join(self, first: int, second: int) -> None:
        kept, dropped = int(self.labels[first]), int(self.labels[second])
        if kept == dropped:
            return
        if len(self._members.get(kept, ())) < len(self._members.get(dropped, ())):
            kept, dropped = dropped, kept
        moved = self._members.pop(dropped, [dropped])
        self._members.setdefault(kept, [kept]).extend(moved)
        self.labels[moved] = kept

    def parts(self) -> list[list[int]]:
        members: dict[int, list[int]] = {}
        for at, label in enumerate(self.labels.tolist()):
            members.setdefault(label, []).append(at)
        return list(members.values())


def similar_sets(sets: Sequence[Collection[str]], threshold: float) -> list[list[int]]:
    """Partition the positions so that similar sets, and chains of them, lie in one part.

    Two sets are similar when the words that they share make up at least `threshold` of all their words
    (Jaccard similarity). An empty set is similar to none.
    """
    if not any(sets):
        return [[at] for at in range(len(sets))]
    return _Search(sets, threshold).run().parts()


class _Search:
    def __init__(self, sets: Sequence[Collection[str]], threshold: float) -> None:
        from scipy.sparse import csr_array  # Planning does without it.

        self.partition = Partition(len(sets))
        counts = Counter(chain.from_iterable(sets))
        ranks = {word: rank for rank, word in enumerate(sorted(counts, key=counts.__getitem__))}
        # Every set ends in one more word, which is the second shared word where one is enough.
        last = len(ranks)
        self.sets = [(*sorted(map(ranks.__getitem__, each)), last) for each in sets]
        self.sizes = np.array(list(map(len, sets)))
        words = np.fromiter(chain.from_iterable(self.sets), dtype=np.int32)
        owners = np.repeat(np.arange(len(sets), dtype=np.int32), self.sizes + 1)
        words_left = np.cumsum(self.sizes + 1)[owners] - np.arange(len(words)) - 1

        # shared / (a + b - shared) >= threshold holds when shared >= (a + b) * threshold / (1 + threshold).
        self.needed = self.sizes * threshold / (1 + threshold) - _ROUNDING
        # A similar pair differs in no more words than its two sets have to spare.
        self.spare = self.sizes - 2 * self.needed

        def prefixes(shared: NDArray[np.float64]) -> csr_array:
            """Return each set's prefix: every word at which at least `shared` of its words remain."""
            kept = words_left >= shared[owners]
            entries = np.ones(kept.sum(), dtype=bool), (owners[kept], words[kept])
            return csr_array(entries, shape=(len(sets), last + 1))

        # The smaller set of a similar pair shares a greater part of its words, so its prefix is shorter.
        as_smaller, as_larger = 2 * self.needed, self.sizes * threshold - _ROUNDING
        self.first_of_smaller = prefixes(as_smaller).tocsc()
        self.first_of_larger = prefixes(as_larger).tocsc()
        self.second_of_smaller = prefixes(as_smaller - 1)
        self.second_of_larger = prefixes(as_larger - 1)

        # Each word sets one bit. Two sets differ in at least as many words as their masks do in bits.
        blocks = int(np.quantile(self.sizes, 0.9)) // 16 + 1
        self.masks = np.zeros((blocks, len(sets)), dtype=np.uint64)
        bits = np.uint64(1) << (words % 64).astype(np.uint64)
        np.bitwise_or.at(self.masks, (words // 64 % blocks, owners), bits)

    def run(self) -> Partition:
        short, long = self.first_of_smaller, self.first_of_larger
        is_shared = (np.diff(short.indptr) > 0) & (np.diff(long.indptr) > 1)
        for word in np.flatnonzero(is_shared[:-1]).tolist():
            smaller = short.indices[short.indptr[word] : short.indptr[word + 1]]
            larger = long.indices[long.indptr[word] : long.indptr[word + 1]]
            if len(smaller) * len(larger) <= _FEW_PAIRS:
                self._join_similar(smaller[:, None], larger[None, :])
            else:
                self._search_many(word, smaller, larger)
        return self.partition

    def _search_many(self, word: int, smaller: Positions, larger: Positions) -> None:
        # Thousands of sets may all be alike. Joining neighbours first spares the pairs within such a part.
        self._join_similar(larger[:-1], larger[1:])
        labels = self.partition.labels
        found, counts = np.unique(labels[larger], return_counts=True)
        searches = [(smaller, larger)]
        if counts.max() > _LARGE_PART:
            largest = found[counts.argmax()]
            inside, outside = smaller[labels[smaller] == largest], smaller[labels[smaller] != largest]
            searches = [(outside, larger), (inside, larger[labels[larger] != largest])]
        for rows, columns in searches:
            for firsts, seconds in self._sharing_a_later_word(word, rows, columns):
                self._join_similar(firsts, seconds)

    def _sharing_a_later_word(
        self, word: int, smaller: Positions, larger: Positions
    ) -> Iterator[tuple[Positions, Positions]]:
        if not len(smaller) or not len(larger):
            return
        holders = self.second_of_larger[larger][:, word + 1 :].T.tocsr()
        step = max(1, _PAIRS_AT_ONCE // len(larger))
        for start in range(0, len(smaller), step):
            rows = smaller[start : start + step]
            pairs = (self.second_of_smaller[rows][:, word + 1 :] @ holders).tocoo()
            yield rows[pairs.row], larger[pairs.col]

    def _join_similar(self, firsts: Positions, seconds: Positions) -> None:
        """The two arrays are broadcast against each other."""
        labels, spare = self.partition.labels, self.spare
        differing = np.zeros(np.broadcast_shapes(firsts.shape, seconds.shape), dtype=np.int32)
        for block in self.masks:
            differing += np.bitwise_count(block[firsts] ^ block[seconds])
        possible = (differing <= spare[firsts] + spare[seconds]) & (labels[firsts] != labels[seconds])
        if not possible.any():
            return
        firsts, seconds = np.broadcast_arrays(firsts, seconds)
        for first, second in zip(firsts[possible].tolist(), seconds[possible].tolist(), strict=True):
            if labels[first] != labels[second] and self._are_similar(first, second):
                self.partition.join(first, second)

    def _are_similar(self, first: int, second: int) -> bool:
        shared = len(set(self.sets[first]).intersection(self.sets[second])) - 1
        return bool(shared >= self.needed[first] + self.needed[second])
