"""The solved examples that go before an item."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, zip_longest
from pathlib import Path

from ensue.errors import EnsueError
from ensue.models.language.questions import RATINGS
from ensue.models.pairs import ratings_of
from ensue.models.ridge import refuse_equal_ratings
from ensue.records.items import Item, read_items

FILE = "shots.jsonl"


def draw_shots(train: Sequence[Item], count: int, seed: int) -> list[Item]:
    """Draw the examples. A smaller draw is the start of a larger one, and right and wrong pairs alternate."""
    shuffled = random.Random(seed).sample(list(train), len(train))
    if shuffled and shuffled[0].rated:
        return _enough(_rated_in_turn(shuffled), count)
    classes = dict.fromkeys(max(item.labels) for item in shuffled)
    groups = [[item for item in shuffled if max(item.labels) == label] for label in classes]
    return _enough(list(chain.from_iterable(zip(*groups, strict=False))), count)


def _rated_in_turn(texts: Sequence[Item]) -> list[Item]:
    """Move the ratings to the prompt's scale, and take a text of each of its points in turn."""
    ratings = ratings_of(texts)
    refuse_equal_ratings(ratings)
    lowest, highest = min(ratings), max(ratings)
    by_point = defaultdict(list)
    for text, rating in zip(texts, ratings, strict=True):
        assert text.rated
        point = int(RATINGS[round((rating - lowest) / (highest - lowest) * (len(RATINGS) - 1))])
        by_point[point].append(replace(text, rated=replace(text.rated, ratings=(point,))))
    return [text for turn in zip_longest(*by_point.values()) for text in turn if text]


def _enough(shots: list[Item], count: int) -> list[Item]:
    if len(shots) < count:
        raise EnsueError(f"`shots` is {count}, and the training set gives only {len(shots)}.")
    return shots[:count]


def right_texts(train: Sequence[Item], count: int, seed: int) -> list[Item]:
    """Draw examples for a model that only continues text. It cannot be shown that a candidate is wrong, so it
    gets only right ones.
    """
    return draw_shots([item for item in train if any(item.labels)], count, seed)


def stored_shots(folder: Path) -> list[Item]:
    return read_items(folder / FILE) if (folder / FILE).exists() else []
