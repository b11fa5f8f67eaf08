"""What a table of rated texts says beside its scores: what was left out, and two references.

A reference is no measure, as it is worked out from the ratings. It is neither ranked nor tested.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import numpy as np

from ensue.metrics.correlations import texts_of
from ensue.metrics.metric import Metric
from ensue.metrics.model_runs import Runs
from ensue.metrics.scores import Score, UndefinedScoreError
from ensue.records.cells import Cell
from ensue.records.files import read_json
from ensue.records.predictions import Prediction
from ensue.records.specs import BaselineLine, RunDesign
from ensue.reporting.table_notes import COUNT

SYSTEM_MEAN, ONE_RATER = "system mean (uses the ratings)", "one rater (uses the ratings)"
REFERENCES = {
    SYSTEM_MEAN: "a reference and no measure, as it gives each text the mean rating of its system's texts",
    ONE_RATER: "a reference and no measure, as it compares one rating of each text with the mean of its "
    "other ratings, for each rater in turn",
}


class _Raters(Runs):
    """A run for each rater. They are no seeds, as an interval of ratings speaks of those raters."""

    def score(self, metric: Metric) -> Score:
        score = super().score(metric)
        return replace(score, runs=np.array([[score.value]]), factors=[])


def measured_texts(cell: Cell, runs: Runs, metric: Metric) -> Cell:
    """The cell with its numbers, or as a missing one whose note is the cause."""
    unrated = len(runs.groups) - len(runs.scored.groups)
    # A measure could gain by passing over the hard texts.
    if unrated > len(runs.groups) / 2:
        note = f"The model gave no rating to {unrated:,} of the {len(runs.groups):,} texts."
        return replace(cell, status="missing", n=len(runs.groups), note=note)
    try:
        estimate = runs.estimate(metric)
    except UndefinedScoreError as error:
        return replace(cell, status="missing", n=len(runs.groups), note=str(error))
    notes = [cell.note] if cell.note else []
    if hasattr(metric.module, "text_counts"):
        counts = [metric.module.text_counts(texts_of(run)) for run in runs.scored.predictions]
        means = {what: fmean(own[what] for own in counts) for what in counts[0]}
        notes += [f"{COUNT}{what}: {round(mean, 2):g}" for what, mean in means.items() if mean]
    return replace(cell, **estimate, note="; ".join(notes))


def blank_counts(runs: Runs, design: RunDesign | None) -> list[str]:
    """Clauses for a cell's note."""
    blanks = sum(each.rated.ratings.count(None) for each in runs.predictions[0] if each.rated)
    unrated = len(read_json(Path(design["unrated"]))["ids"]) if design and "unrated" in design else 0
    counts = {
        "blank ratings, left out": blanks,
        "texts with no rating, left out": unrated,
        "texts that the model refused or did not rate, left out": len(runs.groups) - len(runs.scored.groups),
    }
    return [f"{COUNT}{what}: {count}" for what, count in counts.items() if count]


def is_reference(cell: Cell) -> bool:
    return cell.setup in REFERENCES.values()


def is_on(line: BaselineLine, cell: Cell) -> bool:
    return not cell.is_baseline and line["label"] == (cell.column if line["is_column"] else cell.row)


def references_of(cell: Cell, runs: Runs, line: BaselineLine, metric: Metric) -> Iterator[tuple[Cell, Runs]]:
    """The references that the data allows, on the texts and with the metric of the baseline's `cell`."""
    for label, own in ((SYSTEM_MEAN, _system_means(runs)), (ONE_RATER, _raters(runs))):
        if own.groups:
            reference = Cell(
                row=cell.row if line["is_column"] else label,
                column=label if line["is_column"] else cell.column,
                metric=cell.metric,
                status="substitute",
                setup=REFERENCES[label],
                category=cell.category,
            )
            yield measured_texts(reference, own, metric), own


def _system_means(runs: Runs) -> Runs:
    ratings = defaultdict(list)
    for each in runs.predictions[0]:
        if each.rated and each.rated.system:
            ratings[each.rated.system].append(each.rated.rating)
    # Equal means must tie, even if their sums were rounded apart.
    means = {system: float(f"{fmean(own):.12g}") for system, own in ratings.items()}
    predictions, groups = [], []
    for each, group in zip(runs.predictions[0], runs.groups, strict=True):
        if each.rated and each.rated.system:
            predictions.append(replace(each, scores=(means[each.rated.system],)))
            groups.append(group)
    return Runs([predictions], groups)


def _raters(runs: Runs) -> Runs:
    """It has the texts with several ratings. One with fewer than the others starts again with its first."""
    counts = {each.item: len(each.rated.given) for each in runs.predictions[0] if each.rated}
    several = runs.on_items({item for item, count in counts.items() if count > 1})
    turns = range(max(counts.values()))
    return _Raters(
        [[_as_rater(each, turn) for each in several.predictions[0]] for turn in turns], several.groups
    )


def _as_rater(prediction: Prediction, turn: int) -> Prediction:
    assert prediction.rated
    others = prediction.rated.given
    own = others.pop(turn % len(others))
    return replace(prediction, scores=(own,), rated=replace(prediction.rated, ratings=tuple(others)))
