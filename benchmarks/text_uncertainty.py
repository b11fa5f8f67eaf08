"""How often intervals of rated texts cover the truth, and how often a test tells equal measures apart.

Each source has a text by each of the same systems. A measure errs on whole sources, and on single texts.
"""

import argparse
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ensue.metrics.computation import value_of
from ensue.metrics.metric import METRICS, metric_named
from ensue.metrics.model_runs import Runs
from ensue.metrics.scores import UndefinedScoreError
from ensue.metrics.significance import compare_runs
from ensue.records.predictions import Prediction
from ensue.records.rated import Rated
from ensue.tasks import GRADED

# The truth is measured on this many texts, and with this many seeds.
ALL_TEXTS, ALL_SEEDS = 12_000, 12


class Setting(NamedTuple):
    """`noise` is the size of a measure's errors. With several `seeds`, it differs from one to the next."""

    sources: int
    systems: int
    noise: float
    seeds: int = 1


SETTINGS = (
    Setting(5, 8, 1.0),
    Setting(20, 5, 0.3),
    Setting(20, 5, 2.0),
    Setting(12, 16, 1.0),
    Setting(12, 4, 1.0, seeds=3),
    Setting(40, 1, 1.0),
    Setting(60, 3, 1.0),
)


def measures(setting: Setting, rng: np.random.Generator, count: int) -> list[Runs]:
    """Draw a test set, and the runs of `count` measures that are equally good."""
    shape = (setting.sources, setting.systems)

    def errors() -> np.ndarray:
        return 0.7 * rng.normal(size=(setting.sources, 1)) + 0.7 * rng.normal(size=shape)

    quality = np.linspace(-0.6, 0.6, setting.systems) + errors()
    ratings = np.clip(np.round(3 + quality[..., None] + 0.5 * rng.normal(size=(*shape, 2))), 1, 5)
    words = np.round(60 + 5 * quality + 8 * errors())
    rated = {
        place: Rated(tuple(ratings[place].tolist()), int(words[place]), str(place[0]), str(place[1]))
        for place in np.ndindex(shape)
    }

    def run(spread: float) -> list[Prediction]:
        scores = quality + setting.noise * np.exp(spread) * errors()
        return [
            Prediction(str(at), own.source, (1,), (scores[at],), stated_task=GRADED.name, rated=own)
            for at, own in rated.items()
        ]

    def spreads() -> list[float]:
        if setting.seeds == ALL_SEEDS:
            drawn = np.sort(rng.normal(size=ALL_SEEDS * 1000)).reshape(ALL_SEEDS, -1).mean(axis=1)
        else:
            drawn = rng.normal(size=setting.seeds)
        return list(0.3 * drawn) if setting.seeds > 1 else [0.0]

    groups = [own.source for own in rated.values()]
    return [Runs(list(map(run, spreads())), groups) for _ in range(count)]


def simulate(setting: Setting, names: Sequence[str], trials: int) -> dict[str, tuple[float, float]]:
    """By metric, the percentages of intervals that cover the truth and of tests that find a difference."""
    rng, metrics = np.random.default_rng(0), list(map(metric_named, names))
    whole = setting._replace(
        sources=ALL_TEXTS // setting.systems, seeds=ALL_SEEDS if setting.seeds > 1 else 1
    )
    (everything,) = measures(whole, rng, 1)
    truths = {each.name: np.mean([value_of(each, run) for run in everything.predictions]) for each in metrics}
    defined, covered, found = Counter[str](), Counter[str](), Counter[str]()
    for _ in range(trials):
        first, second = measures(setting, rng, 2)
        for metric in metrics:
            try:
                estimates = [first.estimate(metric), second.estimate(metric)]
            except UndefinedScoreError:
                continue
            defined[metric.name] += 1
            for estimate in estimates:
                covered[metric.name] += int(estimate["ci_low"] <= truths[metric.name] <= estimate["ci_high"])
            found[metric.name] += int(compare_runs(first, second, metric).p < 0.05)
    return {name: (50 * covered[name] / count, 100 * found[name] / count) for name, count in defined.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=100)
    trials = parser.parse_args().trials
    names = [name for name, traits in METRICS.items() if GRADED.name in traits["tasks"]]
    for setting in SETTINGS:
        print(setting)
        fitting = [name for name in names if setting.systems > 1 or not name.endswith(("source", "systems"))]
        for name, (coverage, findings) in simulate(setting, fitting, trials).items():
            print(f"  {name:<24} coverage {coverage:5.1f}   false findings {findings:4.1f}", flush=True)


if __name__ == "__main__":
    main()
