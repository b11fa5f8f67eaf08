from dataclasses import replace

import pytest

from ensue.datasets.leaks import check_apart, shared_stories
from ensue.errors import EnsueError
from ensue.records.items import write_items
from toys import ROOT, stories


def numbered(seed, language="en"):
    return [replace(story, document=str(n), language=language) for n, story in enumerate(stories(3, seed))]


def test_row_numbers_are_told_from_ids_by_the_text():
    assert shared_stories(numbered(0), numbered(1), set()) == []
    assert len(shared_stories(numbered(0), numbered(0), set())) == 3


def test_the_same_numbers_in_another_language_may_be_a_translation():
    assert len(shared_stories(numbered(0), numbered(1, "sw"), set())) == 3


def test_xstorycloze_is_no_test_for_the_translated_english_stories(tmp_path):
    listed = ROOT / "resources/english_split.csv"
    train, test, record = (
        tmp_path / "en-to-id/train.jsonl",
        tmp_path / "x/test.jsonl",
        tmp_path / "apart.json",
    )
    write_items(train, stories(3))
    write_items(test, stories(3, seed=1))
    check_apart([train], [listed], test, record)
    assert record.exists()
    known = listed.read_text().splitlines()[1].split(",")[0]
    write_items(test, [replace(stories(1, seed=1)[0], document=known), *stories(1, seed=2)])
    with pytest.raises(
        EnsueError, match=f"1 of the 2 test stories of x .* en-to-id trains on, such as '{known}'"
    ):
        check_apart([train], [listed], test, record)
