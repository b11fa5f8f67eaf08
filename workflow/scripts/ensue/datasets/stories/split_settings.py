"""How a collection of stories is to be split, and how many stories that gives each split."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from fractions import Fraction
from typing import Any

from ensue.errors import EnsueError
from ensue.records.items import SPLITS

# The story paper's train and dev sizes, and the smallest test set that they may leave.
DEFAULT_SIZES = {"train": 1000, "dev": 200, "test": 200}


@dataclass(frozen=True)
class SplitSettings:
    """A size is a count or a fraction. Give none, or at least two: one that is left out gets the rest.

    `ids` is the path of a file that freezes the split.
    """

    seed: int = 0
    train: int | float | None = None
    dev: int | float | None = None
    test: int | float | None = None
    writers_apart: bool = False
    near_duplicate_threshold: float = 0.6
    ids: str | None = None

    @classmethod
    def from_mapping(cls, setting: Mapping[str, Any]) -> "SplitSettings":
        keys = [field.name for field in fields(cls)]
        if unknown := [key for key in setting if key not in keys]:
            raise EnsueError(f"split: unknown key '{unknown[0]}'. The keys are {', '.join(keys)}.")
        return cls(**setting)

    def __post_init__(self) -> None:
        for name, size in self._given.items():
            if not ((type(size) is int and size >= 0) or (type(size) is float and 0 <= size <= 1)):
                raise EnsueError(f"split: `{name}` must be a count or a fraction from 0 to 1, not {size!r}.")
        if len(self._given) == 1:
            raise EnsueError(
                "split: give at least two of `train`, `dev` and `test`. The third gets the rest."
            )
        if sum(size for size in self._given.values() if isinstance(size, float)) > 1 + 1e-9:
            raise EnsueError("split: the fractions add up to more than 1.")
        if type(self.seed) is not int:
            raise EnsueError(f"split: `seed` must be a whole number, not {self.seed!r}.")
        if type(self.writers_apart) is not bool:
            raise EnsueError(f"split: `writers_apart` must be true or false, not {self.writers_apart!r}.")
        if not isinstance(self.ids, str | None):
            raise EnsueError(f"split: `ids` must be a path, given as a string, not {self.ids!r}.")
        threshold = self.near_duplicate_threshold
        if type(threshold) not in (int, float) or not 0 < threshold <= 1:
            raise EnsueError(
                f"split: `near_duplicate_threshold` must lie above 0, up to 1, not {threshold!r}."
            )

    @property
    def _given(self) -> dict[str, int | float]:
        return {name: size for name in SPLITS if (size := getattr(self, name)) is not None}

    def without_ids(self) -> dict[str, Any]:
        return {key: value for key, value in asdict(self).items() if key != "ids"}

    def shrinks(self, total: int) -> bool:
        """Tell whether the default sizes apply, and are too large for `total` stories."""
        return not self._given and total < sum(DEFAULT_SIZES.values())

    def sizes(self, total: int) -> dict[str, int]:
        """Return how many of `total` stories each split should hold."""
        if self.shrinks(total):
            if total < len(SPLITS):
                raise EnsueError(f"Three splits need at least three different stories, not {total}.")
            held_out = max(1, round(total * DEFAULT_SIZES["dev"] / sum(DEFAULT_SIZES.values())))
            return {"train": total - 2 * held_out, "dev": held_out, "test": held_out}
        given = self._given or {name: DEFAULT_SIZES[name] for name in ("train", "dev")}
        exact = {
            name: Fraction(size).limit_denominator(10**6) * (total if isinstance(size, float) else 1)
            for name, size in given.items()
        }
        exact |= {name: Fraction(max(0, total - sum(exact.values()))) for name in SPLITS if name not in exact}
        sizes = {name: int(exact[name]) for name in SPLITS}
        # What rounding down leaves over goes to the splits that lost most by it.
        spare = round(sum(exact.values())) - sum(sizes.values())
        for name in sorted(SPLITS, key=lambda name: sizes[name] - exact[name])[:spare]:
            sizes[name] += 1
        if sum(sizes.values()) > total or any(not sizes[name] and given.get(name) != 0 for name in SPLITS):
            asked = ", ".join(f"{name}: {given.get(name, 'the rest')}" for name in SPLITS)
            raise EnsueError(f"{total:,} different stories are too few for the split {{{asked}}}.")
        return sizes
