"""What a sweep holds out of a training set stays when other documents come or go, and through an upgrade."""

from dataclasses import replace
from pathlib import Path

import pytest

import in_process
import planted
from ensue.datasets.derived import select
from ensue.errors import EnsueError
from ensue.execution.job_records import record_file, stored_record
from ensue.records.items import read_items, write_items
from numbered_stories import COLUMNS, rows_of, write_rows

STORIES = planted.items(101, 0)


def held(items):
    return {item.context for item in select(items, held_out=True)}


def by_row(items):
    return [replace(item, id=str(at), document=str(at)) for at, item in enumerate(items)]


@pytest.mark.parametrize("named", [list, by_row])
def test_a_story_that_comes_or_goes_moves_at_most_one_other(named):
    before = held(named(STORIES))
    assert len(before) == 21
    for at in range(0, 101, 10):
        after = held(named([*STORIES[:at], *STORIES[at + 1 :]]))
        assert len((before ^ after) - {STORIES[at].context}) <= 1


def test_one_group_cannot_be_divided():
    copies = [replace(STORIES[0], id=name, document=name) for name in "abc"]
    with pytest.raises(EnsueError, match="two unrelated training documents"):
        held(copies)
    assert len(held(STORIES[:2])) == 1


@pytest.mark.parametrize("version", [1, 2])
def test_an_upgrade_keeps_what_was_held_out(elsewhere, version):
    write_rows("train.csv", rows_of(range(30)))
    write_rows("test.csv", rows_of(range(100, 110)))
    config = {
        "stories": {"mine": {"train": "train.csv", "test": "test.csv", "language": "en", "columns": COLUMNS}},
        "models": {"swept": {"kind": "frozen", "checkpoint": "some/encoder", "train_items": [8, 16]}},
        "tables": {"scores": {"test": ["mine"], "models": ["swept"]}},
    }
    train, dev = targets = ["results/datasets/mine.fit/train.jsonl", "results/datasets/mine.held/test.jsonl"]
    in_process.build(config, *targets)
    assert not Path("splits").exists()

    stories = read_items(Path("results/datasets/mine/train.jsonl"))
    earlier = {train: stories[6:], dev: stories[:6]}
    for file, items in earlier.items():
        write_items(Path(file), items)
        replace(stored_record(record_file(file))[1], version=version).write()
    assert len(in_process.build(config, *targets)) == 3
    assert {file: read_items(Path(file)) for file in targets} == earlier
    assert not in_process.build(config, *targets)

    write_rows("train.csv", rows_of(range(32)))
    in_process.build(config, *targets)
    assert set(stories[:6]) < set(read_items(Path(dev)))
    assert set(stories[6:]) < set(read_items(Path(train)))
