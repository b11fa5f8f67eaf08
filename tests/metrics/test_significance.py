import random
from dataclasses import astuple
from itertools import chain

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom, binomtest
from sklearn.metrics import f1_score

from ensue.errors import EnsueError
from ensue.metrics.significance import holm, p_above_zero, paired_test
from ensue.records.predictions import Prediction


def run(rights, per_document=1):
    return [
        Prediction(str(at), str(at // per_document), (1, 0), (float(right), 0.5))
        for at, right in enumerate(rights)
    ]


def test_single_items_come_near_mcnemars_test():
    first, second = [1] * 20 + [0] * 9 + [1] * 71, [0] * 20 + [1] * 9 + [1] * 71
    found = paired_test([run(first)], [run(second)])
    assert found.value == pytest.approx(11)
    assert found.p == pytest.approx(binomtest(20, 29).pvalue - binom.pmf(20, 29, 0.5), abs=0.006)
    assert 0 <= found.low < 11 < found.high < 23


def test_a_lead_that_lies_in_two_documents_is_no_evidence():
    first, second = [1] * 100, [0] * 40 + [1] * 60
    assert paired_test([run(first)], [run(second)]).p < 0.001
    assert paired_test([run(first, 20)], [run(second, 20)]).p > 0.3


def test_a_run_does_not_differ_from_itself():
    found = paired_test([run([1, 0, 1])], [run([1, 0, 1])])
    assert (found.value, found.p) == (0, 1)
    assert found.low < 0 < found.high


def test_seeds_are_averaged_whatever_their_number():
    seeds = [run([1] * right + [0] * (10 - right)) for right in (9, 8, 4)]
    assert paired_test(seeds, seeds[:2]).value == pytest.approx(70 - 85)


def test_the_difference_in_macro_f1_is_scikit_learns():
    rng = random.Random(0)
    labels, *guesses = ([rng.random() < share for _ in range(80)] for share in (0.5, 0.3, 0.8))
    first, second = (
        [Prediction(str(at), str(at // 4), (int(labels[at]),), (each[at] - 0.5,)) for at in range(80)]
        for each in guesses
    )
    one, other = (f1_score(labels, each, average="macro") for each in guesses)
    assert paired_test([first], [second], "f1").value == pytest.approx(one - other)


def scoring(percent, start=0):
    """A run on 1,000 items. `start` moves its errors to other items."""
    return run(np.roll(np.arange(1000) < 10 * percent, start))


def test_seeds_that_spread_are_no_evidence():
    assert (
        paired_test([scoring(each) for each in (78, 81, 84)], [scoring(each) for each in (75, 78, 81)]).p
        > 0.2
    )
    assert paired_test([scoring(81)] * 3, [scoring(78)] * 3).p < 0.001


def test_templates_are_crossed_with_seeds_and_count_once():
    first = [[scoring(percent)] * 5 for percent in (74, 80, 86)]
    crossed, flat = paired_test(first, scoring(74)), paired_test(list(chain(*first)), scoring(74))
    assert astuple(crossed) == pytest.approx(astuple(paired_test([each[0] for each in first], scoring(74))))
    assert flat.p < 0.01 < 0.1 < crossed.p


def test_the_order_of_seeds_makes_no_difference():
    seeds = [scoring(percent, 7 * percent) for percent in (61, 67, 73)]
    assert paired_test(seeds, seeds[::-1]).p == pytest.approx(1)


@given(st.data())
def test_the_interval_leaves_out_zero_just_if_p_is_small(data):
    size, per_document = data.draw(st.integers(1, 30)), data.draw(st.integers(1, 5))
    seeds = st.lists(st.lists(st.booleans(), min_size=size, max_size=size), min_size=1, max_size=3)
    found = paired_test(*([run(each, per_document) for each in data.draw(seeds)] for _ in range(2)))
    assert -100 <= found.low <= found.value <= found.high <= 100 and 0 < found.p <= 1
    assert (found.p < 0.05) == (found.low > 0 or found.high < 0)


@pytest.mark.parametrize("groups", [1, 2, 3, 4])
def test_four_groups_or_fewer_are_never_enough(groups):
    assert paired_test(run([1] * 50 * groups, 50), run([0] * 50 * groups, 50)).p > 0.05


def test_other_items_are_refused():
    with pytest.raises(EnsueError, match="same items"):
        paired_test([run([1, 1])], [run([1, 1, 1])])


def test_a_gain_is_tested_on_one_side():
    documents = list("abcde")
    assert p_above_zero(np.ones(5), documents) < 0.05
    assert p_above_zero(-np.ones(5), documents) > 0.95


def test_holm_steps_down():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])


@given(st.lists(st.floats(0, 1), max_size=20))
def test_holm_lies_between_no_correction_and_bonferronis(p_values):
    assert all(p <= q <= min(1, p * len(p_values)) for p, q in zip(p_values, holm(p_values), strict=True))
