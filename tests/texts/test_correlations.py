import runpy
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from ensue import paired_test
from ensue.errors import EnsueError
from ensue.metrics import text_jackknife
from ensue.metrics.computation import value_of
from ensue.metrics.metric import metric_named
from ensue.metrics.model_runs import Runs
from ensue.metrics.scores import UndefinedScoreError
from rated_texts import predictions
from toys import ROOT


def drawn(size=90, seed=0):
    rng = np.random.default_rng(seed)
    ratings = rng.integers(1, 6, size)
    frame = pd.DataFrame({"scores": np.round(ratings + 2 * rng.normal(size=size)), "ratings": ratings})
    return frame.assign(
        sources=rng.integers(9, size=size),
        systems=rng.integers(6, size=size),
        words=ratings + rng.integers(9, size=size),
    )


def runs_of(*runs):
    return Runs(runs, [each.document for each in runs[0]])


def value(name, *columns, **more):
    return value_of(metric_named(name), predictions(*columns, **more))


def test_each_metric_agrees_with_scipy():
    frame = drawn()

    def spearman(part):
        return stats.spearmanr(part.scores, part.ratings).statistic

    def residuals(column):
        ranks, lengths = frame[column].rank(), frame.words.rank()
        return ranks - np.polyval(np.polyfit(lengths, ranks, 1), lengths)

    expected = {
        "spearman": spearman(frame),
        "pearson": stats.pearsonr(frame.scores, frame.ratings).statistic,
        "kendall": stats.kendalltau(frame.scores, frame.ratings).statistic,
        "spearman_by_source": np.mean([spearman(part) for _, part in frame.groupby("sources")]),
        "spearman_by_system": np.mean([spearman(part) for _, part in frame.groupby("systems")]),
        "spearman_of_systems": spearman(frame.groupby("systems").mean()),
        "spearman_without_length": stats.pearsonr(residuals("scores"), residuals("ratings")).statistic,
    }
    runs = runs_of(predictions(**frame.to_dict("list")))
    for name, wanted in expected.items():
        found = runs.estimate(metric_named(name))
        assert found["value"] == pytest.approx(wanted), name
        assert -1 <= found["ci_low"] < found["value"] <= found["ci_high"] <= 1, name


@pytest.mark.parametrize(
    ("name", "columns", "cause"),
    [
        ("spearman", ([2, 2, 2], [1, 2, 3]), "same score"),
        ("pearson", ([1, 2, 3], [0.1, 0.1, 0.1]), "same rating"),
        ("kendall", ([1, 2], [1, 2]), "at least 3 texts"),
        ("spearman_by_source", ([1, 2, 3], [1, 2, 3]), "have no source"),
        ("spearman_by_source", ([1, 2, 3], [1, 2, 3], "abc"), "No source has two texts"),
        ("spearman_by_source", ([1, 1, 2, 2], [1, 2, 3, 4], "aabb"), "Within each source"),
        ("spearman_by_system", ([1, 2, 3], [1, 2, 3], "aab"), "have no system"),
        ("spearman_of_systems", ([1, 2, 3], [1, 2, 3], None, "aab"), "at least 3 systems"),
        ("spearman_without_length", ([1, 2, 3, 4], [1, 3, 2, 4], None, None, [2, 4, 6, 9]), "scores follow"),
    ],
)
def test_an_undefined_correlation_says_why(name, columns, cause):
    with pytest.raises(UndefinedScoreError, match=cause):
        value(name, *columns)


def test_a_source_with_no_order_is_left_out_and_one_with_tied_scores_counts_as_zero():
    assert value("spearman_by_source", [1, 2, 5, 5, 1, 2, 9], [1, 2, 1, 2, 3, 3, 1], "aabbccd") == 0.5


def test_tiny_scores_and_texts_of_one_length_have_a_correlation():
    assert value("pearson", [1e-200, 2e-200, 3e-200], [1, 2, 3]) == pytest.approx(1)
    assert value("spearman_without_length", [1, 3, 2], [1, 2, 3]) == pytest.approx(0.5)


def test_repeating_the_texts_of_each_source_makes_no_interval_narrower():
    frame, metric = drawn(30).assign(sources=range(30)), metric_named("spearman")
    once, often = (
        runs_of(predictions(**pd.concat([frame] * times).to_dict("list"))).estimate(metric)
        for times in (1, 4)
    )
    assert [often["ci_low"], often["ci_high"]] == pytest.approx([once["ci_low"], once["ci_high"]])


def test_seeds_that_differ_widen_the_interval():
    frame, metric = drawn(), metric_named("spearman")
    seeds = [
        predictions(**frame.assign(scores=frame.scores + k * frame.ratings).to_dict("list"))
        for k in (-1, 0, 2)
    ]
    alike, unlike = (runs_of(*runs).estimate(metric) for runs in ([seeds[1]] * 3, seeds))
    assert unlike["ci_high"] - unlike["ci_low"] > 2 * (alike["ci_high"] - alike["ci_low"])


def test_blocks_give_nearly_the_variance_of_single_texts_in_any_order(monkeypatch):
    frame, metric = drawn(400), metric_named("spearman")
    run = predictions(list(frame.scores), list(frame.ratings))
    blocked, backward = (runs_of(each).score(metric).groups.variance for each in (run, run[::-1]))
    monkeypatch.setattr(text_jackknife, "MOST_BLOCKS", 400)
    assert blocked == pytest.approx(backward)
    assert blocked == pytest.approx(runs_of(run).score(metric).groups.variance, rel=0.25)


def test_a_paired_test_is_on_the_texts_that_both_measures_scored():
    frame = drawn(40)
    theirs, ours = (
        predictions(list(scores), list(frame.ratings)) for scores in (frame.scores, frame.ratings)
    )
    ours[0] = replace(ours[0], scores=(0.0,), rotations=("refused",))
    found = paired_test(ours, theirs)
    assert found.value == pytest.approx(1 - stats.spearmanr(frame.scores[1:], frame.ratings[1:]).statistic)
    assert found.p < 0.01
    with pytest.raises(EnsueError, match="same items"):
        paired_test(theirs, predictions(list(frame.scores), list(6 - frame.ratings)))
    with pytest.raises(EnsueError, match="accuracy is for stories and pairs"):
        paired_test(theirs, theirs, "accuracy")


def test_intervals_cover_the_truth():
    simulation = runpy.run_path(str(ROOT / "benchmarks/text_uncertainty.py"))
    names = ["spearman", "spearman_by_source", "spearman_of_systems"]
    for name, (coverage, findings) in simulation["simulate"](
        simulation["Setting"](10, 4, 1.0), names, 25
    ).items():
        assert coverage >= 90 and findings <= 8, name
