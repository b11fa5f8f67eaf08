import random

import pytest
from scipy.stats import pearsonr

from ensue.metrics.agreement import cohen_kappa, mean_over_pairs, pearson


def test_kappa_of_a_worked_case():
    # They agree on 7 of 10. By chance: 0.6 * 0.5 + 0.4 * 0.5 = 0.5. So (0.7 - 0.5) / (1 - 0.5).
    first = [1, 1, 1, 1, 1, 1, 0, 0, 0, 0]
    second = [1, 1, 1, 1, 0, 0, 1, 0, 0, 0]
    assert cohen_kappa(first, second) == pytest.approx(0.4)


def test_pearson_of_a_worked_case():
    # Deviations -2 -1 0 1 2 and -1 -2 1 0 2: their products sum to 8, and the squares of each to 10.
    assert pearson([1, 2, 3, 4, 5], [2, 1, 4, 3, 5]) == pytest.approx(0.8)


@pytest.mark.parametrize("most", [2, 3, 5])
def test_pearson_is_scipys(most):
    rng = random.Random(most)
    for _ in range(20):
        first = [rng.randint(1, most) for _ in range(rng.randint(20, 200))]
        second = [answer if rng.random() < 0.4 else rng.randint(1, most) for answer in first]
        assert pearson(first, second) == pytest.approx(pearsonr(first, second).statistic)


def test_answers_that_do_not_vary_have_no_agreement():
    assert cohen_kappa([1, 1], [1, 1]) is None
    assert cohen_kappa([], []) is None
    assert cohen_kappa([1, 1], [1, 0]) == 0
    assert pearson([5, 5, 5], [3, 4, 5]) is None
    assert pearson([5], [4]) is None


def test_several_raters_are_compared_in_pairs_on_the_items_that_they_share():
    first, opposite = {"a": 1, "b": 0, "c": 1}, {"b": 1, "a": 0}
    assert mean_over_pairs(cohen_kappa, [first, first, opposite]) == pytest.approx((1 - 1 - 1) / 3)
    assert mean_over_pairs(cohen_kappa, [first, {"d": 1}]) is None
