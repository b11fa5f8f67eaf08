"""The power of the paired test. The simulations are the quick form of benchmarks/power.py."""

import runpy

import numpy as np
import pytest

from ensue.metrics.metric import metric_named
from ensue.metrics.power import assumed_design, detectable, needed_items, needed_levels, observed_design
from toys import ROOT

SIMULATION = runpy.run_path(str(ROOT / "benchmarks/power.py"))
Setting = SIMULATION["Setting"]


def design_of(setting):
    scores = SIMULATION["scores"](setting, 0, np.random.default_rng(0))
    return observed_design(*scores, metric_named("accuracy"))


@pytest.mark.parametrize(
    "setting",
    [Setting(200), Setting(600, group=10), Setting(600, seeds=5, spread=2), Setting(400, metric="f1")],
)
def test_the_paired_test_finds_a_detectable_difference_four_times_in_five(setting):
    check = SIMULATION["check"](setting, trials=200, pilots=5)
    assert SIMULATION["agrees"](check.found, 200), check
    assert SIMULATION["agrees"](check.found_with_needed, 200), check


def test_independent_items_need_as_many_as_mcnemars_test_does():
    design = assumed_design(list(map(str, range(1000))), 0.25)
    assert needed_items(design, 2, 0.05) == pytest.approx((1.96 + 0.8416) ** 2 * 0.25 / 0.02**2, rel=0.01)
    assert needed_items(design, detectable(design, 0.05), 0.05) == pytest.approx(1000, rel=0.01)


def test_copies_of_items_detect_nothing_more():
    groups = list(map(str, range(200)))
    once, often = (detectable(assumed_design(each, 0.25), 0.05) for each in (groups, groups * 5))
    assert often == pytest.approx(once, rel=0.02)


def test_four_groups_detect_nothing():
    assert detectable(assumed_design(list("abcd") * 50, 0.25), 0.05) is None


def test_no_number_of_items_makes_up_for_seeds_that_differ():
    design = design_of(Setting(20_000, seeds=3, spread=2))
    assert needed_items(design, 2, 0.05) is None
    seeds = needed_levels(design, "seeds", 2, 0.05)
    assert detectable(design.with_levels("seeds", seeds), 0.05) <= 2.01
    assert detectable(design.with_levels("seeds", seeds - 1), 0.05) > 2
