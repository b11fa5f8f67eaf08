import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn.metrics import precision_recall_fscore_support

from ensue.metrics.computation import value_of
from ensue.metrics.metric import metric_named
from ensue.metrics.model_runs import Runs
from ensue.records.predictions import Prediction


def judged(outcomes):
    return [Prediction(str(n), "", (label,), (guess - 0.5,)) for n, (label, guess) in enumerate(outcomes)]


@pytest.mark.parametrize("labels", [(1, 0), (0, 1)])
def test_a_tie_is_wrong_wherever_the_right_ending_stands(labels):
    assert not Prediction("a", "a", labels, (0.3, 0.3)).is_right
    assert Prediction("a", "a", labels, tuple(label - 5.0 for label in labels)).is_right


@given(st.lists(st.tuples(st.integers(0, 1), st.integers(0, 1)), min_size=1, max_size=30))
def test_macro_scores_are_scikit_learns(outcomes):
    truth, guesses = zip(*outcomes, strict=True)
    expected = precision_recall_fscore_support(
        truth, guesses, labels=[0, 1], average="macro", zero_division=0
    )
    accuracy = 100 * np.mean(np.equal(truth, guesses))
    found = [
        value_of(metric_named(name), judged(outcomes)) for name in ("accuracy", "precision", "recall", "f1")
    ]
    assert found == pytest.approx([accuracy, *expected[:3]])


def bounds(rights, groups=None, metric="accuracy", labels=None):
    labels = labels or [1] * len(rights)
    run = judged(
        [(label, label if right else 1 - label) for label, right in zip(labels, rights, strict=True)]
    )
    found = Runs([run], list(map(str, groups or range(len(rights))))).estimate(metric_named(metric))
    return found["ci_low"], found["ci_high"]


@pytest.mark.parametrize(("right", "size"), [(750, 1000), (10, 10), (0, 10), (19, 20), (1, 1)])
def test_the_interval_of_independent_items_is_the_exact_binomial_one(right, size):
    exact = binomtest(right, size).proportion_ci()
    found = bounds([1] * right + [0] * (size - right))
    assert found == pytest.approx((100 * exact.low, 100 * exact.high), abs=0.3)


def test_listing_each_story_ten_times_tells_no_more():
    rights = [1] * 14 + [0] * 6
    repeated = bounds([right for right in rights for _ in range(10)], [n // 10 for n in range(200)])
    assert repeated == pytest.approx(bounds(rights), abs=3.5)
    assert repeated[0] <= bounds(rights)[0]
    assert bounds([1] * 200, [n // 10 for n in range(200)]) == pytest.approx(bounds([1] * 20))


def test_groups_that_agree_do_not_narrow_it():
    low, high = bounds([1, 0] * 100, [n // 2 for n in range(200)])
    assert (low, high) == pytest.approx(bounds([1, 0] * 100), abs=0.1)


def test_one_group_says_next_to_nothing():
    low, high = bounds([1, 1, 0] * 50, [0] * 150)
    assert low < 5 and high > 95


def test_a_perfect_f1_is_as_unsure_as_its_rarer_class():
    even, _ = bounds([1] * 100, metric="f1", labels=[0, 1] * 50)
    uneven, high = bounds([1] * 100, metric="f1", labels=[0] * 5 + [1] * 95)
    assert 0.96 < even < 0.97 and 0.8 < uneven < 0.85 and high == 1
