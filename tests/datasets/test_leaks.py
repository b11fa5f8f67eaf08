from dataclasses import replace

import pytest

from ensue.datasets.leaks import check_leaks, shared_passages, shared_stories
from ensue.errors import EnsueError
from ensue.records.items import write_items
from toys import ROOT, pairs, stories


def numbered(seed, language="en"):
    return [replace(story, document=str(n), language=language) for n, story in enumerate(stories(3, seed))]


def test_row_numbers_are_told_from_ids_by_the_text():
    assert shared_stories(numbered(0), numbered(1), set()) == []
    assert len(shared_stories(numbered(0), numbered(0), set())) == 3


def test_the_same_numbers_in_another_language_may_be_a_translation():
    assert len(shared_stories(numbered(0), numbered(1, "sw"), set())) == 3


def test_a_copy_is_found_under_another_id_and_another_ending():
    story = replace(stories(1)[0], context=("Ani pergi ke pasar pagi itu", "Dia membeli ikan segar"))
    copy = replace(stories(1, seed=1)[0], context=("Ani pergi ke pasar pagi itu.", "dia membeli ikan segar."))
    assert shared_stories([story], [copy, *stories(2, seed=2)], set()) == [copy]


def test_a_talk_in_two_corpora_is_found_by_its_longer_sentences():
    long, (one, two, three) = "So I went back to the village where I was born.", pairs(3)
    trained = [replace(one, context=(long, "Thank you."))]
    tested = [replace(two, candidates=(long,)), replace(three, context=("Thank you.",))]
    assert shared_passages(trained, tested) == tested[:1]


def test_xstorycloze_is_no_test_for_the_translated_english_stories(tmp_path):
    listed = ROOT / "resources/english_split.csv"
    train, test, record = (
        tmp_path / "en-to-id/train.jsonl",
        tmp_path / "x/test.jsonl",
        tmp_path / "apart.json",
    )
    write_items(train, stories(3))
    write_items(test, stories(3, seed=1))
    check_leaks([train], [listed], test, record)
    assert record.exists()
    known = listed.read_text().splitlines()[1].split(",")[0]
    write_items(test, [replace(stories(1, seed=1)[0], document=known), *stories(1, seed=2)])
    with pytest.raises(
        EnsueError, match=f"1 of the 2 test stories of x .* en-to-id trains on, such as '{known}'"
    ):
        check_leaks([train], [listed], test, record)
