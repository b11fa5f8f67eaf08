"""A run's scores on a test set, one line per candidate."""

import json
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import TypedDict

from ensue.errors import EnsueError
from ensue.records.files import read_json_lines, write_json_lines
from ensue.records.items import Item

Scores = list[tuple[float, ...]]
_LAYOUT = "Each line is a JSON object with `item`, `document`, a `label` of 0 or 1, and a finite `score`."


class PredictionLine(TypedDict):
    item: str
    document: str
    candidate: str | None
    label: int
    score: float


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
    lines = (
        PredictionLine(item=item.id, document=item.document, candidate=text, label=label, score=score)
        for item, prediction in zip(items, predictions_of(items, scores), strict=True)
        for text, label, score in zip(item.candidates, item.labels, prediction.scores, strict=True)
    )
    write_json_lines(path, lines)


def read_predictions(path: Path) -> list[Prediction]:
    predictions = []
    for (item, document), group in groupby(read_json_lines(path), lambda row: (row["item"], row["document"])):
        labels, scores = zip(*((row["label"], row["score"]) for row in group), strict=True)
        predictions.append(Prediction(item, document, labels, scores))
    return predictions


def given_lines(path: Path) -> Iterator[PredictionLine]:
    """Check a file that a user names. Another program may have written it, without the candidates' texts."""
    with path.open("rb") as file:
        lines = {number: line for number, line in enumerate(file, 1) if line.strip()}
    if not lines:
        raise EnsueError(f"{path} holds no predictions. {_LAYOUT}")
    for number, line in lines.items():
        try:
            row = json.loads(line)
            item, document = str(row["item"]), str(row["document"])
            label, score = float(row["label"]), float(row["score"])
            if label not in (0, 1) or not math.isfinite(score):
                raise ValueError
        except (ValueError, KeyError, TypeError) as error:
            raise EnsueError(f"{path}, line {number}: this is no prediction. {_LAYOUT}") from error
        text = row.get("candidate")
        yield PredictionLine(item=item, document=document, candidate=text, label=int(label), score=score)


def read_given(path: Path) -> list[Prediction]:
    """Lines may come in any order. The result has one order, so that two files can be paired."""
    candidates = defaultdict(list)
    for line in given_lines(path):
        candidates[line["item"], line["document"]].append((line["label"], line["score"]))
    predictions = []
    for (item, document), own in sorted(candidates.items()):
        labels, scores = zip(*sorted(own), strict=True)
        if len(labels) > 1 and len(set(labels)) == 1:
            raise EnsueError(
                f"{path}: the {len(labels)} lines of item {item} all have the label {labels[0]}."
            )
        predictions.append(Prediction(item, document, labels, scores))
    return predictions
