import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn.metrics import f1_score

from ensue.errors import EnsueError
from ensue.metrics.significance import holm, p_above_zero, paired_test, resamples_for
from ensue.records.predictions import Prediction


def run(rights, per_document=1):
    return [
        Prediction(str(at), str(at // per_document), (1, 0), (float(right), 0.5))
        for at, right in enumerate(rights)
    ]


def test_single_items_give_mcnemars_exact_test():
    first, second = [1] * 20 + [0] * 9 + [1] * 71, [0] * 20 + [1] * 9 + [1] * 71
    found = paired_test([run(first)], [run(second)])
    assert found.value == pytest.approx(11)
    assert found.p == pytest.approx(binomtest(20, 29).pvalue, abs=0.006)
    assert 0 <= found.low < 11 < found.high < 23


def test_a_lead_that_lies_in_two_documents_is_no_evidence():
    first, second = [1] * 100, [0] * 40 + [1] * 60
    assert paired_test([run(first)], [run(second)]).p < 0.001
    assert paired_test([run(first, 20)], [run(second, 20)]).p == pytest.approx(0.5, abs=0.02)


def test_a_run_does_not_differ_from_itself():
    found = paired_test([run([1, 0, 1])], [run([1, 0, 1])])
    assert (found.value, found.low, found.high, found.p) == (0, 0, 0, 1)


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


def test_equal_models_rarely_differ_although_documents_favour_one():
    rng, alarms = np.random.default_rng(0), 0
    for _ in range(60):
        first, second = (rng.random(150) < rng.beta(2, 2, 15).repeat(10) for _ in range(2))
        alarms += paired_test([run(first, 10)], [run(second, 10)], resamples=500).p < 0.05
    assert alarms <= 6


def test_other_items_are_refused():
    with pytest.raises(EnsueError, match="same items"):
        paired_test([run([1, 1])], [run([1, 1, 1])])


def test_a_gain_is_tested_on_one_side():
    documents = list("abcde")
    assert p_above_zero(np.ones(5), documents) == pytest.approx(1 / 32, abs=0.005)
    assert p_above_zero(-np.ones(5), documents) == 1


def test_holm_steps_down():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])


@given(st.lists(st.floats(0, 1), max_size=20))
def test_holm_lies_between_no_correction_and_bonferronis(p_values):
    assert all(p <= q <= min(1, p * len(p_values)) for p, q in zip(p_values, holm(p_values), strict=True))


def test_many_tests_can_still_find_a_difference():
    assert 1000 / (resamples_for(1000, 0.05) + 1) < 0.05
