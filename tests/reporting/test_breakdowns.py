"""Kept columns, and scores by category."""

import csv
from pathlib import Path

import pandas as pd
import pytest

import ensue
from in_process import build, jobs_of, table

pytestmark = pytest.mark.slow

COLUMNS = {"context": ["S1"], "right": "Good", "wrong": "Bad"}
GROUPS = "results/main/table-groups.csv"


@pytest.fixture
def config(elsewhere):
    """Word overlap is right on the 30 easy stories, and wrong on the 10 hard. The file is always right."""
    rows = [["id", "S1", "Good", "Bad", "Level", "group"]]
    for n in range(40):
        alike, other = f"Again a{n} b{n}.", f"Then x{n} y{n}."
        endings = [alike, other] if n < 30 else [other, alike]
        rows.append([f"s{n}", f"First a{n} b{n} c{n}.", *endings, "easy" if n < 30 else "hard", n % 2])
    with Path("mine.csv").open("w") as file:
        csv.writer(file).writerows(rows)
    Path("answers.csv").write_text("id,choice\n" + "".join(f"s{n},0\n" for n in range(40)))
    return {
        "stories": {"mine": {"test": "mine.csv", "language": "en", "columns": COLUMNS}},
        "models": {"theirs": {"kind": "predictions", "files": {"mine": "answers.csv"}}},
        "tables": {"main": {"test": ["mine"], "models": ["ngram", "theirs"]}},
    }


def overlap_predictions():
    [run] = Path("results/runs").glob("ngram*/*/*")
    return ensue.load_predictions(run)


def test_each_category_has_its_score_and_its_corrected_test(config):
    config["tables"]["main"]["by"] = ["Level", "group"]
    build(config, GROUPS)
    cells = ensue.load_table("main/table-groups").set_index(["row", "group"]).loc["ngram"]
    assert cells["value"].to_dict() == {"Level=easy": 100, "Level=hard": 0, "group=0": 75, "group=1": 75}
    assert cells["n"].tolist() == [30, 10, 20, 20]
    # Clopper and Pearson's upper end for none right of 10.
    assert cells.loc["Level=hard", "ci_high"] == pytest.approx(100 * (1 - 0.025**0.1), abs=0.01)
    tests = pd.read_csv("results/laptop/main/table-groups-significance.csv").set_index("group")
    assert tests["difference"].tolist() == [0, -100, -25, -25]
    assert tests.loc["Level=hard", "significant"] == "yes"
    assert tests.loc["group=0", "p_holm"] == pytest.approx(3 * tests.loc["group=0", "p"], abs=0.001)


def test_keeping_a_column_makes_no_prediction_again_and_reaches_frames_and_exports(config):
    build(config, "results/main/table.csv")
    assert "group" not in ensue.load_table("main")
    config["stories"]["mine"]["columns"] = {**COLUMNS, "keep": ["Level", "group"]}
    done = build(config, "results/main/table.csv", "results/mine/export/README.md")
    assert {job.stage for job in done} <= {"list_categories", "score_table", "copy", "export_dataset"}
    frame = overlap_predictions()
    assert frame.groupby("Level")["correct"].mean().to_dict() == {"easy": 1, "hard": 0}
    assert set(frame["kept_group"]) == {"0", "1"}
    exported = pd.read_parquet("results/mine/export/data/default/test.parquet")
    assert exported["Level"].tolist() == ["easy"] * 30 + ["hard"] * 10


def test_the_categories_of_other_stories_with_the_same_ids_are_not_shown(config):
    config["stories"]["mine"]["columns"] = {**COLUMNS, "keep": "Level"}
    build(config, "results/main/table.csv")
    config["stories"]["mine"]["columns"] = {**COLUMNS, "right": "Bad", "wrong": "Good"}
    build(config, "results/main/table.csv")
    assert "Level" not in overlap_predictions()


def test_a_collection_is_broken_down_under_a_limit(config):
    split = {"train": 10, "dev": 2}
    config["stories"]["mine"] = {"path": "mine.csv", "language": "en", "columns": COLUMNS, "split": split}
    config["tables"]["main"] = {"test": ["mine"], "models": ["ngram"], "by": ["Level"], "limit": 20}
    build(config, GROUPS)
    cells = ensue.load_table(GROUPS)
    assert (cells["value"].tolist(), cells["n"].sum()) == ([100, 0], 20)


def test_a_column_that_is_not_there_is_named(config, capsys):
    config["tables"]["main"]["by"] = ["Topic"]
    with pytest.raises(SystemExit):
        build(config, GROUPS)
    assert "mine.csv: the column 'Topic' is missing" in capsys.readouterr().err


def test_word_overlap_has_no_score_on_minimal_pairs(config):
    config["stories"]["mine"]["columns"] = {"right": "Good", "wrong": "Bad"}
    cells = table(config, "main/table")
    assert cells["ngram", "mine", "accuracy"]["status"] == "missing"
    assert float(cells["theirs", "mine", "accuracy"]["value"]) == 100


def test_a_file_of_answers_is_an_input_of_its_split(config):
    Path("mine-labels.lst").write_text("1\n" * 40)
    columns = {"context": "S1", "endings": ["Good", "Bad"], "answer": "*-labels.lst"}
    config["stories"]["mine"]["columns"] = columns
    job = jobs_of(config).making("results/datasets/mine/test.jsonl")
    assert "mine-labels.lst" in job.input_files
