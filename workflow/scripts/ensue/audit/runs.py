"""The runs of one table: their scores on parts of the test set, and the differences between them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from functools import cache
from itertools import combinations
from pathlib import Path
from typing import Any

from ensue.audit.datasets import audit_dataset
from ensue.audit.store import remembered
from ensue.audit.subsets import subsets
from ensue.metrics.classification import METRICS, measures, tally
from ensue.metrics.intervals import interval
from ensue.metrics.significance import Runs, holm, paired_test, resamples_for
from ensue.records.items import read_items
from ensue.records.predictions import Prediction, predictions_of, read_predictions

Planned = Mapping[str, Any]
# The names and predictions of two models, and the metric.
Pair = tuple[str, str, Runs, Runs, str]


def audit_runs(layout: Planned) -> dict[str, Any]:
    """`layout` is what `ensue.studies.audit` planned for a table. Missing runs are passed over."""
    runs = [run for run in layout["runs"] if run["predictions"]]
    files = [file for run in runs for file in run["predictions"]]
    files += [file for dataset in layout["datasets"].values() for file in dataset["files"].values()]
    identity = [runs, layout["metric"], layout["settings"]]
    found: dict[str, Any] = remembered(Path(layout["store"]), files, identity, lambda: _audit(runs, layout))
    return found


def compare(pairs: Sequence[Pair], alpha: float) -> list[dict[str, Any]]:
    """Test each pair, and correct for testing them all."""
    resamples = resamples_for(len(pairs), alpha)
    tests = [paired_test(first, second, metric, resamples) for _, _, first, second, metric in pairs]
    return [
        {"first": first, "second": second, "metric": metric, "n": len(runs[0]), **asdict(test)}
        | {"p_holm": p, "significant": p < alpha}
        for (first, second, runs, _, metric), test, p in zip(
            pairs, tests, holm([test.p for test in tests]), strict=True
        )
    ]


def predictions_in(files: Sequence[str]) -> Runs:
    return [read_predictions(Path(file)) for file in files]


def _audit(runs: Sequence[Planned], layout: Planned) -> dict[str, Any]:
    metric, settings = layout["metric"], layout["settings"]

    @cache
    def cues_of(folder: str) -> tuple[dict[str, list[int]], str, Runs]:
        dataset = layout["datasets"][folder]
        cues, items = audit_dataset(dataset, settings)["cues"], read_items(Path(dataset["files"]["test"]))
        baselines = {
            name: predictions_of(items, list(map(tuple, cue["scores"]))) for name, cue in cues.items()
        }
        best = max(cues, key=lambda name: cues[name]["guessing_ties"][0])
        return subsets(items, baselines), best, _guessing(baselines[best])

    predictions = {run["label"]: predictions_in(run["predictions"]) for run in runs}
    scores = {}
    pairs: list[Pair] = []
    for run in runs:
        label, (places, cue, baseline) = run["label"], cues_of(run["dataset"])
        scores[label] = {name: _score(predictions[label], kept, metric) for name, kept in places.items()}
        pairs.append((label, f"cue: {cue}", predictions[label], baseline, metric))
    pairs += [(one, other, predictions[one], predictions[other], metric) for one, other in _neighbours(runs)]
    return {"scores": scores, "comparisons": compare(pairs, settings["alpha"])}


def _guessing(baseline: Sequence[Prediction]) -> Runs:
    """Ties would make a baseline easy to beat. One run gives them to the first candidate, one to the last."""
    if len(baseline[0].scores) == 1:
        return [baseline]
    return [
        [
            replace(each, scores=tuple(score + nudge * at for at, score in enumerate(each.scores)))
            for each in baseline
        ]
        for nudge in (-1e-8, 1e-8)
    ]


def _neighbours(runs: Sequence[Planned]) -> Iterator[tuple[str, str]]:
    """Runs in one row or one column that answered the same items."""
    for one, other in combinations(runs, 2):
        in_line = one["row"] == other["row"] or one["column"] == other["column"]
        if in_line and one["dataset"] == other["dataset"] and one["predictions"] != other["predictions"]:
            yield one["label"], other["label"]


def _score(runs: Runs, kept: Sequence[int], metric: str) -> dict[str, Any]:
    if not kept:
        return {"n": 0}
    tallies, index = tally(runs)[list(kept)], METRICS.index(metric)
    values = measures(tallies.sum(0))[:, index]
    documents = [runs[0][at].document for at in kept]
    low, high = interval(tallies, documents, lambda confusions: measures(confusions)[..., index].mean(-1))
    spread = {"std": float(values.std()) if len(runs) > 1 else None, "runs": len(runs)}
    return {
        "value": float(values.mean()),
        **spread,
        "n": len(kept),
        "ci_low": float(low),
        "ci_high": float(high),
    }
