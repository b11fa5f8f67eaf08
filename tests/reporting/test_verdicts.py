from dataclasses import replace

import pytest

from ensue.metrics.metric import metric_named
from ensue.records.cells import Cell
from ensue.reporting.report.explanations import explained, paired_test_in_words, reversed_test
from ensue.reporting.report.verdicts import verdict


def cells(count, paper=71, n=1000, status="faithful"):
    numbers = {} if status == "missing" else {"value": 70, "ci_low": 67, "ci_high": 73, "n": n}
    return [Cell(row="a", column="b", metric="accuracy", paper=paper, status=status, **numbers)] * count


@pytest.mark.parametrize(
    ("table", "word", "reason"),
    [
        (cells(14), "Reproduced", "in 14 of 14 cells"),
        (cells(13) + cells(1, paper=80), "Reproduced", "in 13 of 14 cells"),
        (cells(10) + cells(4, paper=80), "Differs", "in 10 of 14 cells"),
        (cells(14, n=20), "Cannot tell", "at most 20 items"),
        (cells(14, status="substitute"), "Cannot tell", "substitutes"),
        (cells(4) + cells(19, status="missing"), "Cannot tell", "Only 4 of the 23"),
        (cells(14, status="missing"), "Cannot tell", "No current table"),
    ],
)
def test_a_verdict_rests_on_enough_faithful_cells_of_enough_items(table, word, reason):
    found = verdict([table])
    assert found.word == word
    assert reason in found.reason


def test_labels_are_explained_part_by_part():
    found = explained(["EN+EN'", "s1-s4", "BW-7", "FW+10", "WIKI ALL", "my model"])
    assert list(found) == ["EN", "EN'", "+", "s1-s4", "BW-7", "FW+10", "WIKI", "ALL"]
    assert found["BW-7"].endswith("just before the passage, and the false one 7 sentences before it")
    assert list(explained(["ALL", "Gold", "a+b", "s4"], is_papers=False)) == ["s4"]


@pytest.mark.parametrize(
    ("value", "forward", "backward"),
    [
        (3, "A is ahead of B by 3.0.", "B is behind A by 3.0."),
        (-0.01, "A is level with B.", "B is level with A."),
    ],
)
def test_a_comparison_says_which_is_ahead_in_the_order_of_the_question(value, forward, backward):
    test = {"first": "A", "second": "B", "n": 900, "value": value, "low": -1, "high": 5}
    test |= {"p": 0.2, "p_holm": 0.9, "significant": False}
    higher = metric_named("accuracy")
    assert paired_test_in_words(test, higher, 1, 0.05).startswith(forward)
    text = paired_test_in_words(reversed_test(test), higher, 1, 0.05)
    assert text.startswith(backward) and "interval -5.0 to +1.0" in text
    lower = replace(higher, is_higher_better=False)
    assert paired_test_in_words(test, lower, 1, 0.05).startswith(forward.replace("ahead of", "behind"))


def test_an_interval_that_leaves_out_zero_is_squared_with_the_corrected_test():
    test = {"first": "A", "second": "B", "metric": "accuracy", "n": 900, "value": 3, "low": 0.4, "high": 5.6}
    text = paired_test_in_words(
        test | {"p": 0.02, "p_holm": 0.9, "significant": False}, metric_named("accuracy"), 108, 0.05
    )
    assert "not significant. By itself it would be (p = 0.020)" in text
    assert "p = 0.900, corrected for this table's 108 tests" in text
