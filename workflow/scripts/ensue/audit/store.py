"""Audits kept under `results/audits/`, so that the audit tables and the report share one computation."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypedDict

from ensue.records.cells import Estimate
from ensue.records.digests import digest, file_digest
from ensue.records.files import read_json, write_json
from ensue.records.predictions import Scores

FORMAT = 1
# The flaw of an item that occurs twice with opposite answers.
OPPOSITE = "opposite answers"


class Flaw(TypedDict):
    """How many items have it, and the `split`, `item` and `text` of a few."""

    items: int
    examples: list[dict[str, str]]


class Cue(TypedDict, total=False):
    """Each accuracy comes with its interval. Length has `longer` and `cut`, and the candidate `words`."""

    accuracy: list[float]
    guessing_ties: list[float]
    ties: int
    p: float
    scores: list[list[float]]
    verdict: str
    longer: bool
    cut: int
    words: dict[str, list[str]]


class HeldOut(TypedDict):
    """Training items' labels, and by cue the scores that they got from the other groups."""

    labels: list[tuple[int, ...]]
    scores: dict[str, Scores]


class Cues(TypedDict):
    held_out: HeldOut | None
    chance: float
    groups: int
    cues: dict[str, Cue]


class Audit(Cues):
    kind: str
    sizes: dict[str, int]
    judged_on: str
    fitted_on: str | None
    repeats: dict[str, Flaw]
    overlap: dict[str, Flaw] | None
    damage: dict[str, Flaw]


class PairedTest(TypedDict):
    first: str
    second: str
    metric: str
    n: int
    value: float
    low: float
    high: float
    p: float
    p_holm: float
    significant: bool


class RunFindings(TypedDict):
    """`scores` is keyed by run, then by subset. `cues` are those that the cue-neutral subset neutralises."""

    cues: list[str]
    scores: dict[str, dict[str, Estimate]]
    comparisons: list[PairedTest]


def remembered(path: Path, inputs: Iterable[str], identity: Any, compute: Callable[[], Any]) -> Any:
    """Return what `path` holds if it was made from the same bytes and `identity`. Otherwise make it anew."""
    key = digest([list(map(file_digest, inputs)), identity], 16)
    with suppress(FileNotFoundError, ValueError):
        if (stored := read_json(path)).get("key") == key:
            return stored
    write_json(path, {"format": FORMAT, "key": key, **compute()})
    return read_json(path)
