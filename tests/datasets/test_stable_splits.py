"""A change to some stories leaves the others in their splits, and a file of ids freezes them all."""

import csv
import random
from pathlib import Path

import pytest

import in_process
from ensue.datasets.split_files import write_split_file
from ensue.datasets.stories.splits import split_stories
from ensue.errors import EnsueError
from numbered_stories import COLUMNS, members, rows_of, write_rows

pytestmark = pytest.mark.slow

SIZES = {"dev": 0.1, "test": 0.5}
IDS = {"names": lambda at, row: f"story-{row[0]}", "row numbers": lambda at, row: at + 1, "none": None}


def places(path="stories.csv", **split):
    result = split_stories(Path(path), "en", COLUMNS, SIZES | split)
    return {number: name for name, stories in result.splits.items() for number in members(stories)}


def moved(before, after):
    return {number for number in before.keys() & after.keys() if before[number] != after[number]}


@pytest.mark.parametrize("ids", IDS)
def test_an_edit_addition_or_removal_moves_at_most_one_story_at_each_boundary(elsewhere, ids):
    rows = rows_of(range(70))
    write_rows("stories.csv", rows, IDS[ids])
    before = places()
    for at in range(0, 70, 5):
        number, first, *rest = rows[at]
        edited = [*rows[:at], [number, f"{first} indeed", *rest], *rows[at + 1 :]]
        for changed in (edited, rows[:at] + rows[at + 1 :], rows_of([100 + at]) + rows):
            write_rows("stories.csv", changed, IDS[ids])
            after = places()
            others = moved(before, after) - {number}
            assert len(others) <= 2
            assert sum("test" in (before[each], after[each]) for each in others) <= 1
            if changed is edited and ids == "names":
                assert after == before


def test_a_change_to_one_writers_file_moves_no_other_writer(elsewhere):
    Path("writers").mkdir()
    for writer in range(10):
        write_rows(f"writers/w{writer}.csv", rows_of(range(10 * writer, 10 * writer + 10)))
    before = places("writers", writers_apart=True)
    assert len({(number // 10, name) for number, name in before.items()}) == 10
    for writer in range(10):
        numbers = range(10 * writer, 10 * writer + 10)
        for changed in ([*numbers, 500], numbers[1:], numbers):
            write_rows(f"writers/w{writer}.csv", rows_of(changed))
            assert not moved(before, places("writers", writers_apart=True))
    write_rows("writers/new.csv", rows_of(range(200, 210)))
    assert len({number // 10 for number in moved(before, places("writers", writers_apart=True))}) <= 2


def test_twins_and_stories_with_one_context_stay_together(elsewhere):
    rows = rows_of(range(90))
    for first, twin, variant in zip(rows[:30], rows[30:60], rows[60:], strict=True):
        twin[3:] = first[4], first[3]
        variant[1:3] = first[1:3]
    write_rows("stories.csv", rows)
    splits = split_stories(Path("stories.csv"), "en", COLUMNS, SIZES).splits
    assert [len(stories) for stories in splits.values()] == [36, 9, 45]
    for stories in splits.values():
        assert len({number % 30 for number in members(stories)}) * 3 == len(stories)


@pytest.mark.parametrize("ids", IDS)
def test_a_frozen_split_outlives_edits_removals_and_another_seed(elsewhere, ids):
    rows = rows_of(range(70))
    write_rows("stories.csv", rows, IDS[ids])
    first = split_stories(Path("stories.csv"), "en", COLUMNS, SIZES)
    write_split_file(Path("ids.csv"), first.rows)
    for row in rows[:20]:
        row[random.Random(row[0]).choice([1, 3])] += " indeed"
    write_rows("stories.csv", rows[:60] + rows[65:] + rows_of([100, 101]), IDS[ids])
    second = split_stories(Path("stories.csv"), "en", COLUMNS, SIZES | {"seed": 7, "ids": "ids.csv"})
    changed = {*range(60, 65), 100, 101}
    for name, stories in first.splits.items():
        then, now = members(stories), members(second.splits[name])
        assert [each for each in now if each not in changed] == [each for each in then if each not in changed]
    assert sum(second.report["counts"].values()) == 67


def test_the_given_file_of_ids_gives_the_same_bytes(elsewhere):
    write_rows("stories.csv", rows_of(range(30)), lambda at, row: f"=A{row[0]}")
    config = {"stories": {"mine": {"path": "stories.csv", "language": "en", "columns": COLUMNS}}}
    folder = Path("results/datasets/mine")
    in_process.build(config, str(folder / "split.csv"))
    before = [file.read_bytes() for file in sorted(folder.glob("*.jsonl"))]
    with (folder / "split.csv").open() as file:
        listed = [(row["id"], row["split"]) for row in csv.DictReader(file)]
    assert all(id.startswith("'=A") for id, _ in listed)
    Path("ids.csv").write_text("ID;Split\n" + "".join(f"{id};{split}\n" for id, split in listed))
    config["stories"]["mine"]["split"] = {"seed": 5, "ids": "ids.csv"}
    assert in_process.build(config, str(folder / "split.csv"))
    assert [file.read_bytes() for file in sorted(folder.glob("*.jsonl"))] == before
    config["stories"]["mine"]["split"]["ids"] = str(folder / "split.csv")
    with pytest.raises(EnsueError, match="a copy outside results/"):
        in_process.jobs_of(config)


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        ("id,split\n1,train\n1,test\n", "row 3: the id '1' is listed twice"),
        ("id,split\n1,valid\n", "row 2: the split must be train or dev or test or unused"),
        ("1\n2\n", "has the headers id and split"),
        ("id,split\nother,test\n", "none of these stories is in ids.csv"),
        ("id,split\n" + "".join(f"{at},train\n" for at in range(1, 21)), "leaves no story for dev or test"),
    ],
)
def test_a_bad_file_of_ids_is_explained(elsewhere, content, fault):
    write_rows("stories.csv", rows_of(range(20)), IDS["row numbers"])
    Path("ids.csv").write_text(content)
    with pytest.raises(EnsueError, match=fault):
        places(ids="ids.csv")
