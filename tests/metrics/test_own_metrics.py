"""A metric is one file. `false_alarms` is the example of docs/guides/extending.md."""

import csv
import random
import re
import zipfile
from dataclasses import astuple, replace
from pathlib import Path

import pytest

import in_process
import planted
from ensue import paired_test
from ensue.corpora.released_pairs import write_pairs
from ensue.errors import EnsueError
from ensue.metrics.metric import metric_named
from ensue.metrics.model_runs import Runs
from ensue.records.predictions import Prediction
from toys import ROOT, plan

FILE = "metrics/false_alarms.py"
PAGE = (ROOT / "docs/guides/extending.md").read_text()
EXAMPLE = re.search(rf'title="{FILE}"\n(.*?)```', PAGE, re.S)[1]
# It accepts each sentence that belongs, and every nth of the others.
SCORER = """
from ensue import Scorer

KIND = {"setup": "errs on one in {every}", "settings": {"every": {"type": "integer", "default": 2}}}


class Erring(Scorer):
    def score(self, items):
        negatives = [item.id for item in items if item.labels == (0,)]
        accepted = set(negatives[:: self.settings["every"]])
        return [[1 if item.labels[0] or item.id in accepted else -1] for item in items]


SCORER = Erring
"""
TABLE = "results/t/table"

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("elsewhere")]


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text)


def study(*metrics):
    write("scorers/erring.py", SCORER)
    write_pairs(Path("pairs.tsv"), planted.items(120, 0, pairs=True))
    return {
        "preset": "demo",
        "skip": ["audit-encoder"],
        "corpora": {"mine": {"format": "pairs", "test": "pairs.tsv", "language": "en", "models": ["good"]}},
        "models": {"good": {"kind": "erring", "every": 10}, "poor": {"kind": "erring", "every": 2}},
        "tables": {
            "t": {"test": ["mine"], "models": ["poor", "good"], "metrics": list(metrics), "chance": True}
        },
    }


def values(config):
    return {
        (row, name): float(cell["value"])
        for (row, _, name), cell in in_process.table(config, "t/table").items()
    }


def typeset(row):
    return next(line for line in Path(f"{TABLE}.tex").read_text().splitlines() if line.startswith(row))


def random_runs(seeds, skill, size=60):
    rng = random.Random(skill)
    return [
        [
            Prediction(str(n), str(n // 3), (n % 2,), (rng.gauss(skill if n % 2 else -skill, 1),))
            for n in range(size)
        ]
        for _ in range(seeds)
    ]


def test_pairs_may_have_accuracy_beside_f1():
    found = values(study("accuracy", "f1"))
    assert (found["poor", "accuracy"], found["good", "accuracy"], found["chance", "accuracy"]) == (75, 95, 50)
    assert found["poor", "f1"] == pytest.approx((0.8 + 2 / 3) / 2, abs=1e-4)
    markdown = Path(f"{TABLE}.md").read_text()
    assert "| mine accuracy | mine F1 |" in markdown and "| poor | 75.0 | 0.73 |" in markdown
    assert (typeset("good").count("textbf"), typeset("poor").count("textbf")) == (2, 0)


def test_a_metric_is_one_file_and_lower_may_be_better():
    write(FILE, EXAMPLE)
    config = study("false_alarms")
    products = [f"{TABLE}.csv", f"{TABLE}-significance.csv", f"{TABLE}-plot.png", "results/report.html"]
    in_process.build(config, *products)
    cells = in_process.table(config, "t/table")
    good = cells["good", "mine", "false_alarms"]
    assert float(good["ci_low"]) < float(good["value"]) == 10 < float(good["ci_high"]) < 25
    assert "textbf" in typeset("good") and "*" not in typeset("good")
    assert "textbf" not in typeset("poor") and "*" in typeset("poor")
    with Path(products[1]).open() as file:
        [test] = [row for row in csv.DictReader(file) if row["second"] == "good / mine"]
    assert (test["metric"], float(test["difference"]), test["significant"]) == ("false_alarms", 40, "yes")
    page = Path("results/report.html").read_text()
    assert "The score is false alarms (%). Lower is better" in page
    assert "False alarms runs from 10.0 (good / mine) to 50.0 (poor / mine)." in page
    assert "predictions behind" not in page


def test_an_edit_to_a_metric_or_its_import_is_seen_and_both_are_bundled():
    write(FILE, "import alarm_scale\n" + EXAMPLE.replace("return 100", "return alarm_scale.FULL"))
    write("metrics/alarm_scale.py", "FULL = 100")
    config, products = study("false_alarms"), [f"{TABLE}.csv", f"{TABLE}-cues.csv"]
    in_process.build(config, *products)
    assert in_process.build(config, *products) == []

    write("metrics/alarm_scale.py", "FULL = 50")
    assert {job.stage for job in in_process.build(config, *products)} == {
        "score_table",
        "audit_runs",
        "copy",
    }
    assert values(config)["poor", "false_alarms"] == 25
    assert "poor / mine,25.0," in Path(products[1]).read_text()

    write(FILE, Path(FILE).read_text().replace('"digits": 1', '"digits": 3'))
    in_process.build(config, *products)
    assert "25.000" in Path(f"{TABLE}.md").read_text()

    in_process.build(config, "results/study.zip")
    with zipfile.ZipFile("results/study.zip") as bundle:
        assert {"false_alarms.py", "alarm_scale.py"} <= {Path(name).name for name in bundle.namelist()}


@pytest.mark.parametrize(
    "function",
    [
        "def score(predictions): return 100 * sum(each.correct for each in predictions) / len(predictions)",
        "def item_score(prediction): return 100 * prediction.correct",
    ],
)
def test_a_plain_function_gets_the_intervals_and_tests_of_the_built_in_metric(function):
    write(
        "metrics/mine.py",
        f'METRIC = {{"tasks": ["pairs"], "scale": [0, 100], "better": "higher"}}\n{function}',
    )
    first, second = random_runs(4, 1), random_runs(4, 0.3)
    runs = Runs(first, [each.document for each in first[0]], templates=2)
    assert runs.estimate(metric_named("mine")) == pytest.approx(runs.estimate(metric_named("accuracy")))
    assert astuple(paired_test(first, second, "mine")) == pytest.approx(astuple(paired_test(first, second)))


def test_a_score_that_rests_on_one_group_has_a_wide_interval():
    write(FILE, EXAMPLE)
    [run] = random_runs(1, 9)
    run = [each for each in run if each.labels == (1,) or each.document == "0"]
    run[0] = replace(run[0], scores=(1,))
    found = Runs([run], [each.document for each in run]).estimate(metric_named("false_alarms"))
    assert found["value"] == 50 and found["ci_low"] < 5 and found["ci_high"] > 95


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("return 100", "return 900", "outside its scale of 0 to 100"),
        ("== (0,)", "== (2,)", "is not defined on these predictions"),
        ("return 100", "return 'a', 100", "must return one number"),
        ("def score", "def measure", "needs a function `score(predictions)`"),
        ('"better": "lower", ', "", "METRIC: 'better' is a required property"),
        ("[0, 100]", "[100, 0]", "METRIC.scale: give the lowest"),
        ("[0, 100]", "[0, 1e999]", "METRIC.scale: give the lowest"),
        ('"digits"', '"digit"', "'digit' was unexpected"),
        ('["pairs"]', '["stories"]', "is for stories, and this test set holds pairs"),
    ],
)
def test_a_fault_in_a_metric_is_named(old, new, message):
    write(FILE, EXAMPLE.replace(old, new))
    with pytest.raises(EnsueError, match=re.escape(message)):
        paired_test(random_runs(1, 0.2), random_runs(1, 0.3), "false_alarms")


def test_planning_refuses_a_metric_of_another_task_and_does_not_run_it():
    write(FILE, "raise SystemExit\n" + EXAMPLE)
    assert "t/table" in plan(**study("false_alarms")).score_tables
    with pytest.raises(EnsueError, match=r"tables\.t\.metrics: The metric false_alarms is for pairs"):
        plan(preset="demo", tables={"t": {"test": ["en"], "metrics": ["false_alarms"]}})


def test_a_study_cannot_replace_a_built_in_metric():
    write("metrics/f1.py", EXAMPLE)
    with pytest.raises(EnsueError, match="already use the name f1"):
        metric_named("f1")
