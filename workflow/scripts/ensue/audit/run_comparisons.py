"""The runs of one table: their scores on subsets of the test set, and the differences between them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import combinations
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np

from ensue.audit.baselines import length_lead, stacked
from ensue.audit.datasets import audit_dataset, encoder_of
from ensue.audit.findings import best_baseline
from ensue.audit.neutral import cue_neutral, in_drawing_order
from ensue.audit.store import PairedTest, RunFindings, remembered
from ensue.datasets.grouped_runs import RunReader
from ensue.metrics.computation import UndefinedScoreError
from ensue.metrics.metric import Metric, metric_named
from ensue.metrics.model_runs import Runs
from ensue.metrics.significance import compare_runs, holm
from ensue.records.cells import Estimate
from ensue.records.cues import CONTEXT_FREE, NEUTRAL, STACK
from ensue.records.items import Item, read_items
from ensue.records.predictions import Prediction, predictions_of, read_predictions
from ensue.records.specs import AuditedRun, RunAudit
from ensue.sources.checkpoints import model_identity
from ensue.tasks import GRADED, RANKED

BALANCED = "length-balanced"
BANDS = 10
ITEMS_PER_BAND = 20


class Comparison(NamedTuple):
    """Two models' runs on the same items, with the names that they are shown under."""

    first_name: str
    second_name: str
    first: Runs
    second: Runs
    metric: Metric


def audit_runs(spec: RunAudit) -> RunFindings:
    """Missing runs are passed over."""
    runs = [run for run in spec["runs"] if run["predictions"]]
    metric = metric_named(spec["metric"])
    # The store cannot know what a study's own metric imports or reads, so its findings are not kept.
    if metric.own_files:
        return _audit(runs, spec, metric)
    files = [file for run in runs for file in run["predictions"]]
    files += [file for dataset in spec["datasets"].values() for file in dataset["files"].values()]
    files += dict.fromkeys(run["design"]["items"] for run in runs if "design" in run)
    encoders = dict.fromkeys(encoder_of(each, spec["settings"]) for each in spec["datasets"].values())
    identity = [runs, metric.name, spec["settings"], [model_identity(each) for each in encoders if each]]
    return remembered(Path(spec["store"]), files, identity, lambda: _audit(runs, spec, metric))


def compare(comparisons: Sequence[Comparison], alpha: float) -> list[PairedTest]:
    """Test each, and correct for testing them all."""
    differences = [compare_runs(each.first, each.second, each.metric) for each in comparisons]
    adjusted = holm([difference.p for difference in differences])
    return [
        PairedTest(
            first=each.first_name,
            second=each.second_name,
            metric=each.metric.name,
            n=len(each.first.groups),
            value=difference.value,
            low=difference.low,
            high=difference.high,
            p=difference.p,
            p_holm=p_holm,
            significant=p_holm < alpha,
        )
        for each, difference, p_holm in zip(comparisons, differences, adjusted, strict=True)
    ]


def predictions_in(files: Sequence[str]) -> list[list[Prediction]]:
    return [read_predictions(Path(file)) for file in files]


def _audit(runs: Sequence[AuditedRun], spec: RunAudit, metric: Metric) -> RunFindings:
    settings = spec["settings"]
    neutralised: dict[str, None] = {}

    @cache
    def cues_of(folder: str) -> tuple[dict[str, set[str]], str, list[Prediction]]:
        """Return the ids in each subset, and the name and predictions of the best context-free baseline."""
        dataset = spec["datasets"][folder]
        audit, items = audit_dataset(dataset, settings), read_items(Path(dataset["files"]["test"]))
        scores = {name: list(map(tuple, cue["scores"])) for name, cue in audit["cues"].items()}
        chosen = {name: scores[name] for name in settings.get("cues", CONTEXT_FREE) if name in scores}
        neutralised.update(dict.fromkeys(chosen))
        baselines = {name: predictions_of(items, each) for name, each in scores.items()}
        stack = stacked(chosen, items, audit["held_out"]) if chosen else scores[STACK]
        neutral = cue_neutral(items, stack, chosen.values())
        best = best_baseline(audit)
        places = {**subsets(items, baselines), NEUTRAL: neutral}
        return {name: {items[at].id for at in kept} for name, kept in places.items()}, best, baselines[best]

    reader = RunReader()
    predictions = {run["label"]: reader.runs(run["predictions"], run.get("design")) for run in runs}
    scores = {}
    comparisons = []
    for run in runs:
        label, own = run["label"], predictions[run["label"]]
        if own.task == GRADED:
            # The baseline of rated texts is one of the table's runs.
            scores[label] = {"all": _estimate(own, metric)}
            continue
        ids, cue, baseline = cues_of(run["dataset"])
        scores[label] = {name: _estimate(own.on_items(kept), metric) for name, kept in ids.items()}
        # Under `limit`, a run has answered only some.
        answered = {each.item for each in own.predictions[0]}
        guessed = [_guessing(each) for each in baseline if each.item in answered]
        comparisons.append(Comparison(label, f"cue: {cue}", own, Runs([guessed], own.groups), metric))
    for one, other in neighbours(runs):
        first = predictions[one].shared_with(predictions[other])
        second = predictions[other].shared_with(predictions[one])
        comparisons.append(Comparison(one, other, first, second, metric))
    testable = [
        each for each in comparisons if all(has_score(side, metric) for side in (each.first, each.second))
    ]
    return {"cues": list(neutralised), "scores": scores, "comparisons": compare(testable, settings["alpha"])}


def has_score(runs: Runs, metric: Metric) -> bool:
    """A metric may be undefined on a subset, or on a baseline's scores, which have a range of their own."""
    if not runs.groups:
        return False
    try:
        runs.score(metric)
    except UndefinedScoreError:
        return False
    return True


def _estimate(runs: Runs, metric: Metric) -> Estimate:
    return runs.estimate(metric) if has_score(runs, metric) else {"n": 0}


def _guessing(baseline: Prediction) -> Prediction:
    """Ties would make a baseline easy to beat, so it answers once for each candidate that ties for first.

    For a metric that reads the scores, a hash of the item's id picks one of the answers.
    """
    if baseline.task.has_threshold:
        return baseline
    scores, count = baseline.scores, len(baseline.scores)
    answers = tuple(
        tuple(score - 1e-8 * ((at - winner) % count) for at, score in enumerate(scores))
        for winner in range(count)
        if scores[winner] == max(scores)
    )
    picked = answers[crc32(baseline.item.encode()) % len(answers)]
    return replace(baseline, scores=picked, rotations=answers)


def neighbours(runs: Sequence[AuditedRun]) -> Iterator[tuple[str, str]]:
    """Runs in one row or one column that have the same test set."""
    for one, other in combinations(runs, 2):
        in_line = one["row"] == other["row"] or one["column"] == other["column"]
        if in_line and one["dataset"] == other["dataset"] and one["predictions"] != other["predictions"]:
            yield one["label"], other["label"]


def subsets(items: Sequence[Item], baselines: Mapping[str, Sequence[Prediction]]) -> dict[str, list[int]]:
    """Return positions. A cue holds where its baseline is right, and fails elsewhere, ties included."""
    found = {"all": list(range(len(items))), BALANCED: length_balanced(items)}
    for cue, predictions in baselines.items():
        for name, wanted in (("holds", True), ("fails", False)):
            found[f"{cue} {name}"] = [at for at, each in enumerate(predictions) if each.is_right == wanted]
    return found


def length_balanced(items: Sequence[Item]) -> list[int]:
    """Keep as many items as possible while length says nothing of the answer.

    Stories fall into bands by how much their endings differ in length, and each band keeps as many
    with the right ending longer as shorter. Pairs fall into bands by the target's length, and each
    band keeps as many of one label as of the other.
    """
    if items[0].task == RANKED:
        signed = np.array(list(map(length_lead, items)))
    else:
        lengths = np.array([len(item.candidates[0]) for item in items])
        signed = np.where([item.labels[0] for item in items], lengths, -lengths)
    sizes, count = abs(signed), min(BANDS, max(1, len(items) // ITEMS_PER_BAND))
    bands = np.searchsorted(np.quantile(sizes, np.arange(1, count) / count), sizes)
    positive, negative = defaultdict(list), defaultdict(list)
    for at in in_drawing_order(items):
        if signed[at] > 0:
            positive[bands[at]].append(at)
        elif signed[at] < 0:
            negative[bands[at]].append(at)
    matched = [
        at for band in positive for pair in zip(positive[band], negative[band], strict=False) for at in pair
    ]
    return sorted([*matched, *np.flatnonzero(signed == 0).tolist()])
