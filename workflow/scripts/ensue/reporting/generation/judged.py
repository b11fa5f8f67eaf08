"""How coherent a judge finds each story with each system's ending."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ensue.datasets.grouped_runs import groups_of_items
from ensue.datasets.leaks import left_out
from ensue.datasets.stories.continued import CONTROLS, WRONG, text_id
from ensue.metrics.intervals import Uncertainty, degrees_of, estimate, with_runs
from ensue.metrics.metric import Scale
from ensue.metrics.scores import PERCENT, Array, mean_score
from ensue.records.cells import Cell, Estimate
from ensue.records.items import Item, read_items
from ensue.records.predictions import Prediction, read_predictions
from ensue.records.specs import JudgedEndings, JudgedTest, Labels
from ensue.reporting.generation.tables import clauses, write_rows
from ensue.reporting.table_notes import CUT, LEAKED, ONE_SEED, count_of

METRICS = {"above_wrong": "above wrong (%)", "judge_score": "score"}
DIGITS = {"judge_score": 3}
KEY = (
    "The judge scores each premise together with an ending. Above wrong is the percentage of stories in "
    "which the ending scores higher than the dataset's wrong one, and a tie counts as half. Score is the "
    "mean on the judge's own scale. The last three rows are controls. Trust the judge only if the right "
    "ending is well above 50, and the premise's last sentence, which merely repeats it, is not."
)
EMPTY = "empty endings, which lose to the wrong one and have no score"
UNANSWERED = "stories left out, as the judge gave no score"

# A run's predictions, by the ids of their texts.
Run = Mapping[str, Prediction]


def write(path: Path, spec: JudgedEndings) -> None:
    by_column = [list(_cells(column, test)) for column, test in spec["tests"].items()]
    rows = dict.fromkeys(cell.row for cell in by_column[0])
    cells = [cell for row in rows for own in by_column for cell in own if cell.row == row]
    write_rows(path, spec["title"], METRICS, cells, [KEY, *_count_notes(cells)], DIGITS)


def _cells(column: str, test: JudgedTest) -> Iterator[Cell]:
    runs = [{each.item: each for each in read_predictions(Path(file))} for file in test["scores"]]
    every = read_items(Path(test["stories"]["files"]["test"])) if runs else []
    groups, leaked = groups_of_items(every) if every else {}, left_out(test["checks"])
    stories = {story: groups[story.id, story.document] for story in every if story.id not in leaked}
    for system in [*test["systems"], *CONTROLS]:
        labels = _labels(test, system)
        if labels["status"] == "missing":
            yield from (Cell(row=system, column=column, metric=metric, **labels) for metric in METRICS)
            continue
        estimates, counts = _measured(system, stories, runs, test["templates"])
        counts[LEAKED] = len(every) - len(stories)
        notes = [f"{kind}: {count}" for kind, count in counts.items() if count]
        if system in test["systems"]:
            notes.append(ONE_SEED)
        for metric, found in zip(METRICS, estimates, strict=True):
            cell = Cell(row=system, column=column, metric=metric, **labels)
            yield replace(cell, **found, note="; ".join(notes))


def _labels(test: JudgedTest, system: str) -> Labels:
    """The paper has no such table, so no cell is the paper's."""
    writer, judge = test["systems"].get(system, test["stories"])["labels"], test["judge"]
    for labels in (writer, judge):
        if labels["status"] == "missing":
            return labels
    setup = clauses([writer["setup"], f"judge: {judge['setup']}"])
    return {"status": "substitute", "setup": setup, "model": judge["model"]}


def _measured(
    system: str, stories: Mapping[Item, str], runs: Sequence[Run], templates: int
) -> tuple[list[Estimate], dict[str, int]]:
    """Return an estimate for each of `METRICS`, and the counts to note. `stories` names their groups."""
    own, wrong = _scores(system, list(stories), runs), _scores(WRONG, list(stories), runs)
    groups = np.array(list(stories.values()))
    texts = [runs[0].get(text_id(story, system)) for story in stories]
    is_empty = np.array([text is None for text in texts])
    has_score = np.isfinite(own).all(axis=1)
    is_compared = (has_score | is_empty) & np.isfinite(wrong).all(axis=1)
    wins = np.where(np.isclose(own, wrong, rtol=1e-9, atol=0), 50.0, np.where(own > wrong, 100.0, 0.0))

    def by_run(values: Array) -> Array:
        return values.reshape(len(values), templates, -1)

    above: Estimate = {"n": 0}
    if system == WRONG and is_compared.any():
        # It ties with itself, which leaves nothing uncertain.
        above = {"value": 50.0, "n": int(is_compared.sum())}
    elif is_compared.any():
        above = estimate(mean_score(by_run(wins[is_compared]), groups[is_compared], PERCENT))
    mean = _unbounded_mean(by_run(own[has_score]), groups[has_score].tolist()) if has_score.any() else None
    counts = {
        EMPTY: int(is_empty.sum()),
        UNANSWERED: int((~is_compared).sum()),
        CUT: sum(text.is_cut for text in texts if text),
    }
    return [above, mean or {"n": 0}], counts


def _scores(system: str, stories: Sequence[Item], runs: Sequence[Run]) -> Array:
    """By story and run. It is NaN for an empty ending, and where a prompted judge gave no rating."""

    def score_of(text: Prediction | None) -> float:
        return text.scores[0] if text and not text.is_unscored else math.nan

    return np.array([[score_of(run.get(text_id(story, system))) for run in runs] for story in stories])


def _unbounded_mean(values: Array, groups: Sequence[str]) -> Estimate:
    """A judge's scale has no known ends, so this is Student's interval over the groups of stories."""
    # Ends this far away leave the interval as it is.
    reach = 1 + 10 * float(np.ptp(values))
    score = mean_score(values, groups, Scale(float(values.min()) - reach, float(values.max()) + reach))
    found = estimate(score)
    if len(set(groups)) < 2:
        del found["ci_low"], found["ci_high"]
        return found
    margin = with_runs(Uncertainty(score.groups.variance, degrees_of(score.groups)), [score]).margin
    return {**found, "ci_low": score.value - margin, "ci_high": score.value + margin}


def _count_notes(cells: Sequence[Cell]) -> list[str]:
    notes = []
    for kind in (EMPTY, UNANSWERED, CUT, LEAKED):
        counts = {f"{cell.row} on {cell.column}": count_of(cell, kind) for cell in cells}
        if told := [f"{place}: {count}" for place, count in counts.items() if count]:
            notes.append(f"{kind.capitalize()}. {', '.join(told)}.")
    return notes
