"""The quick form of benchmarks/uncertainty.py: the corners of its grid, and some of its harder cases."""

import runpy

import pytest

from toys import ROOT

pytestmark = pytest.mark.slow

SIMULATION = runpy.run_path(str(ROOT / "benchmarks/uncertainty.py"))
Setting = SIMULATION["Setting"]
SETTINGS = [
    Setting(items=20, accuracy=50, seeds=1),
    Setting(items=20, accuracy=99, seeds=5, spread=3, group=20),
    Setting(items=100, accuracy=99, seeds=1),
    Setting(items=200, accuracy=50, seeds=1, group=10, clustering=1),
    Setting(items=500, accuracy=90, seeds=1, group=20),
    Setting(items=2000, accuracy=75, seeds=2, spread=3),
    Setting(items=2000, accuracy=50, seeds=3, spread=3),
    Setting(items=2000, accuracy=99, seeds=3, spread=3),
    Setting(items=2000, accuracy=90, seeds=5, spread=0, group=20),
    Setting(items=1000, seeds=2, other_seeds=5, spread=3),
    Setting(items=1000, seeds=3, spread=0, templates=2, template_spread=3),
    Setting(items=300, seeds=1, group=10, has_unequal_groups=True),
    Setting(items=300, seeds=3, group=5, positive=0.8),
]


@pytest.mark.parametrize("setting", SETTINGS)
def test_intervals_cover_the_truth_and_equal_models_rarely_differ(setting):
    rates = SIMULATION["simulate"](setting, 250)
    assert not SIMULATION["misses_a_target"](rates, checks=1), rates


def test_a_gap_of_ten_points_is_found():
    assert SIMULATION["power"](Setting(items=1000, accuracy=70, seeds=3, spread=2), 10, 500) >= 0.9
