import json
from dataclasses import replace
from pathlib import Path

import pyarrow.parquet
import pytest

import in_process
from ensue.corpora.answer_files import exported_id
from ensue.corpora.answers import read_answers
from ensue.corpora.stories import read_stories
from ensue.errors import EnsueError
from ensue.records.items import Item, read_items
from numbered_stories import COLUMNS, rows_of, write_rows
from small_study import write_study
from toys import pairs, stories

pytestmark = pytest.mark.slow


def write(lines):
    Path("mine.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    return Path("mine.jsonl")


@pytest.mark.parametrize("limit", [None, 6])
def test_a_choice_counts_among_the_candidates_of_the_users_file(elsewhere, limit):
    config = write_study(elsewhere, ["given"]) | {"limit": limit}
    config["models"] = {"given": {"kind": "predictions", "files": {"mine": "mine.jsonl"}}}
    listed = read_stories(Path("test.csv"), "en", config["stories"]["mine"]["columns"])
    for choice, expected in ((0, 100), (1, 0)):
        write({"id": story.id, "choice": choice} for story in listed)
        cell = in_process.table(config)["given", "mine", "accuracy"]
        assert (float(cell["value"]), int(cell["n"])) == (expected, limit or 20)


def test_missing_repeated_and_unknown_ids_are_named_at_once(elsewhere):
    items = stories(3)
    file = write({"id": id, "choice": 0} for id in ("0-0", "0-0", "0-1", "other"))
    with pytest.raises(EnsueError, match=r"(?s)missing ids \(1\): 0-2.*repeated.*0-0.*unknown.*other"):
        read_answers(file, items, [item.id for item in items])


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ({"choice": 2}, "from 0 to 1"),
        ({"scores": [1, 2, 3]}, "has 3 numbers"),
        ({"scores": ["a", 1]}, "finite"),
    ],
)
def test_a_bad_answer_is_named_with_its_line(elsewhere, line, fault):
    with pytest.raises(EnsueError, match=f"line 1: .*{fault}"):
        read_answers(write([{"id": "0-0", **line}]), stories(1), ["0-0"])


def test_a_pair_is_answered_by_a_choice_or_a_score(elsewhere):
    file = write([{"id": "0-0", "choice": 0}, {"id": "0-1", "choice": 1}, {"id": "0-2", "scores": [-0.5]}])
    assert list(read_answers(file, pairs(3), ["0-0", "0-1", "0-2"]).values()) == [(-1,), (1,), (-0.5,)]


@pytest.fixture(params=["file", "writers"])
def exported(elsewhere, request):
    """The job that reads answers to stories whose right ending comes first, and their exported rows."""
    Path("writers").mkdir()
    for writer in range(2):
        write_rows(f"writers/{writer}.csv", rows_of(range(40 * writer, 40 * writer + 40)), lambda at, row: at)
    source = {"path": "writers", "split": {"dev": 0.1, "test": 0.5}}
    if request.param == "file":
        source = {"test": "writers/0.csv"}
    config = {
        "stories": {"mine": {**source, "language": "en", "columns": COLUMNS}},
        "models": {"given": {"kind": "predictions", "files": {"mine": "mine.jsonl"}}},
        "tables": {"scores": {"test": ["mine"], "models": ["given"]}},
    }
    write([])
    jobs = in_process.jobs_of(config)
    (predict,) = (job for job in jobs.of_stage("predict") if "mine.jsonl" in job.input_files)
    in_process.build(config, "results/mine/export/README.md", *filter(jobs.making, predict.input_files))
    return predict, pyarrow.parquet.read_table("results/mine/export/data/default/test.parquet").to_pylist()


def accuracy(predict, lines):
    write(lines)
    in_process.run(predict.resolved(), {})
    lines = map(json.loads, Path(predict.outputs[0]).read_text().splitlines())
    right = [line["score"] > 0 for line in lines if line["label"]]
    return 100 * sum(right) / len(right)


def harness_sample(row):
    requests = [{"arg_0": row["prompt"], "arg_1": f" {text}"} for text in row["choices"]]
    return {
        "doc": row,
        "arguments": {f"gen_args_{at}": request for at, request in enumerate(requests)},
        "filtered_resps": [[1 if at == row["label"] else -1, False] for at in range(2)],
    }


def test_perfect_answers_to_an_export_are_perfect(exported):
    predict, rows = exported
    assert {row["label"] for row in rows} == {0, 1}
    assert accuracy(predict, ({"id": row["id"], "choice": row["label"]} for row in rows)) == 100
    assert (
        accuracy(predict, ({"id": row["id"], "scores": [row["label"], 1 - row["label"]]} for row in rows))
        == 0
    )
    assert accuracy(predict, map(harness_sample, rows)) == 100


def test_an_export_whose_ids_do_not_name_the_order_is_scored_rightly_or_refused(exported, capsys):
    predict, rows = exported
    rows = [
        row | {"id": item.id}
        for row, item in zip(rows, read_items(Path("results/datasets/mine/test.jsonl")), strict=True)
    ]
    assert accuracy(predict, map(harness_sample, rows)) == 100
    assert (
        accuracy(predict, ({"id": row["id"], "choice": row["choices"][row["label"]]} for row in rows)) == 100
    )
    assert accuracy(predict, (row | {"choice": row["label"]} for row in rows)) == 100
    by_place = [{"id": row["id"], "choice": row["label"]} for row in rows]
    if "/" in rows[0]["id"]:
        # Ids such as WRITER/ID occur in no listing, so they can only be an export's.
        assert accuracy(predict, by_place) == 100
    else:
        with pytest.raises(SystemExit):
            accuracy(predict, by_place)
        assert "seem to count in the shuffled order of an export" in capsys.readouterr().err


def test_an_answer_to_a_story_that_has_changed_since_the_export_is_refused(elsewhere):
    (story,) = stories(1)
    file = write([{"id": exported_id(story), "choice": 0}])
    assert read_answers(file, [story], [story.id]) == {story.id: (1, 0)}
    with pytest.raises(EnsueError, match="answer a new export"):
        read_answers(file, [replace(story, context=("Edited.",))], [story.id])


def test_a_choice_may_be_a_text_unless_it_could_be_a_place_too(elsewhere):
    sums = Item("sums", ("1 - 1 is",), ("1", "0"), (0, 1), "sums", "en")
    words = Item("words", ("She",), ("Went home.", "Left."), (1, 0), "words", "en")

    def read(*choices):
        file = write(
            {"id": id, "choice": choice} for id, choice in zip(["sums", "words"], choices, strict=True)
        )
        return list(read_answers(file, [sums, words], ["sums", "words"]).values())

    assert read(1, 0) == [(0, 1), (1, 0)]
    assert read("", "went home") == [(0, 0), (1, 0)]
    with pytest.raises(EnsueError, match="the place of one candidate and the text of another"):
        read("0", "Left.")
    with pytest.raises(EnsueError, match="or is a candidate's text, and is 'B'"):
        read(0, "B")


def test_samples_with_requests_for_mutual_information_are_read(elsewhere):
    story = Item("1", ("She",), ("went.", "melted."), (1, 0), "1", "en")
    sample = harness_sample({"prompt": "She", "choices": story.candidates, "label": 0})
    sample["arguments"] |= {text: {"arg_0": "", "arg_1": f" {text}"} for text in story.candidates}
    sample["filtered_resps"] += [[-9, False], [9, False]]
    assert read_answers(write([sample]), [story], ["1"]) == {"1": (1, -1)}
