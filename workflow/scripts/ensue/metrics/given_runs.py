"""A model's runs as a user hands them to `paired_test`."""

from collections.abc import Sequence
from functools import reduce
from typing import Any, TypeAlias, cast

import pandas as pd

from ensue.errors import EnsueError
from ensue.metrics.model_runs import Runs
from ensue.records.predictions import Prediction, checked_line, predictions_from

GivenRun: TypeAlias = pd.DataFrame | Sequence[Prediction]
GivenRuns: TypeAlias = GivenRun | Sequence[GivenRun] | Sequence[Sequence[GivenRun]]
_COLUMNS = ("item", "document", "label", "score")
_RATED_COLUMNS = ("item", "document", "task", "ratings", "words", "score")
_FORMS = (
    "Give a frame from `load_predictions`, a list with a frame for each seed, "
    "or a list with such a list for each template."
)


def runs_from(given: GivenRuns) -> Runs:
    by_template = _by_template(given)
    if len({len(seeds) for seeds in by_template}) > 1:
        raise EnsueError("A paired test needs equally many seeds for each of a model's templates.")
    predictions, groups = zip(*(_read(run) for seeds in by_template for run in seeds), strict=True)
    runs = Runs(predictions, groups[0], len(by_template))
    if not runs.questions:
        raise EnsueError(f"A paired test was given no predictions. {_FORMS}")
    return reduce(Runs.also_grouped_by, (own for own in groups if own != groups[0]), runs)


def _by_template(given: Any) -> Sequence[Sequence[GivenRun]]:
    if _is_run(given):
        return [[given]]
    if _is_list(given) and all(map(_is_run, given)):
        return [given]
    if _is_list(given) and all(_is_list(seeds) and all(map(_is_run, seeds)) for seeds in given):
        return cast(Sequence[Sequence[GivenRun]], given)
    raise EnsueError(f"A paired test was given something other than predictions. {_FORMS}")


def _is_list(given: Any) -> bool:
    return isinstance(given, list | tuple) and len(given) > 0


def _is_run(given: Any) -> bool:
    return isinstance(given, pd.DataFrame) or (_is_list(given) and isinstance(given[0], Prediction))


def _read(run: GivenRun) -> tuple[Sequence[Prediction], list[str]]:
    """Return the predictions, and the group of each."""
    if not isinstance(run, pd.DataFrame):
        return run, [each.document for each in run]
    needed = _RATED_COLUMNS if "ratings" in run and "label" not in run else _COLUMNS
    if lacking := [name for name in needed if name not in run]:
        raise EnsueError(f"The frame of predictions has no column {', '.join(lacking)}. {_FORMS}")
    if "test" in run and run["test"].nunique() > 1:
        raise EnsueError(
            f"The frame has several test sets: {', '.join(run['test'].unique())}. "
            "Choose one, as in `load_predictions(run, test)`."
        )
    rows = [
        {name: value for name, value in row.items() if _is_there(value)} for row in run.to_dict("records")
    ]
    lines = [
        checked_line(row, f"The frame's row {label}") for label, row in zip(run.index, rows, strict=True)
    ]
    predictions = predictions_from(lines, "The frame")
    of_item = {(line["item"], line["document"]): row for line, row in zip(lines, rows, strict=True)}
    groups = []
    for each in predictions:
        row = of_item[each.item, each.document]
        # A story's lone right ending would be judged by the sign of its score, as a pair is.
        if not each.rated and abs(row.get("correct", each.correct) - each.correct) > 1e-9:
            raise EnsueError(
                f"In the frame, `correct` does not follow from the scores of item {each.item}. Keep all of "
                "an item's rows. If you changed the scores, drop the column `correct`."
            )
        groups.append(str(row.get("group", each.document)))
    return predictions, groups


def _is_there(value: Any) -> bool:
    return pd.api.types.is_list_like(value) or not pd.isna(value)
