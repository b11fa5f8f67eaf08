"""What a table makes of a leak."""

import csv
import json
import random
from dataclasses import replace
from itertools import product
from pathlib import Path

import pytest

import in_process
import planted
from ensue.execution.job_records import JobRecord
from ensue.execution.staleness import change_since
from ensue.records.files import write_json
from ensue.reporting.table_notes import LEAKED
from ensue.studies.data.leaks import ENCODER
from toys import plan

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("elsewhere")]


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


def test_a_raw_corpus_is_checked_for_a_talk_that_it_holds_in_two_versions(capsys):
    def write_talks(marks):
        words = ["".join(letters) for letters in product("abcdefgh", repeat=4)]
        talks = [
            [" ".join(random.Random(f"{talk} {line}").sample(words, 9)) + "." for line in range(30)]
            for talk in range(20)
        ]
        versions = ([line.replace(" ", mark, 1) for line in talk] for mark in marks for talk in talks)
        Path("talks.jsonl").write_text("".join(json.dumps({"sentences": each}) + "\n" for each in versions))

    talks = {"format": "jsonl", "path": "talks.jsonl", "language": "en", "distances": [5], "size": "max"}
    config = {"corpora": {"talks": talks}, "tables": {"t": {"test": ["talks"], "models": ["xlmr"]}}}
    write_talks([" "])
    check = min(plan(**config).request.leak_checks)
    in_process.build(config, check)
    assert json.loads(Path(check).read_text())["shared"] == 0
    write_talks([" ", ", "])
    with pytest.raises(SystemExit):
        in_process.build(config, check)
    assert "share passages with the training pairs" in capsys.readouterr().err


def test_a_result_that_was_made_without_a_check_stands_unless_that_finds_a_leak():
    write("stories.csv", planted.items(4, 0))
    stories = {"mine": entry("en", train="stories.csv", test="stories.csv")}
    check = "results/datasets/mine/apart/mine.json"
    job = next(each for each in plan(stories=stories).jobs.of_stage("predict") if check in each.input_files)
    earlier = {name: None for name in job.input_files if name != check}
    record = JobRecord("predict", list(job.outputs), earlier, job.settings, {}, version=job.version.number)
    assert change_since(record, job, {**earlier, check: None}) is None
    write_json(Path(check), {"shared": 0})
    assert change_since(record, job, {**earlier, check: "made"}) is None
    write_json(Path(check), {"shared": 1, "left_out": ["0-0"]})
    assert change_since(record, job, {**earlier, check: "made"}).text == f"{check} is new"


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
