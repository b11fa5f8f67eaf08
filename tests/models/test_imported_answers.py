import json
from pathlib import Path

import pytest

import in_process
from ensue.corpora.answers import read_answers
from ensue.corpora.stories import read_stories
from ensue.errors import EnsueError
from small_study import write_study
from toys import pairs, stories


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
