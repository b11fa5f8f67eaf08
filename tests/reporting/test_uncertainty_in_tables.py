"""Tables and `paired_test` know a cell's groups, templates and seeds, and agree."""

import csv
import random
import re
from dataclasses import astuple
from pathlib import Path

import pytest
from scipy.stats import binomtest

import ensue
from ensue.records.items import Item, write_items
from ensue.records.predictions import write_predictions
from ensue.reporting.run_audits import write_comparisons
from ensue.reporting.score_tables import write_score_table
from ensue.reporting.table_notes import ONE_SEED
from toys import plan

pytestmark = pytest.mark.usefixtures("elsewhere")
WHOLE = "results/datasets/mine/test.jsonl"


def words(seed, count):
    rng = random.Random(seed)
    return " ".join("".join(rng.choices("abcdefghijklmnop", k=6)) for _ in range(count))


def listed(stories=20, times=10, has_context=True):
    """Each story comes several times, with other endings and as a document of its own."""
    items = []
    for at in range(stories * times):
        context = (words(f"story {at // times}", 20),) if has_context else ()
        endings = (words(f"right {at}", 5), words(f"wrong {at}", 5))
        items.append(Item(str(at), context, endings, (1, 0), str(at), "en"))
    return items


def predict(name, right_stories, test="mine.context0"):
    """The model saw no context, so only the whole dataset shows the groups."""
    items = listed(has_context=False)
    write_items(Path(WHOLE), listed())
    write_items(Path(f"results/datasets/{test}/test.jsonl"), items)
    file = Path(f"results/runs/{name}/predictions/{test}.jsonl")
    write_predictions(file, items, [(float(at // 10 in right_stories), 0.5) for at in range(len(items))])
    return str(file)


def design(templates=1, is_random=True):
    return {"items": WHOLE, "templates": templates, "is_random": is_random}


def table(cells, **more):
    planned = [
        {
            "cell": {"row": row, "column": column, "metric": "accuracy", "paper": None, "status": "faithful"},
            "predictions": files,
            "design": own,
        }
        for (row, column), (files, own) in cells.items()
    ]
    rows, columns = (list(dict.fromkeys(each)) for each in zip(*cells, strict=True))
    layout = {"title": "T", "corner": "", "rows": rows, "columns": columns, "cells": planned, **more}
    write_score_table(Path("results/table.csv"), layout)
    return ensue.load_table("results/table.csv").set_index(["row", "column"])


def test_a_story_that_is_listed_ten_times_counts_once():
    lucky, unlucky, perfect = predict("a", range(13)), predict("b", range(10, 18)), predict("c", range(20))
    cells = table({("a", "x"): ([lucky], design()), ("b", "x"): ([unlucky], design())})
    assert cells.loc["a", "x"]["ci_low"] < 42
    assert not any(
        "*" in line for line in Path("results/table.tex").read_text().splitlines() if " & " in line
    )
    cells = table(
        {("c", "x"): ([perfect], design()), ("c", "y"): ([perfect], design())}, means={"m": ["x", "y"]}
    )
    lowest = 100 * binomtest(20, 20).proportion_ci().low
    assert cells["ci_low"].tolist() == pytest.approx([lowest] * 3, abs=1e-3)


def test_one_seed_of_a_random_method_is_named_in_every_form():
    files = [predict(str(seed), range(10 + seed)) for seed in range(4)]
    cells = {
        ("once", "x"): (files[:2], design(templates=2)),
        ("twice", "x"): (files, design(templates=2)),
        ("fixed", "x"): (files[:1], design(is_random=False)),
    }
    notes = table(cells, means={"mean": ["x"]})["note"]
    assert [place for place, note in notes.items() if ONE_SEED in note] == [("once", "x"), ("once", "mean")]
    for ending in ("md", "tex"):
        assert "One seed of a random method (once)" in Path(f"results/table.{ending}").read_text("utf-8")
    assert Path("results/table.csv").read_text("utf-8").count(ONE_SEED) == 1


def test_a_mean_over_columns_includes_seeds_whatever_their_number():
    steady = [predict(f"s{seed}", range(10)) for seed in range(2)]
    unsteady = [predict(f"u{seed}", range(right)) for seed, right in enumerate((2, 10, 18))]
    cells = {(row, "x"): (steady, design()) for row in "ab"}
    cells |= {("a", "y"): (steady[:1], design()), ("b", "y"): (unsteady, design())}
    found = table(cells, means={"mean": ["x", "y"]})
    assert found.loc["b", "mean"]["ci_low"] < found.loc["a", "mean"]["ci_low"] - 5


def test_paired_test_on_frames_is_the_tables_test():
    first = [predict(f"a{at}", range(right)) for at, right in enumerate((14, 15, 13, 18, 19, 20))]
    second = [predict("b", range(3, 9))]
    labels = {"status": "faithful", "setup": "toy"}
    pair = [
        {"label": "a", "dataset": "mine", "predictions": first, "design": design(2), "labels": labels},
        {"label": "b", "dataset": "mine", "predictions": second, "design": design(), "labels": labels},
    ]
    write_comparisons(Path("tests.csv"), {"pairs": [pair], "settings": {"alpha": 0.05}})
    (row,) = csv.DictReader(Path("tests.csv").read_text().splitlines())
    frames = list(map(ensue.load_predictions, first))
    other = ensue.load_predictions("b")
    assert other["group"].nunique() == 20
    found = ensue.paired_test([frames[:3], frames[3:]], other.sample(frac=1, random_state=0))
    expected = [float(row[key]) for key in ("difference", "ci_low", "ci_high", "p")]
    assert astuple(found) == pytest.approx(expected, abs=1e-4)
    assert "One seed of a random method (b)" in Path("tests.md").read_text("utf-8")
    # A copy outside the study has lost its groups, but the other side still knows them.
    Path("copy.jsonl").write_bytes(Path(second[0]).read_bytes())
    alone = ensue.paired_test(frames[0], ensue.load_predictions("copy.jsonl"))
    assert astuple(alone) == pytest.approx(astuple(ensue.paired_test(frames[0], other)))


def test_runs_that_left_items_out_are_compared_on_the_rest():
    whole, part = predict("a", range(15)), predict("b", range(5, 10))
    Path(part).write_text("".join(Path(part).read_text().splitlines(keepends=True)[100:]))
    labels = {"status": "faithful", "setup": "toy"}
    pair = [
        {"label": file, "dataset": "mine", "predictions": [file], "design": design(), "labels": labels}
        for file in (whole, part)
    ]
    write_comparisons(Path("tests.csv"), {"pairs": [pair], "settings": {"alpha": 0.05}})
    cell = ensue.load_table("./tests.csv").iloc[0]
    assert (cell["n"], cell["value"]) == (150, pytest.approx(100 / 3, abs=1e-3))


def test_leaked_items_are_counted_and_their_run_is_still_ranked():
    whole, part = predict("a", range(20)), predict("b", range(5))
    Path(part).write_text("".join(Path(part).read_text().splitlines(keepends=True)[6:]))
    cells = {("a", "x"): ([whole], design()), ("b", "x"): ([part], design() | {"asked": WHOLE})}
    assert table(cells)["n"].tolist() == [200, 197]
    for ending in ("csv", "cells.csv", "md", "tex"):
        assert "leak from the training data: 3" in Path(f"results/table.{ending}").read_text("utf-8")
    assert re.search(r"^b & .*\*", Path("results/table.tex").read_text("utf-8"), re.M)


def test_without_its_dataset_a_file_is_grouped_by_its_candidates():
    def groups(endings):
        items = [Item(str(at), (), own, (1, 0), str(at), "en") for at, own in enumerate(endings)]
        write_predictions(Path("mine.jsonl"), items, [(1.0, 0.0)] * len(items))
        return ensue.load_predictions("mine.jsonl")["group"].nunique()

    assert groups((f"right {at // 10}", f"wrong {at}") for at in range(200)) == 20
    assert groups(twin for at in range(30) for twin in ((f"a{at}", f"b{at}"), (f"b{at}", f"a{at}"))) == 30
    assert groups([("yes", "no"), ("no", "yes")] * 30) == 60


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda frame: frame.query("label == 1").assign(score=1.0), "Keep all of an item's rows"),
        (lambda frame: frame.assign(test=frame["item"].str[0]), "several test sets"),
        (lambda frame: frame.drop(columns="score"), "no column score"),
        (lambda frame: frame.assign(score=None), "row 0: this is no prediction"),
        (lambda frame: frame[:0], "no predictions"),
        (lambda frame: frame[2:], "same items"),
        (lambda frame: [frame, frame[2:]], "same items"),
        (lambda frame: [[frame, frame], [frame]], "equally many seeds"),
        (lambda frame: "results/runs/a", "something other than predictions"),
    ],
)
def test_paired_test_names_what_is_wrong(change, message):
    frame = ensue.load_predictions(predict("a", range(10)))
    with pytest.raises(ensue.EnsueError, match=message):
        ensue.paired_test(change(frame), frame)


def test_planning_tells_each_cell_its_design():
    cells = [
        each for each in plan(preset="demo").score_tables["cloze/table4"]["cells"] if each["predictions"]
    ]
    assert any(".context" in each["predictions"][0] for each in cells)
    assert not any(".context" in each["design"]["items"] for each in cells)
    for each in cells:
        is_trained = any(f"-{kind}-" in each["predictions"][0] for kind in ("bilstm", "finetune"))
        assert each["design"]["is_random"] == is_trained


def test_a_sweep_keeps_its_templates_apart_and_groups_its_dev_items():
    templates = ["A {context} {options}", "B {context} {options}"]
    model = {"kind": "prompt", "checkpoint": "some/model", "templates": templates, "shots": [0, 2]}
    table = {"test": ["id"], "train": ["id"], "models": ["asked"]}
    planned = plan(preset="demo", models={"asked": model | {"seeds": [1, 2, 3]}}, tables={"mine": table})
    (cell,) = planned.scores.planned["mine/table"]["cells"]
    assert (len(cell["predictions"]), cell["design"]["templates"]) == (6, 2)
    points = planned.scores.sweeps["mine/table-sweep"]["cells"]
    found = [(Path(each["design"]["items"]).stem, each["design"]["is_random"]) for each in points]
    assert found == [("dev", False), ("test", False), ("dev", True), ("test", True)]
