"""The solved examples that go before an item."""

import random
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from ensue.errors import EnsueError
from ensue.records.items import Item, read_items

FILE = "shots.jsonl"


def draw_shots(train: Sequence[Item], count: int, seed: int) -> list[Item]:
    """Draw the examples. A smaller draw is the start of a larger one, and right and wrong pairs alternate."""
    shuffled = random.Random(seed).sample(list(train), len(train))
    classes = dict.fromkeys(max(item.labels) for item in shuffled)
    groups = [[item for item in shuffled if max(item.labels) == label] for label in classes]
    shots = list(chain.from_iterable(zip(*groups, strict=False)))[:count]
    if len(shots) < count:
        raise EnsueError(f"`shots` is {count}, and the training set gives only {len(shots)}.")
    return shots


def right_texts(train: Sequence[Item], count: int, seed: int) -> list[Item]:
    """Draw examples for a model that only continues text. It cannot be shown that a candidate is wrong, so it
    gets only right ones.
    """
    return draw_shots([item for item in train if any(item.labels)], count, seed)


def stored_shots(folder: Path) -> list[Item]:
    return read_items(folder / FILE) if (folder / FILE).exists() else []
