"""Predictions that a user names, which another program may have written."""

import json
import math
from collections import defaultdict
from pathlib import Path
from typing import Any

from ensue.errors import EnsueError
from ensue.records.predictions import Prediction

_LAYOUT = "Each line is a JSON object with `item`, `document`, a `label` of 0 or 1, and a finite `score`."


def read_given(path: Path) -> list[Prediction]:
    """Lines may come in any order. The result has one order, so that two files can be paired."""
    candidates: dict[tuple[str, str], list[tuple[int, float]]] = defaultdict(list)
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            if not line.strip():
                continue
            try:
                row = json.loads(line)
                candidates[str(row["item"]), str(row["document"])].append(_candidate(row))
            except (ValueError, KeyError, TypeError) as error:
                raise EnsueError(f"{path}, line {number}: this is no prediction. {_LAYOUT}") from error
    if not candidates:
        raise EnsueError(f"{path} holds no predictions. {_LAYOUT}")
    predictions = []
    for (item, document), own in sorted(candidates.items()):
        labels, scores = zip(*sorted(own), strict=True)
        if len(labels) > 1 and len(set(labels)) == 1:
            raise EnsueError(
                f"{path}: the {len(labels)} lines of item {item} all have the label {labels[0]}."
            )
        predictions.append(Prediction(item, document, labels, scores))
    return predictions


def _candidate(row: Any) -> tuple[int, float]:
    label, score = float(row["label"]), float(row["score"])
    if label not in (0, 1) or not math.isfinite(score):
        raise ValueError
    return int(label), score
