from dataclasses import replace

import pytest

import toys
from ensue import load_predictions, paired_test, read_items, tasks
from ensue.errors import EnsueError
from ensue.records.items import write_items
from ensue.records.predictions import predictions_of, read_given, read_predictions, write_predictions


@pytest.mark.parametrize(("items", "task"), [(toys.stories(2), tasks.RANKED), (toys.pairs(2), tasks.BINARY)])
def test_stories_and_pairs_are_stored_without_their_task(tmp_path, items, task):
    write_items(tmp_path / "items", items)
    write_predictions(tmp_path / "predictions", items, [item.labels for item in items])
    assert "task" not in (tmp_path / "items").read_text() + (tmp_path / "predictions").read_text()
    read = [*read_items(tmp_path / "items"), *read_predictions(tmp_path / "predictions")]
    assert {each.task for each in read} == {task}


def test_a_stated_task_is_stored_and_counts_before_the_number_of_candidates(tmp_path, monkeypatch):
    third = replace(tasks.RANKED, name="third")
    monkeypatch.setitem(tasks.TASKS, third.name, third)
    items = [replace(item, labels=(1,), stated_task=third.name) for item in toys.pairs(2)]
    write_items(tmp_path / "items", items)
    assert read_items(tmp_path / "items") == items
    file = tmp_path / "predictions"
    write_predictions(file, items, [(1.0,), (2.0,)])
    assert {each.task for each in (*items, *read_predictions(file), *read_given(file))} == {third}
    with pytest.raises(EnsueError, match="this test set holds third"):
        paired_test(load_predictions(file), load_predictions(file))


def test_stories_have_no_f1():
    items = toys.stories(5)
    always_right = predictions_of(items, [item.labels for item in items])
    with pytest.raises(EnsueError, match="f1 is for pairs, and this test set holds stories"):
        paired_test(always_right, always_right, "f1")
