import pytest

from ensue.audit.reliance import reliance_of_all, reliance_of_one
from ensue.audit.run_comparisons import _guessing
from ensue.metrics.metric import metric_named
from ensue.records.predictions import Prediction


def subsets(whole, neutral, kept=400):
    def estimate(value, n):
        return {"value": value, "ci_low": value - 3, "ci_high": value + 3, "n": n} if n else {"n": 0}

    return {"all": estimate(whole, 1000), "cue-neutral": estimate(neutral, kept)}


@pytest.mark.parametrize(
    ("score", "chance", "ending"),
    [
        (subsets(80, 62), 50, "So about 60% of the lead over chance (50.0) rests on the cues."),
        (subsets(80, 48), 50, "So all of the lead over chance (50.0) rests on the cues."),
        (subsets(80, 78), 50, "A loss of that size could be luck."),
        (subsets(80, 81), 50, "So nothing is lost when the cues are taken out."),
        (subsets(52, 45), 50, "It is not clearly above chance, even with the cues."),
        (subsets(40, 35), 50, "That is no better than chance, even with the cues."),
        (subsets(80, 62), None, "So 18.0 of the score rests on the cues."),
        (subsets(80, 62, kept=4), 50, "too few to say how much rests on the cues."),
        (subsets(80, 62, kept=0), 50, "any part of that may rest on the cues."),
    ],
)
def test_a_sentence_says_how_much_of_a_score_rests_on_the_cues(score, chance, ending):
    assert reliance_of_one(score, chance, metric_named("accuracy")).endswith(ending)


def test_several_scores_are_averaged_over_the_same_cells():
    scores = [subsets(80, 60), subsets(100, 80, kept=300), subsets(10, 0, kept=0)]
    assert reliance_of_all(scores, 50, metric_named("accuracy")) == (
        "The 2 scores average 90.0 on all items, and 70.0 on the 300 to 400 that are cue-neutral. "
        "So about 50% of the lead over chance (50.0) rests on the cues."
    )


@pytest.mark.parametrize("scores", [(1, 1, 1, 0), (1, 1, 0, 0), (0, 1, 0, 0), (1, 0, 1, 0), (1, 1, 1, 1)])
def test_a_baseline_gets_the_same_credit_for_a_tie_under_a_table_as_in_the_audit(scores):
    tied = Prediction("a", "a", (0, 1, 0, 0), scores)
    assert _guessing(tied).correct == tied.task.credit_guessing_ties(tied.labels, scores)
