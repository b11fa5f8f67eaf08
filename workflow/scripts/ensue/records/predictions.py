"""A run's scores on a test set, one line per candidate."""

import json
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any, Literal, NotRequired, TypedDict, get_args

from ensue.errors import EnsueError
from ensue.records.files import read_json_lines, write_json_lines
from ensue.records.items import Item
from ensue.records.rated import Rated, SentenceScore, rated_from
from ensue.tasks import GRADED, TASKS, Task, task_of_record

Scores = list[tuple[float, ...]]
Failure = Literal["refused", "unreadable"]
# The scores that one reply of a prompted model gives, or why it gives none.
Answer = tuple[float, ...] | Failure
_LAYOUT = "Each line is a JSON object with `item`, `document`, a `label` of 0 or 1, and a finite `score`."
_RATED_LAYOUT = (
    "It needs `item`, `document`, a list of `ratings`, the number of `words`, and a finite `score`."
)


class PredictionLine(TypedDict):
    item: str
    document: str
    candidate: str | None
    label: int
    score: float
    rotations: NotRequired[list[float | Failure]]
    is_cut: NotRequired[bool]
    task: NotRequired[str]
    # Only the line of a rated text has these. `rating` is the mean of `ratings`.
    rating: NotRequired[float]
    ratings: NotRequired[list[float | None]]
    words: NotRequired[int]
    source: NotRequired[str]
    system: NotRequired[str]
    sentences: NotRequired[list[dict[str, Any]]]


@dataclass(frozen=True, slots=True)
class Prediction:
    """An item's labels and scores, in the order of its candidates. Higher means that it belongs.

    A prompted model also has the scores of each of its `rotations`. In the first the candidates are in order.
    `is_cut` says that the item was too long for the model, which read only a part of it.
    A rated text has one score, and is `rated` as its item is. A model may add the scores of its `sentences`.
    """

    item: str
    document: str
    labels: tuple[int, ...]
    scores: tuple[float, ...]
    rotations: tuple[Answer, ...] = ()
    is_cut: bool = False
    stated_task: str = ""
    rated: Rated | None = None
    sentences: tuple[SentenceScore, ...] = ()

    @property
    def task(self) -> Task:
        return task_of_record(self.stated_task, len(self.labels))

    @property
    def is_right(self) -> bool:
        """Whether its `scores` give the right answer."""
        return self.task.is_right(self.labels, self.scores)

    @property
    def is_unscored(self) -> bool:
        """Whether it is a text to which a prompted model gave no rating. Its score then means nothing."""
        return self.task == GRADED and any(isinstance(each, str) for each in self.rotations)

    @property
    def is_tie(self) -> bool:
        return self.scores.count(max(self.scores)) > 1

    @property
    def correct(self) -> float:
        """1 or 0, or the share of its rotations that are right. A reply with no answer is always wrong."""
        if not self.rotations:
            return float(self.is_right)
        answers = (each for each in self.rotations if not isinstance(each, str))
        return sum(self.task.is_right(self.labels, each) for each in answers) / len(self.rotations)


def predictions_of(items: Sequence[Item], scores: Scores) -> list[Prediction]:
    for item, values in zip(items, scores, strict=True):
        if not all(map(math.isfinite, values)):
            raise EnsueError(f"The model's score for item {item.id} is not a number: {values}.")
    return [
        Prediction(
            item.id, item.document, item.labels, values, stated_task=item.stated_task, rated=item.rated
        )
        for item, values in zip(items, scores, strict=True)
    ]


def write_predictions(path: Path, items: Sequence[Item], scores: Scores) -> None:
    save_predictions(path, items, predictions_of(items, scores))


def save_predictions(path: Path, items: Sequence[Item], predictions: Sequence[Prediction]) -> None:
    def lines() -> Iterator[PredictionLine]:
        for item, found in zip(items, predictions, strict=True):
            for at, (text, label, score) in enumerate(
                zip(item.candidates, item.labels, found.scores, strict=True)
            ):
                line = PredictionLine(
                    item=item.id, document=item.document, candidate=text, label=label, score=score
                )
                if found.rotations:
                    line["rotations"] = [
                        each if isinstance(each, str) else each[at] for each in found.rotations
                    ]
                if found.is_cut:
                    line["is_cut"] = True
                if item.stated_task:
                    line["task"] = item.stated_task
                if item.rated:
                    _add_rated(line, item.rated)
                if found.sentences:
                    line["sentences"] = [sentence._asdict() for sentence in found.sentences]
                yield line

    write_json_lines(path, lines())


def _add_rated(line: PredictionLine, rated: Rated) -> None:
    line["rating"] = rated.rating
    line["ratings"] = list(rated.ratings)
    line["words"] = rated.words
    line["source"] = rated.source
    line["system"] = rated.system


def read_predictions(path: Path) -> list[Prediction]:
    groups = groupby(read_json_lines(path), lambda line: (line["item"], line["document"]))
    return [_prediction(list(lines)) for _, lines in groups]


def _prediction(lines: Sequence[PredictionLine]) -> Prediction:
    labels, scores = zip(*((line["label"], line["score"]) for line in lines), strict=True)
    turns = zip(*(line.get("rotations", []) for line in lines), strict=False)
    rotations: tuple[Any, ...] = tuple(turn[0] if isinstance(turn[0], str) else turn for turn in turns)
    is_cut = any(line.get("is_cut") for line in lines)
    first = lines[0]
    return Prediction(
        first["item"],
        first["document"],
        labels,
        scores,
        rotations,
        is_cut,
        stated_task=first.get("task", ""),
        rated=rated_from(first) if "ratings" in first else None,
        sentences=tuple(SentenceScore(**sentence) for sentence in first.get("sentences", [])),
    )


def given_lines(path: Path) -> Iterator[PredictionLine]:
    """Check a file that a user names. Another program may have written it, without the candidates' texts."""
    with path.open("rb") as file:
        lines = {number: line for number, line in enumerate(file, 1) if line.strip()}
    if not lines:
        raise EnsueError(f"{path} holds no predictions. {_LAYOUT}")
    for number, line in lines.items():
        place = f"{path}, line {number}"
        try:
            row = json.loads(line)
        except ValueError as error:
            raise EnsueError(f"{place}: this is no prediction. {_LAYOUT}") from error
        yield checked_line(row, place)


def checked_line(row: Any, place: str) -> PredictionLine:
    """`place` names the row in an error."""
    if isinstance(row, dict) and row.get("task") == GRADED.name and ("ratings" in row or "label" not in row):
        return _checked_rated_line(row, place)
    try:
        item, document = str(row["item"]), str(row["document"])
        label, score = float(row["label"]), float(row["score"])
        if label not in (0, 1) or not math.isfinite(score):
            raise ValueError
        turns = [each if each in get_args(Failure) else float(each) for each in row.get("rotations", [])]
    except (ValueError, KeyError, TypeError) as error:
        raise EnsueError(f"{place}: this is no prediction. {_LAYOUT}") from error
    text = row.get("candidate")
    line = PredictionLine(item=item, document=document, candidate=text, label=int(label), score=score)
    if turns:
        line["rotations"] = turns
    if row.get("is_cut"):
        line["is_cut"] = True
    # Another program's file may use this key for something else, such as the name of a benchmark.
    if (task := str(row.get("task"))) in TASKS:
        line["task"] = task
    return line


def _checked_rated_line(row: dict[str, Any], place: str) -> PredictionLine:
    try:
        failures = [each for each in row.get("rotations", []) if each in get_args(Failure)]
        item, document = str(row["item"]), str(row["document"])
        score = 0.0 if failures else float(row["score"])
        ratings = tuple(None if each is None else float(each) for each in row["ratings"])
        rated = Rated(ratings, int(row["words"]), str(row.get("source", "")), str(row.get("system", "")))
        if not math.isfinite(score) or not math.isfinite(rated.rating):
            raise ValueError
        is_mean = math.isclose(float(row.get("rating", rated.rating)), rated.rating, abs_tol=1e-9)
    except (ValueError, KeyError, TypeError) as error:
        raise EnsueError(f"{place}: this is no prediction of a rated text. {_RATED_LAYOUT}") from error
    if not is_mean:
        raise EnsueError(f"{place}: `rating` is not the mean of `ratings`. Change both, or drop `rating`.")
    text = row.get("candidate")
    line = PredictionLine(
        item=item, document=document, candidate=text, label=1, score=score, task=GRADED.name
    )
    _add_rated(line, rated)
    if isinstance(row.get("sentences"), list):
        line["sentences"] = row["sentences"]
    if failures:
        line["rotations"] = failures
    if row.get("is_cut"):
        line["is_cut"] = True
    return line


def read_given(path: Path) -> list[Prediction]:
    return predictions_from(given_lines(path), str(path))


def predictions_from(lines: Iterable[PredictionLine], source: str) -> list[Prediction]:
    """Lines may come in any order. The result has one order, so that two sources can be paired."""
    candidates = defaultdict(list)
    for line in lines:
        candidates[line["item"], line["document"]].append(line)
    predictions = []
    for (item, _), own in sorted(candidates.items()):
        predictions.append(_prediction(sorted(own, key=lambda line: (line["label"], line["score"]))))
        labels = predictions[-1].labels
        if len(labels) > 1 and len(set(labels)) == 1:
            raise EnsueError(
                f"{source}: the {len(labels)} lines of item {item} all have the label {labels[0]}."
            )
    return predictions
