"""Which tests the battery has, and the files that hold them. Planning imports this, so it stays light."""

import re

from ensue.datasets.samplers import SAMPLERS

# What a sampler lists under `SAMPLES` if it damages documents.
DOCUMENTS = "documents"
# The folder of a battery has a file of items for each test, and these two beside them.
TEXTS, COUNTS = "test.jsonl", "counts.json"


def sampler_of(test: str) -> tuple[str, int | None]:
    """A test is named after its sampler, and may add a size, as `blocks_3` does."""
    sized = re.fullmatch(r"(.+)_([1-9][0-9]*)", test)
    if sized and test not in SAMPLERS:
        return sized[1], int(sized[2])
    return test, None


def damaging_samplers() -> list[str]:
    return [name for name, served in SAMPLERS.items() if DOCUMENTS in served]


def file_of(test: str) -> str:
    """The ending keeps a test from taking the name of a split."""
    return f"{test}.pairs.jsonl"
