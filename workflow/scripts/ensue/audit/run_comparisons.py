"""The runs of one table: their scores on subsets of the test set, and the differences between them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from functools import cache
from itertools import combinations
from pathlib import Path
from typing import cast

import numpy as np

from ensue.audit.baselines import length_lead, stacked
from ensue.audit.datasets import audit_dataset
from ensue.audit.neutral import cue_neutral
from ensue.audit.store import PairedTest, RunFindings, remembered
from ensue.datasets.grouped_runs import RunReader
from ensue.metrics.accuracy import is_right
from ensue.metrics.classification import Runs
from ensue.metrics.significance import compare_runs, holm
from ensue.records.cues import CONTEXT_FREE, NEUTRAL, OVERLAP, STACK
from ensue.records.digests import digest
from ensue.records.items import Item, read_items
from ensue.records.predictions import Prediction, predictions_of, read_predictions
from ensue.records.specs import AuditedRun, RunAudit
from ensue.sources.checkpoints import model_identity

# The names and predictions of two models, and the metric.
Pair = tuple[str, str, Runs, Runs, str]
BALANCED = "length-balanced"
BANDS = 10
ITEMS_PER_BAND = 20


def audit_runs(spec: RunAudit) -> RunFindings:
    """Missing runs are passed over."""
    runs = [run for run in spec["runs"] if run["predictions"]]
    files = [file for run in runs for file in run["predictions"]]
    files += [file for dataset in spec["datasets"].values() for file in dataset["files"].values()]
    files += dict.fromkeys(run["design"]["items"] for run in runs if "design" in run)
    encoder = Path(spec["settings"].get("encoder", ""))
    identity = [runs, spec["metric"], spec["settings"], encoder.is_file() and model_identity(encoder)]
    return remembered(Path(spec["store"]), files, identity, lambda: _audit(runs, spec))


def compare(pairs: Sequence[Pair], alpha: float) -> list[PairedTest]:
    """Test each pair, and correct for testing them all."""
    tests = [compare_runs(first, second, metric) for _, _, first, second, metric in pairs]
    adjusted = holm([test.p for test in tests])
    found = [
        {"first": first, "second": second, "metric": metric, "n": len(runs.groups), **asdict(test)}
        | {"p_holm": p, "significant": p < alpha}
        for (first, second, runs, _, metric), test, p in zip(pairs, tests, adjusted, strict=True)
    ]
    return cast(list[PairedTest], found)


def predictions_in(files: Sequence[str]) -> list[list[Prediction]]:
    return [read_predictions(Path(file)) for file in files]


def _audit(runs: Sequence[AuditedRun], spec: RunAudit) -> RunFindings:
    metric, settings = spec["metric"], spec["settings"]

    neutralised: dict[str, None] = {}

    @cache
    def cues_of(folder: str) -> tuple[dict[str, set[str]], str, list[Prediction]]:
        dataset = spec["datasets"][folder]
        audit, items = audit_dataset(dataset, settings), read_items(Path(dataset["files"]["test"]))
        scores = {name: list(map(tuple, cue["scores"])) for name, cue in audit["cues"].items()}
        chosen = {name: scores[name] for name in settings.get("cues", CONTEXT_FREE) if name in scores}
        neutralised.update(dict.fromkeys(chosen))
        baselines = {name: predictions_of(items, each) for name, each in scores.items()}
        neutral = cue_neutral(items, stacked(chosen, items, audit["held_out"]) if chosen else scores[STACK])
        best = max(
            (name for name in scores if name != OVERLAP),
            key=lambda name: audit["cues"][name]["guessing_ties"][0],
        )
        places = {**subsets(items, baselines), NEUTRAL: neutral}
        return {name: {items[at].id for at in kept} for name, kept in places.items()}, best, baselines[best]

    reader = RunReader()
    predictions = {run["label"]: reader.runs(run["predictions"], run.get("design")) for run in runs}
    scores = {}
    pairs: list[Pair] = []
    for run in runs:
        label, (ids, cue, baseline) = run["label"], cues_of(run["dataset"])
        own = predictions[label]
        scores[label] = {name: own.on_items(kept).estimate(metric) for name, kept in ids.items()}
        # Under `limit`, a run has answered only some.
        answered = {each.item for each in own.predictions[0]}
        guessed = [_guessing(each) for each in baseline if each.item in answered]
        pairs.append((label, f"cue: {cue}", own, Runs([guessed], own.groups), metric))
    for one, other in _neighbours(runs):
        first, second = (
            predictions[one].shared_with(predictions[other]),
            predictions[other].shared_with(predictions[one]),
        )
        if first.groups:
            pairs.append((one, other, first, second, metric))
    return {"cues": list(neutralised), "scores": scores, "comparisons": compare(pairs, settings["alpha"])}


def _guessing(baseline: Prediction) -> Prediction:
    """Ties would make a baseline easy to beat. It answers twice, giving them to the first and to the last."""
    if len(baseline.scores) == 1:
        return baseline
    answers = (
        tuple(score + nudge * at for at, score in enumerate(baseline.scores)) for nudge in (-1e-8, 1e-8)
    )
    return replace(baseline, rotations=tuple(answers))


def _neighbours(runs: Sequence[AuditedRun]) -> Iterator[tuple[str, str]]:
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
            found[f"{cue} {name}"] = [at for at, each in enumerate(predictions) if is_right(each) == wanted]
    return found


def length_balanced(items: Sequence[Item]) -> list[int]:
    """Keep as many items as possible while length says nothing of the answer.

    Stories fall into bands by how much their endings differ in length, and each band keeps as many
    with the right ending longer as shorter. Pairs fall into bands by the target's length, and each
    band keeps as many of one label as of the other.
    """
    is_ranked = len(items[0].candidates) > 1
    signed = np.array(
        [
            length_lead(item) if is_ranked else len(item.candidates[0]) * (2 * item.labels[0] - 1)
            for item in items
        ]
    )
    sizes, count = abs(signed), min(BANDS, max(1, len(items) // ITEMS_PER_BAND))
    bands = np.searchsorted(np.quantile(sizes, np.arange(1, count) / count), sizes)
    sides: dict[int, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    # The draw depends on ids alone, so every model is scored on the same items.
    for at in sorted(np.flatnonzero(signed).tolist(), key=lambda at: digest(items[at].id, 16)):
        sides[bands[at]][int(signed[at] > 0)].append(at)
    matched = [at for band in sides.values() for pair in zip(*band, strict=False) for at in pair]
    return sorted([*matched, *np.flatnonzero(signed == 0).tolist()])
