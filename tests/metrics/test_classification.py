import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import precision_recall_fscore_support

from ensue.metrics.accuracy import is_right
from ensue.metrics.classification import measures, tally
from ensue.metrics.intervals import interval
from ensue.records.predictions import Prediction


def judged(outcomes):
    return [Prediction(str(n), "", (label,), (guess - 0.5,)) for n, (label, guess) in enumerate(outcomes)]


@pytest.mark.parametrize("labels", [(1, 0), (0, 1)])
def test_a_tie_is_wrong_wherever_the_right_ending_stands(labels):
    assert not is_right(Prediction("a", "a", labels, (0.3, 0.3)))
    assert is_right(Prediction("a", "a", labels, tuple(label - 5.0 for label in labels)))


@given(st.lists(st.tuples(st.integers(0, 1), st.integers(0, 1)), min_size=1, max_size=30))
def test_macro_scores_are_scikit_learns(outcomes):
    truth, guesses = zip(*outcomes, strict=True)
    expected = precision_recall_fscore_support(
        truth, guesses, labels=[0, 1], average="macro", zero_division=0
    )
    accuracy = 100 * np.mean(np.equal(truth, guesses))
    assert measures(tally([judged(outcomes)]).sum(0))[0] == pytest.approx([accuracy, *expected[:3]])


def accuracy_interval(rights, documents):
    low, high = interval(tally([judged([(1, right) for right in rights])]), documents, measures)
    return low[0, 0], high[0, 0]


def test_the_interval_of_independent_items_is_the_binomial_one():
    assert accuracy_interval([1, 1, 1, 0] * 250, range(1000)) == pytest.approx((72.3, 77.7), abs=0.2)


def test_documents_that_differ_widen_the_interval():
    low, high = accuracy_interval([1] * 500 + [0] * 500, [n // 100 for n in range(1000)])
    assert (low, high) == (20, 80)


def test_two_documents_that_agree_do_not_narrow_it():
    assert accuracy_interval([1, 0] * 6, list("aaaaaabbbbbb")) == pytest.approx((25, 75))
