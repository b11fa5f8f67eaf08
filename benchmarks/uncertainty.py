"""Check by simulation that intervals cover the truth, and that tests find real differences and no others.

    python benchmarks/uncertainty.py [--trials 100]

It prints the tables of docs/reference/statistics.md.
It fails if a setting misses a target by more than luck explains.
"""

import argparse
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, product
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaincinv
from scipy.stats import binom

from ensue.metrics.computation import score_of_matrices
from ensue.metrics.intervals import interval_of
from ensue.metrics.metric import metric_named
from ensue.metrics.scores import Array, Score, mean_score
from ensue.metrics.significance import difference

ACCURACY, F1 = metric_named("accuracy"), metric_named("f1")
LEAST_COVERAGE, MOST_FALSE_FINDINGS, LEAST_POWER = 0.92, 0.09, 0.90
# The chance that a run of the whole script fails although every setting meets its targets.
FALSE_ALARM = 0.01


@dataclass(frozen=True)
class Setting:
    """Accuracy and spreads are in points. A spread is the standard deviation of runs' true accuracies.

    Whether a run gets an item right is decided by a random draw. `shared` is the chance that all runs of a
    model use one draw for a group, as runs tend to agree on what is hard. `clustering` is the chance that
    all items of a group use one draw. `positive` is the share of pairs that belong, for macro F1.
    """

    items: int = 200
    accuracy: float = 75
    seeds: int = 3
    spread: float = 2
    group: int = 1
    clustering: float = 0.5
    shared: float = 0.5
    templates: int = 1
    template_spread: float = 0
    other_seeds: int | None = None
    has_unequal_groups: bool = False
    positive: float | None = None


class Rates(NamedTuple):
    """Of `trials`, each with one interval and one test between equal models. `width` is the median."""

    trials: int
    coverage: float
    false_findings: float
    width: float


def grid() -> Iterator[Setting]:
    sizes = product((20, 100, 500, 2000), (50, 75, 90, 99), (1, 2, 3, 5), (0, 1, 3), (1, 5, 20))
    for items, accuracy, seeds, spread, group in sizes:
        # With one seed, the truth is that run's score, whatever the spread.
        if seeds > 1 or spread == 0:
            yield Setting(items, accuracy, seeds, spread, group)


def harder_cases() -> dict[str, list[Setting]]:
    def varied(**values: Sequence[object]) -> list[Setting]:
        combinations = (dict(zip(values, each, strict=True)) for each in product(*values.values()))
        return [Setting(**each) for each in combinations]  # type: ignore[arg-type]

    usual = {"items": (100, 1000), "accuracy": (60, 95)}
    return {
        "macro F1, with 50 or 90% positive": varied(
            **usual, seeds=(1, 3), group=(1, 10), positive=(0.5, 0.9)
        ),
        "groups of unequal size": varied(**usual, seeds=(1, 3), group=(5, 20), has_unequal_groups=(True,)),
        "2 to 6 groups, each all right or all wrong": varied(
            items=(40, 60, 80, 100, 120), accuracy=(50, 90), seeds=(1,), group=(20,), clustering=(1,)
        ),
        "groups whose items are nearly independent": varied(
            **usual, seeds=(1, 3), group=(20,), clustering=(0, 0.1)
        ),
        "runs that share all their luck, or none": varied(**usual, seeds=(2, 3), spread=(3,), shared=(0, 1)),
        "1 to 3 seeds against 5": varied(**usual, seeds=(1, 2, 3), other_seeds=(5,), spread=(3,)),
        "2 or 4 templates with a spread of 3": varied(
            **usual, seeds=(1, 3), templates=(2, 4), template_spread=(3,)
        ),
    }


def closely(setting: Setting, trials: int) -> Rates:
    """A setting that comes within a point of a target is simulated anew, with ten times the trials."""
    rates = simulate(setting, trials)
    if rates.coverage < LEAST_COVERAGE + 0.01 or rates.false_findings > MOST_FALSE_FINDINGS - 0.01:
        return simulate(setting, 10 * trials)
    return rates


def simulate(setting: Setting, trials: int) -> Rates:
    rng = _generator(setting, trials)
    other = replace(setting, seeds=setting.other_seeds or setting.seeds)
    truth, covered, found, widths = _truth(setting), 0, 0, []
    for _ in range(trials):
        first, second = _scores([setting, other], rng)
        low, high = interval_of(first)
        if low <= truth <= high:
            covered += 1
        if difference(first, second).p < 0.05:
            found += 1
        widths.append(100 * (high - low) / first.scale.span)
    return Rates(trials, covered / trials, found / trials, float(np.median(widths)))


def power(setting: Setting, gap: float, trials: int) -> float:
    """How often a model that is better by `gap` points is found to be."""
    rng = _generator(setting, trials)
    better = replace(setting, accuracy=setting.accuracy + gap)
    tests = [difference(*_scores([better, setting], rng)) for _ in range(trials)]
    return sum(test.value > 0 and test.p < 0.05 for test in tests) / trials


def is_below(rate: float, target: float, trials: int, checks: int) -> bool:
    """Whether it is further below the target than luck explains in so many checks."""
    return bool(binom.cdf(round(rate * trials), trials, target) < FALSE_ALARM / checks)


def misses_a_target(rates: Rates, checks: int) -> bool:
    covers_too_rarely = is_below(rates.coverage, LEAST_COVERAGE, rates.trials, checks)
    finds_too_often = is_below(1 - rates.false_findings, 1 - MOST_FALSE_FINDINGS, rates.trials, checks)
    return covers_too_rarely or finds_too_often


def _generator(setting: Setting, trials: int) -> np.random.Generator:
    """Each simulation has its own seed, so that one lucky stream of draws does not flatter them all."""
    return np.random.default_rng(crc32(repr((setting, trials)).encode()))


def _truth(setting: Setting) -> float:
    if setting.positive is None:
        return setting.accuracy
    right = setting.accuracy / 100
    confusion = np.array([[1 - setting.positive], [setting.positive]]) * [
        [right, 1 - right],
        [1 - right, right],
    ]
    return float(F1.module.confusion_score(confusion))


def _scores(models: Sequence[Setting], rng: np.random.Generator) -> list[Score]:
    """Draw a test set, and measure each model's runs on it."""
    setting = models[0]
    groups = np.arange(setting.items) // setting.group
    if setting.has_unequal_groups:
        sizes = rng.lognormal(sigma=1, size=groups[-1] + 1)
        groups = rng.choice(len(sizes), setting.items, p=sizes / sizes.sum())
    truths = np.ones(setting.items, dtype=int)
    if setting.positive is not None:
        truths = (rng.random(setting.items) < setting.positive).astype(int)
    scores = []
    for model in models:
        right = _draws(model, groups, rng) < _true_accuracies(model, rng)
        if model.positive is None:
            scores.append(mean_score(100 * right, groups, ACCURACY.scale))
            continue
        tallies = np.zeros((*right.shape, 2, 2))
        everywhere = np.arange(setting.items)
        tallies[everywhere, :, :, truths, truths] = right
        tallies[everywhere, :, :, truths, 1 - truths] = ~right
        scores.append(score_of_matrices(F1, tallies, groups))
    return scores


def _draws(setting: Setting, groups: NDArray[np.integer], rng: np.random.Generator) -> Array:
    """Uniform draws at `[item, template, seed]`, which the items of a group and the runs partly share."""
    count, runs = groups.max() + 1, (setting.templates, setting.seeds)
    of_items, of_groups = rng.random((len(groups), *runs)), rng.random((count, *runs))
    is_clustered = rng.random((count, 1, 1)) < setting.clustering
    draws = np.where(is_clustered[groups], of_groups[groups], of_items)
    is_shared = rng.random((count, 1, 1)) < setting.shared
    return np.where(is_shared[groups], draws[:, :1, :1], draws)


def _true_accuracies(setting: Setting, rng: np.random.Generator) -> Array:
    """Shares at `[template, seed]`. Near 100%, most runs are nearly perfect and a few are far below."""

    def around(means: Array, spread: float, quantiles: Array) -> Array:
        if spread == 0 or quantiles.size == 1:
            return means + np.zeros_like(quantiles)
        means = np.clip(means, 1e-6, 1 - 1e-6)
        concentration = np.maximum(1, means * (1 - means) / (spread / 100) ** 2 - 1)
        return betaincinv(means * concentration, (1 - means) * concentration, quantiles)

    mean = np.array(setting.accuracy / 100)
    of_templates = around(mean, setting.template_spread, rng.random((setting.templates, 1)))
    # A seed is as lucky under one template as under another.
    return around(of_templates, setting.spread, rng.random((1, setting.seeds)))


def _print_rates(corner: str, rows: Mapping[str, Sequence[Rates]]) -> None:
    print(f"\n| {corner} | settings | coverage: mean | lowest | false findings: mean | highest |")
    print("|---|---|---|---|---|---|")
    for label, own in rows.items():
        coverage = [100 * each.coverage for each in own]
        found = [100 * each.false_findings for each in own]
        figures = [np.mean(coverage), min(coverage), np.mean(found), max(found)]
        print(f"| {label} | {len(own)} | {' | '.join(f'{each:.1f}' for each in figures)} |")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=100, help="for each setting")
    trials = parser.parse_args().trials
    cases = harder_cases()
    rates = {setting: closely(setting, trials) for setting in chain(grid(), *cases.values())}
    rows = defaultdict(list)
    labels = {"items": "{:,} items", "accuracy": "accuracy {}", "seeds": "seeds: {}"}
    labels |= {"spread": "spread {}", "group": "groups of {}"}
    for name, label in labels.items():
        for setting in grid():
            rows[label.format(getattr(setting, name))].append(rates[setting])
    _print_rates("with", rows)
    _print_rates("harder case", {name: [rates[each] for each in own] for name, own in cases.items()})
    missed = [f"{setting}: {own}" for setting, own in rates.items() if misses_a_target(own, 2 * len(rates))]

    print("\n| accuracies | spread | runs share no luck | half of it | all |\n|---|---|---|---|---|")
    for accuracy, gap, spread in [(50, 10, 2), (70, 10, 2), (85, 10, 2), (70, 5, 2), (70, 5, 0)]:
        settings = [Setting(1000, accuracy, 3, spread, shared=shared) for shared in (0, 0.5, 1)]
        powers = [power(setting, gap, 5 * trials) for setting in settings]
        print(
            f"| {accuracy} and {accuracy + gap} | {spread} | {' | '.join(f'{100 * p:.1f}' for p in powers)} |"
        )
        if gap == 10 and is_below(min(powers), LEAST_POWER, 5 * trials, checks=9):
            missed.append(f"{settings[0]}: a gap of {gap} is found too rarely")
    for line in missed:
        print(f"Missed: {line}", file=sys.stderr)
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
