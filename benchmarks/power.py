"""Check by simulation that Ensue's paired test finds a `detectable` difference 80% of the time.

    python benchmarks/power.py [--trials 400]

For each setting, some pilot studies give the detectable difference and the needed items, as a user's table
would. Then the test is run on new test sets and runs that truly differ by that much. It fails if a setting
misses the target by more than luck explains.
"""

import argparse
import math
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.random import Generator

from ensue.metrics.computation import score_of_matrices
from ensue.metrics.metric import Metric, metric_named
from ensue.metrics.power import POWER, detectable, needed_items, observed_design, point_of
from ensue.metrics.scores import Score, mean_score
from ensue.metrics.significance import difference

ALPHA = 0.05
PILOTS = 21
# How far the test's real power may lie from `POWER`, before the simulation's own error.
TOLERANCE = 0.06


@dataclass(frozen=True)
class Setting:
    """On a share of the groups, `contested`, one model is right and the other wrong. They agree on the rest.

    In half of the groups all items have the same luck. A seed's luck is its own on half of the contested
    items, and `spread` is the standard deviation of the seeds' true scores, in points.
    """

    items: int
    group: int = 1
    seeds: int = 1
    spread: float = 0
    contested: float = 0.3
    metric: str = "accuracy"


class Check(NamedTuple):
    """A difference in points, and the items that one 1.25 times as large needs. Each was `found` so often."""

    detectable: float
    found: float
    needed: int
    found_with_needed: float


def settings() -> Iterator[Setting]:
    runs = [(1, 0), (2, 0), (3, 0), (3, 1), (5, 1), (10, 2)]
    for (items, group), (seeds, spread) in product([(300, 1), (2000, 1), (2000, 5), (2000, 20)], runs):
        yield Setting(items, group, seeds, spread)
    yield Setting(100, contested=0.5)
    yield Setting(1000, contested=0.05)
    yield Setting(1000, metric="f1")
    yield Setting(1000, group=5, seeds=3, spread=1, metric="f1")


def scores(setting: Setting, gap: float, rng: Generator) -> tuple[Score, Score]:
    """Draw a test set, and the runs of two models of which the first is better by `gap` points."""
    groups = np.arange(setting.items) // setting.group
    count = groups[-1] + 1
    is_clustered = (rng.random(count) < 0.5)[groups, None]

    def luck(columns: int = 1) -> np.ndarray:
        of_groups, of_items = rng.random((count, columns)), rng.random((len(groups), columns))
        return np.where(is_clustered, of_groups[groups], of_items)

    is_contested, is_easy = luck() < setting.contested, luck() < 0.7
    shared, has_own_luck = luck(), luck() < 0.5
    truths = rng.integers(2, size=setting.items)
    pair = []
    for lead, common in ((gap / 2, shared), (-gap / 2, 1 - shared)):
        leads = lead + setting.spread * rng.standard_normal(setting.seeds)
        draws = np.where(has_own_luck, luck(setting.seeds), common)
        right = np.where(is_contested, draws < 0.5 + leads / 100 / setting.contested, is_easy)
        pair.append(_measured(right[:, None, :], truths, groups, metric_named(setting.metric)))
    return pair[0], pair[1]


def _measured(right: np.ndarray, truths: np.ndarray, groups: np.ndarray, metric: Metric) -> Score:
    if metric.name == "accuracy":
        return mean_score(100 * right, groups, metric.scale)
    matrices, items = np.zeros((*right.shape, 2, 2)), np.arange(len(truths))
    matrices[items, :, :, truths, truths] = right
    matrices[items, :, :, truths, 1 - truths] = ~right
    return score_of_matrices(metric, matrices, groups)


def how_often_found(setting: Setting, gap: float, trials: int, rng: Generator) -> float:
    tests = [difference(*scores(setting, gap, rng)) for _ in range(trials)]
    return sum(test.value > 0 and test.p < ALPHA for test in tests) / trials


def check(setting: Setting, trials: int, pilots: int = PILOTS) -> Check:
    """A few seeds tell their spread only roughly, so the median of the pilots is what is checked."""
    rng, metric = np.random.default_rng(crc32(repr(setting).encode())), metric_named(setting.metric)
    point = point_of(metric.scale)
    designs = [observed_design(*scores(setting, 2, rng), metric) for _ in range(pilots)]
    gaps = [detectable(design, ALPHA) or math.inf for design in designs]
    median = np.argsort(gaps)[pilots // 2]
    gap = gaps[median] / point
    needed = needed_items(designs[median], 1.25 * gap * point, ALPHA)
    assert needed is not None
    found = how_often_found(setting, gap, trials, rng)
    return Check(gap, found, needed, how_often_found(replace(setting, items=needed), 1.25 * gap, trials, rng))


def agrees(found: float, trials: int) -> bool:
    return abs(found - POWER) <= TOLERANCE + 2 * math.sqrt(POWER * (1 - POWER) / trials)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=400)
    trials, rates = parser.parse_args().trials, []
    print("| metric | items | group | seeds | spread | contested | detectable | found | needed | found |")
    print("|---" * 10 + "|")
    for each in settings():
        result = check(each, trials)
        rates += [result.found, result.found_with_needed]
        print(
            f"| {each.metric} | {each.items:,} | {each.group} | {each.seeds} | {each.spread} "
            f"| {each.contested:.0%} | {result.detectable:.1f} | {result.found:.0%} "
            f"| {result.needed:,} | {result.found_with_needed:.0%} |"
        )
    print(f"\nFound: {np.mean(rates):.1%} on average, from {min(rates):.0%} to {max(rates):.0%}.")
    sys.exit(0 if all(agrees(rate, trials) for rate in rates) else "A setting misses the target.")


if __name__ == "__main__":
    main()
