"""What each test set can detect, and what would help: from a table's runs, or under an assumption."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from ensue.audit.run_comparisons import has_score, neighbours
from ensue.datasets.grouped_runs import RunReader, is_one_seed
from ensue.datasets.groups import groups_of
from ensue.metrics.intervals import ROUNDING
from ensue.metrics.metric import Metric, metric_named
from ensue.metrics.power import (
    MOST_LEVELS,
    Design,
    assumed_design,
    detectable,
    needed_items,
    needed_levels,
    observed_design,
    point_of,
)
from ensue.metrics.significance import paired_scores
from ensue.records.items import read_items
from ensue.records.specs import AuditedRun, PowerSettings, RunAudit
from ensue.tasks import GRADED

FACTORS = ("seeds", "templates")


@dataclass(frozen=True)
class SetPower:
    """Differences are in points. Where `detectable` or `needed` is None, `advice` says why.

    `pair` has the runs that the figures are of, and is empty under an assumption. `corrected` is what is
    detectable after the correction for all the table's tests, and `noisiest` what is between its least alike
    models. `seeds` is the number of seeds that would do with the items at hand.
    """

    test: str
    metric: str
    n: int
    advice: str
    basis: str = ""
    groups: float | None = None
    detectable: float | None = None
    needed: int | None = None
    seeds: int | None = None
    corrected: float | None = None
    noisiest: float | None = None
    pair: Sequence[AuditedRun] = ()


class _Pair(NamedTuple):
    runs: Sequence[AuditedRun]
    design: Design


def table_power(spec: RunAudit, settings: PowerSettings) -> list[SetPower]:
    """One for each test set that the table has runs on."""
    metric, reader = metric_named(spec["metric"]), RunReader()
    runs = {run["label"]: run for run in spec["runs"] if run["predictions"]}
    compared = [(runs[one], runs[other]) for one, other in neighbours(list(runs.values()))]
    # The table of significance also tests each run against a cue, unless it is of rated texts.
    tests = len(compared) if spec["task"] == GRADED.name else len(compared) + len(runs)
    pairs = defaultdict(list)
    for pair in compared:
        if design := _design(pair, metric, reader):
            pairs[pair[0]["dataset"]].append(_Pair(pair, design))
    powers = []
    for folder, run in {run["dataset"]: run for run in runs.values()}.items():
        name, own = spec["datasets"][folder]["name"], reader.runs(run["predictions"], run.get("design"))
        if pairs[folder]:
            powers.append(_observed(name, pairs[folder], metric, settings, tests))
        elif spec["task"] == GRADED.name:
            advice = f"It takes two models that differ in their {metric.label} to tell."
            powers.append(SetPower(name, metric.name, len(own.groups), advice))
        else:
            powers.append(_assumed(name, own.groups, settings))
    return powers


def assumed_power(name: str, test: Path, settings: PowerSettings) -> SetPower:
    """For a test set of stories or pairs, before any model has run."""
    return _assumed(name, groups_of(read_items(test)), settings)


def _design(pair: Sequence[AuditedRun], metric: Metric, reader: RunReader) -> Design | None:
    """Two models that score alike on every item tell nothing about any that differ."""
    one, other = (reader.runs(run["predictions"], run.get("design")) for run in pair)
    first, second = one.shared_with(other), other.shared_with(one)
    if not has_score(first, metric) or not has_score(second, metric):
        return None
    design = observed_design(*paired_scores(first, second, metric), metric)
    return design if design.disagreement > (ROUNDING * design.span) ** 2 else None


def _observed(
    name: str, pairs: Sequence[_Pair], metric: Metric, settings: PowerSettings, tests: int
) -> SetPower:
    in_order = sorted(pairs, key=lambda pair: pair.design.variance)
    runs, design = in_order[len(in_order) // 2]
    alpha, point = settings["alpha"], point_of(metric.scale)
    basis = "the only pair of models" if len(pairs) == 1 else f"the median of {len(pairs)} pairs of models"
    if any(is_one_seed(run["predictions"], run.get("design")) for run in runs):
        basis += ", with one seed"
    difference = settings["difference"] * point
    power = SetPower(
        test=name,
        metric=metric.name,
        n=round(design.items),
        advice=f"{metric.label} moves in jumps, so Ensue cannot say how many items are needed.",
        basis=basis,
        groups=design.groups,
        detectable=_in_points(detectable(design, alpha), point),
        corrected=_in_points(detectable(design, alpha / tests), point),
        noisiest=_in_points(detectable(in_order[-1].design, alpha), point),
        pair=runs,
    )
    # A metric that a plain jackknife does not suit, such as a ranking of a few systems, moves in jumps.
    if hasattr(metric.module, "score_without"):
        return power
    needed = _needed(design, difference, alpha)
    seeds = needed_levels(design, "seeds", difference, alpha) if design.levels("seeds") > 1 else None
    return replace(
        power, needed=needed, seeds=seeds, advice=" ".join(_advice(design, needed, point, settings))
    )


def _assumed(name: str, groups: Sequence[str], settings: PowerSettings) -> SetPower:
    design, alpha = assumed_design(groups, settings["disagreement"] / 100), settings["alpha"]
    needed = _needed(design, settings["difference"], alpha)
    basis = f"the assumption that two runs disagree on {settings['disagreement']:g}% of the items"
    if len(set(groups)) < len(groups):
        basis += ", and treat the items of a group alike"
    return SetPower(
        test=name,
        metric="accuracy",
        n=len(groups),
        advice=" ".join(_advice(design, needed, 1, settings)),
        basis=basis,
        groups=design.groups,
        detectable=detectable(design, alpha),
        needed=needed,
    )


def _needed(design: Design, difference: float, alpha: float) -> int | None:
    return None if _is_one_group(design) else needed_items(design, difference, alpha)


def _is_one_group(design: Design) -> bool:
    return design.groups < 1 + ROUNDING**0.5


def _advice(design: Design, needed: int | None, point: float, settings: PowerSettings) -> Iterator[str]:
    alpha, difference = settings["alpha"], settings["difference"] * point
    goal = f"a difference of {points(settings['difference'])}"
    if _is_one_group(design):
        yield "All its items form one group, so no difference can be significant. Add unrelated items."
        return
    if needed is not None and needed <= design.items:
        yield f"It is large enough for {goal}."
        return
    factor = _most_helpful(design, alpha)
    if detectable(design, alpha) is None and not factor:
        yield "It has too few groups of items to detect any difference."
    if needed is not None:
        yield f"For {goal}, it would need {needed:,} items."
    elif design.spreads:
        factor = factor or max(design.spreads, key=lambda each: each.observed - each.noise).name
        yield f"No number of items is enough for {goal}, as the scores vary too much between {factor}."
    else:
        yield f"No number of items is enough for {goal}."
    if factor:
        yield from _with_more(design, factor, difference, alpha)


def _most_helpful(design: Design, alpha: float) -> str:
    """The factor whose doubling detects a smaller difference than doubling the items does, if any."""
    doubled = {"": design.with_items(2 * design.items)}
    doubled |= {name: design.with_levels(name, 2 * design.levels(name)) for name in FACTORS}
    varied = ["", *(name for name in FACTORS if design.levels(name) > 1)]
    if len(varied) == 1:
        return ""
    return min(varied, key=lambda name: detectable(doubled[name], alpha) or design.span)


def _with_more(design: Design, factor: str, difference: float, alpha: float) -> Iterator[str]:
    yield f"More {factor} would help more than more items."
    if levels := needed_levels(design, factor, difference, alpha):
        yield f"With {levels} {factor}, the items at hand would do."
        return
    levels = design.levels(factor)
    while (levels := 2 * levels) <= MOST_LEVELS:
        if items := needed_items(design.with_levels(factor, levels), difference, alpha):
            yield f"With {levels} {factor}, {items:,} items would do."
            return


def points(number: float) -> str:
    return "1 point" if number == 1 else f"{number:g} points"


def _in_points(difference: float | None, point: float) -> float | None:
    return None if difference is None else difference / point
