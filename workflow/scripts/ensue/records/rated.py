"""The ratings of a text. Its item and its prediction both hold it, so metrics need no other file."""

from collections.abc import Mapping
from dataclasses import dataclass
from statistics import fmean
from typing import Any, NamedTuple


@dataclass(frozen=True, slots=True)
class Rated:
    """`ratings` has a place for each rater, with None where that rater gave none. At least one is a number.

    `source` names what the text was written from, such as an article, and `system` who or what wrote it.
    Both are empty where the data does not say. `words` is the length of the text.
    """

    ratings: tuple[float | None, ...]
    words: int
    source: str = ""
    system: str = ""

    @property
    def given(self) -> list[float]:
        """The ratings that are not blank."""
        return [rating for rating in self.ratings if rating is not None]

    @property
    def rating(self) -> float:
        """The mean rating. It is rounded, so that equal means tie even if their sums were rounded apart."""
        return float(f"{fmean(self.given):.12g}")


class SentenceScore(NamedTuple):
    """A sentence of a text. Higher is better, and the score is None if the model did not judge it."""

    text: str
    score: float | None


def rated_from(record: Mapping[str, Any]) -> Rated:
    """Read the fields as an item's or a prediction's line stores them."""
    return Rated(tuple(record["ratings"]), record["words"], record["source"], record["system"])
