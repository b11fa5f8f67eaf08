"""What the search of one corpus for a dataset's test items has found."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypedDict

from ensue.records.files import read_json

# The name under a table's `by`, and its categories.
CONTAMINATION = "contamination"
SEEN, CLEAN, TOO_SHORT = "seen", "clean", "too short"


class Found(TypedDict):
    document: str
    share: float


class SearchedSet(TypedDict):
    """Both lists have ids. `found` has those of the items that the corpus holds."""

    ids: list[str]
    too_short: list[str]
    found: dict[str, Found]


class SearchRecord(TypedDict):
    """`tests` go by their files. `unread` and `in_code_page` count files, as in `RawReading`."""

    corpus: str
    documents: int
    letters: int
    unread: dict[str, int]
    in_code_page: dict[str, int]
    tests: dict[str, SearchedSet]


def read_searches(files: Sequence[str | Path]) -> list[SearchRecord]:
    return [read_json(Path(file)) for file in files]


def ids_by_status(searches: Sequence[SearchRecord], test: str) -> dict[str, set[str]]:
    """An item is seen if any of the corpora holds it."""
    searched = [each["tests"][test] for each in searches]
    seen = {id for each in searched for id in each["found"]}
    too_short = set(searched[0]["too_short"])
    return {CLEAN: set(searched[0]["ids"]) - seen - too_short, SEEN: seen, TOO_SHORT: too_short}
