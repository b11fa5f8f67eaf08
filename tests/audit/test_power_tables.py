"""`TABLE-power.csv`, and the same figures in the audit and in the report."""

import csv
import random
import shutil
from pathlib import Path

import pytest

from ensue.audit.power import table_power
from ensue.records.items import Item, write_items
from ensue.records.predictions import write_predictions
from in_process import build
from toys import ROOT

SETTINGS = {"alpha": 0.05, "difference": 2, "disagreement": 25}


def power_of(models, size=1000, group=1, settings=SETTINGS):
    """`models` has each one's accuracy for each seed. Every run has its own luck with each group."""
    rng = random.Random(0)
    items = [Item(str(n), (f"c{n}",), (f"a{n}", f"b{n}"), (1, 0), str(n // group), "en") for n in range(size)]
    write_items(Path("test.jsonl"), items)
    runs = []
    for name, accuracies in models.items():
        files = [f"{name}-{seed}.jsonl" for seed in range(len(accuracies))]
        for file, accuracy in zip(files, accuracies, strict=True):
            luck = [rng.random() for _ in items]
            scores = [(float(luck[n // group] < accuracy), 0.5) for n in range(size)]
            write_predictions(Path(file), items, scores)
        design = {"items": "test.jsonl", "templates": 1, "is_random": len(files) > 1}
        runs.append(
            {
                "label": name,
                "row": name,
                "column": "t",
                "dataset": "t",
                "predictions": files,
                "design": design,
            }
        )
    spec = {"task": "stories", "metric": "accuracy", "runs": runs, "datasets": {"t": {"name": "mine"}}}
    [power] = table_power(spec, settings)
    return power


def test_it_goes_by_the_disagreement_of_the_median_pair(elsewhere):
    power = power_of({"a": [0.95], "b": [0.9], "c": [0.6]})
    assert [run["label"] for run in power.pair] in (["a", "c"], ["b", "c"])
    assert power.detectable == pytest.approx(280 * (0.41 / 1000) ** 0.5, rel=0.05)
    assert power.needed == pytest.approx(2.8**2 * 0.41 / 0.02**2, rel=0.1)
    assert power.detectable <= power.noisiest < power.corrected
    assert power.advice == f"For a difference of 2 points, it would need {power.needed:,} items."


def test_groups_count_as_one_item(elsewhere):
    power = power_of({"a": [0.7], "b": [0.7]}, group=10)
    assert power.groups == pytest.approx(100)
    assert power.detectable == pytest.approx(280 * (0.42 / 100) ** 0.5, rel=0.15)


def test_it_says_when_only_more_seeds_help(elsewhere):
    power = power_of({"a": [0.6, 0.7, 0.8], "b": [0.7, 0.7, 0.7]})
    assert power.needed is None
    assert "No number of items is enough" in power.advice
    assert "More seeds would help more than more items." in power.advice


@pytest.mark.parametrize("models", [{"a": [0.7]}, {"a": [1], "b": [1]}])
def test_without_two_models_that_differ_it_states_its_assumption(elsewhere, models):
    power = power_of(models, settings=SETTINGS | {"difference": 5})
    assert power.basis == "the assumption that two runs disagree on 25% of the items"
    assert "large enough for a difference of 5 points" in power.advice


def test_one_group_detects_nothing(elsewhere):
    power = power_of({"a": [1], "b": [0]}, size=50, group=50)
    assert (power.detectable, power.needed) == (None, None)
    assert "one group" in power.advice


def test_the_table_the_audit_and_the_report_give_it(elsewhere):
    shutil.copy(ROOT / "resources/demo/stories/en/test.csv", "test.csv")
    config = {
        "skip": ["audit-encoder"],
        "stories": {"mine": {"test": "test.csv", "language": "en", "models": ["ngram"]}},
        "audit": {"difference": 10},
    }
    build(config, "results/mine/audit.csv", "results/report.html")
    [audit] = csv.DictReader(Path("results/mine/audit.csv").read_text().splitlines())
    assert int(audit["needed"]) == pytest.approx(2.8**2 * 0.25 / 0.1**2, rel=0.05)
    assert "disagree on 25% of the items" in Path("results/report.html").read_text()
    build(config, "results/mine/table-power.csv")
    [row] = csv.DictReader(Path("results/mine/table-power.csv").read_text().splitlines())
    assert list(row)[:4] == ["test", "n", "detectable", "needed"]
    assert (row["test"], row["n"]) == ("mine", "20")
    assert row["basis"].startswith("the median of")


def test_rated_texts_get_their_power_and_their_contamination(elsewhere):
    rng = random.Random(0)
    texts = [" ".join(f"w{rng.randrange(9999)}" for _ in range(rng.randint(20, 40))) for _ in range(60)]
    lines = [f"{text},{n % 5},{n % 5 + rng.gauss(0, 2)}" for n, text in enumerate(texts)]
    Path("rated.csv").write_text("\n".join(["text,rating,guess", *lines]))
    Path("crawl.txt").write_text("\n".join(texts[:20]))
    entry = {"test": "rated.csv", "language": "en", "columns": {"text": "text", "ratings": ["rating"]}}
    config = {
        "texts": {"mine": entry | {"models": ["theirs"], "compare_with": ["crawl.txt"]}},
        "models": {"theirs": {"kind": "predictions", "column": "guess"}},
        "tables": {"t": {"test": ["mine"], "models": ["theirs"], "by": ["contamination"]}},
    }
    targets = ["t/table-power.csv", "t/table-groups.csv", "t/table-significance.csv"]
    targets += ["mine/contamination.csv", "report.html"]
    build(config, *(f"results/{each}" for each in targets))
    [row] = csv.DictReader(Path("results/t/table-power.csv").read_text().splitlines())
    [test] = csv.DictReader(Path("results/t/table-significance.csv").read_text().splitlines())
    # The interval is about 4 standard errors wide, and 80% power takes 2.8 of them.
    error = 100 * (float(test["ci_high"]) - float(test["ci_low"])) / 4
    assert float(row["detectable"]) == pytest.approx(2.8 * error, rel=0.05)
    groups = csv.DictReader(Path("results/t/table-groups.csv").read_text().splitlines())
    assert {(each["group"], each["n"]) for each in groups if each["model"] == "theirs"} == {
        ("contamination=clean", "40"),
        ("contamination=seen", "20"),
    }
    page = Path("results/report.html").read_text()
    assert "A point of Spearman is 0.01." in page
    assert "20 (33.3%)" in page
