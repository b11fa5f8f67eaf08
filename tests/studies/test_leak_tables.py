"""What a table makes of a leak."""

import csv
import json
from dataclasses import replace
from pathlib import Path

import pytest

import in_process
import planted
from ensue.reporting.table_notes import LEAKED
from ensue.studies.data.leaks import ENCODER
from toys import plan

pytestmark = pytest.mark.usefixtures("elsewhere")


def write(name, stories):
    with Path(name).open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "first", "second", "right", "wrong"])
        for story in stories:
            endings = sorted(story.candidates, key=lambda text: -story.labels[story.candidates.index(text)])
            writer.writerow([story.id, *story.context, *endings])


def entry(language, **files):
    columns = {"id": "id", "context": ["first", "second"], "right": "right", "wrong": "wrong"}
    return {"language": language, "columns": columns, **files}


@pytest.mark.parametrize(
    ("language", "skip", "clause"),
    [
        ("en-GB", [], None),
        ("id", [], "checked for translated training items by multilingual embeddings"),
        ("sw", [], "checked for translated training items by multilingual embeddings, which miss most in sw"),
        ("id", ["audit-encoder"], "checked for leaks by ids and wording alone, which misses translations"),
    ],
)
def test_the_setup_says_how_a_pair_of_languages_was_checked(language, skip, clause):
    write("stories.csv", planted.items(4, 0))
    stories = {"home": entry("en", train="stories.csv"), "away": entry(language, test="stories.csv")}
    tables = {"across": {"train": ["home"], "test": ["away"], "models": ["mbert"]}}
    planned = plan(stories=stories, tables=tables, skip=skip)
    (cell,) = planned.score_tables["across/table"]["cells"]
    said = [each for each in cell["cell"]["setup"].split("; ") if each.startswith("checked")]
    assert said == ([clause] if clause else [])
    job = planned.jobs.making("results/datasets/away/apart/home.json")
    assert (ENCODER.file in job.input_files) == ("embeddings" in (clause or ""))
    assert all(map(planned.jobs.making, job.input_files))


def test_leaked_items_are_left_out_of_a_trained_model_and_counted(tiny_bert):
    trained, tested = planted.items(30, 0), planted.items(20, 1)
    edited = [
        replace(each, id=f"new{each.id}", context=(f"so {each.context[0]}", each.context[1]))
        for each in trained
    ]
    write("train.csv", trained)
    write("test.csv", [*edited[:2], *tested])
    config = {
        "stories": {"mine": entry("en", train="train.csv", test="test.csv")},
        "models": {"small": {"kind": "frozen", "checkpoint": str(tiny_bert), "layers": 1}},
        "tables": {"scores": {"test": ["mine"], "models": ["ngram", "small"]}},
        "skip": ["audit-encoder"],
    }
    cells = {row: cell for (row, _, _), cell in in_process.table(config).items()}
    assert {row: cell["n"] for row, cell in cells.items()} == {"ngram": "22", "small": "20"}
    assert f"{LEAKED}: 2" in cells["small"]["note"] and LEAKED not in cells["ngram"]["note"]
    assert f"{LEAKED.capitalize()}: 2" in Path("results/scores/table.md").read_text()
    assert json.loads(Path("results/datasets/mine/apart/mine.json").read_text())["left_out"] == [
        "new0-0",
        "new0-1",
    ]
    in_process.build(config, "results/scores/table-significance.csv")
    with Path("results/scores/table-significance.cells.csv").open() as file:
        assert {row["n"] for row in csv.DictReader(file) if row["column"] == "small / mine"} == {"20"}
