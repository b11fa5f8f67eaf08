"""Everything that decides which pairs a corpus gives."""

from dataclasses import dataclass
from hashlib import blake2b
from typing import Literal

from ensue.datasets.passages.configurations import DISTANCES
from ensue.errors import EnsueError

# The paper's 800 test pairs in 8,800.
TEST_SHARE = 1 / 11
# One positive and one negative, from two documents.
SMALLEST_SPLIT = 2


@dataclass(frozen=True)
class PassageSettings:
    """`size` counts train and test pairs together; they are divided ten to one unless `test_size` is set.

    Documents are selected until `usual_per_document` pairs from each would fill the dataset.
    A corpus with too few for that gives more from each, up to `max_per_document`.
    With `shrink`, a corpus that is too small for `size` gives what it has.
    """

    size: int | Literal["max"] = 8800
    test_size: int | None = None
    prompt_length: int = 3
    distances: tuple[int, ...] = DISTANCES
    usual_per_document: int = 10
    max_per_document: int = 50
    seed: int = 0
    negatives: str = "exact"
    shrink: bool = False

    def __post_init__(self) -> None:
        for name in ("prompt_length", "usual_per_document", "max_per_document"):
            if not _is_whole(getattr(self, name), least=1):
                raise EnsueError(f"`{name}` must be a whole number above 0, not {getattr(self, name)!r}.")
        if not all(isinstance(distance, int) and abs(distance) > 1 for distance in self.distances):
            raise EnsueError(
                f"`distances` must be whole numbers below -1 or above 1, not {list(self.distances)}: "
                "the sentences at -1 and 1 are the positives."
            )
        object.__setattr__(self, "distances", tuple(sorted(set(self.distances))))
        if self.test_size is not None:
            _check_pairs("test_size", self.test_size, SMALLEST_SPLIT)
        if self.size != "max":
            _check_pairs("size", self.size, SMALLEST_SPLIT + (self.test_size or SMALLEST_SPLIT))

    @property
    def split_sizes(self) -> tuple[int | None, int | None]:
        """Train and test pairs, with None for as many as there are."""
        if self.size == "max":
            return None, self.test_size
        test = self.test_size or max(SMALLEST_SPLIT, 2 * round(self.size * TEST_SHARE / 2))
        return self.size - test, test

    @property
    def quota(self) -> int:
        """The pairs to count on from one document: fewer than usual if they would crowd a small split."""
        quarters = [max(1, pairs // 4) for pairs in self.split_sizes if pairs]
        return min(self.usual_per_document, self.max_per_document, *quarters)

    def lot(self, purpose: str, id: str) -> bytes:
        """A sort key for a seeded shuffle that depends on neither the input order nor Python's version."""
        return blake2b(f"{self.seed}/{purpose}/{id}".encode(), digest_size=8).digest()


def _is_whole(value: object, least: int) -> bool:
    return isinstance(value, int) and not isinstance(value, bool) and value >= least


def _check_pairs(name: str, pairs: int, least: int) -> None:
    if not _is_whole(pairs, least) or pairs % 2:
        also = ", or `max`" if name == "size" else ""
        raise EnsueError(
            f"`{name}` must be an even number of at least {least} (half the pairs are positive){also}, "
            f"not {pairs!r}."
        )
