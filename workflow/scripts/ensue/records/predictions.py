"""A run's scores on a test set, one line per candidate."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

from ensue.errors import EnsueError
from ensue.records.files import read_json_lines, write_json_lines
from ensue.records.items import Item

Scores = list[tuple[float, ...]]


@dataclass(frozen=True, slots=True)
class Prediction:
    """An item's labels and scores, in the order of its candidates. Higher means that it belongs."""

    item: str
    document: str
    labels: tuple[int, ...]
    scores: tuple[float, ...]


def predictions_of(items: Sequence[Item], scores: Scores) -> list[Prediction]:
    for item, values in zip(items, scores, strict=True):
        if not all(map(math.isfinite, values)):
            raise EnsueError(f"The model's score for item {item.id} is not a number: {values}.")
    return [
        Prediction(item.id, item.document, item.labels, values)
        for item, values in zip(items, scores, strict=True)
    ]


def write_predictions(path: Path, items: Sequence[Item], scores: Scores) -> None:
    def lines() -> Iterator[dict[str, Any]]:
        for item, prediction in zip(items, predictions_of(items, scores), strict=True):
            for text, label, score in zip(item.candidates, item.labels, prediction.scores, strict=True):
                yield {
                    "item": item.id,
                    "document": item.document,
                    "candidate": text,
                    "label": label,
                    "score": score,
                }

    write_json_lines(path, lines())


def read_predictions(path: Path) -> list[Prediction]:
    predictions = []
    for (item, document), group in groupby(read_json_lines(path), lambda row: (row["item"], row["document"])):
        labels, scores = zip(*((row["label"], row["score"]) for row in group), strict=True)
        predictions.append(Prediction(item, document, labels, scores))
    return predictions
