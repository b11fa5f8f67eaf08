"""The excerpts of the battery, and the damaged copies that its samplers make."""

import tempfile
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ensue.datasets.battery.building import write_battery
from ensue.datasets.battery.comparing import compare_copies
from ensue.datasets.battery.excerpts import excerpt_of
from ensue.datasets.battery.settings import COUNTS, file_of
from ensue.errors import EnsueError
from ensue.records.documents import Document
from ensue.records.files import read_json
from ensue.records.items import Item, read_items
from ensue.records.predictions import predictions_of, read_predictions, save_predictions

TESTS = ["shuffled", "blocks_2", "blocks_3", "blocks_4", "blocks_5", "swapped", "intruder", "moved"]
SETTINGS = {"language": "en", "tests": TESTS, "sentences": 20, "seed": 0, "limit": None}


def document(name, length, topic="clocks"):
    sentences = [f"Part {at} of {name} is all about old {topic}." for at in range(length)]
    return Document.from_paragraphs(name, "", [sentences])


def battery(folder, documents, trained_on=(), **changes):
    """By test and document, the sentences of the original and of its copy."""
    write_battery(documents, trained_on, SETTINGS | changes, folder)
    sentences = {text.candidates[0]: text.sentences for text in read_items(folder / "test.jsonl")}
    return {
        test: {
            pair.document: [sentences[each] for each in pair.candidates]
            for pair in read_items(folder / file_of(test))
        }
        for test in changes.get("tests", TESTS)
    }


def test_each_damage_does_what_its_name_says(tmp_path):
    found = battery(tmp_path, [document(f"d{at}", 10 + at) for at in range(15)])
    assert all(len(own) == 15 for own in found.values())
    for test, own in found.items():
        for original, copy in own.values():
            assert copy != original and len(copy) == len(original) <= 20
            changed = [at for at, sentence in enumerate(copy) if sentence != original[at]]
            if test == "intruder":
                assert len(changed) == 1 and changed[0] > 0 and copy[changed[0]] not in original
                continue
            assert sorted(copy) == sorted(original)
            first, last = changed[0], changed[-1]
            if test == "swapped":
                assert last == first + 1
            if test == "moved":
                span = original[first : last + 1]
                assert len(span) > 2 and copy[first : last + 1] in (
                    span[1:] + span[:1],
                    span[-1:] + span[:-1],
                )
            if test.startswith("blocks"):
                size = int(test[-1])
                blocks = (original[at : at + size] for at in range(0, len(original), size))
                assert all(" ".join(block) in " ".join(copy) for block in blocks)


@settings(max_examples=15)
@given(st.lists(st.sampled_from(["Yes.", "yes!", "No.", "Go on."]), max_size=7))
def test_a_copy_never_reads_as_the_original_does(sentences):
    def plain(text):
        return [each.lower().rstrip(".!") for each in text]

    with tempfile.TemporaryDirectory() as folder:
        found = battery(Path(folder), [Document.from_paragraphs("d", "", [sentences]), document("other", 7)])
    assert all(plain(own["d"][0]) != plain(own["d"][1]) for own in found.values() if "d" in own)


def test_documents_that_are_too_short_are_counted(tmp_path):
    battery(tmp_path, [document(f"d{length}", length) for length in range(7)])
    expected = dict(zip(TESTS, [2, 3, 4, 5, 6, 2, 2, 3], strict=True))
    assert read_json(tmp_path / COUNTS) == {"documents": 7, "too_short": expected}
    with pytest.raises(EnsueError, match="none is long enough"):
        battery(tmp_path, [document("a", 1), document("b", 1)])


def test_a_document_keeps_its_copies_when_others_come_and_the_seed_changes_them(tmp_path):
    tests = [test for test in TESTS if test != "intruder"]
    alone = battery(tmp_path, [document("a", 40)], tests=tests)
    among = battery(tmp_path, [document("b", 30), document("a", 40)], tests=tests)
    assert all(alone[test]["a"] == among[test]["a"] for test in tests)
    assert battery(tmp_path, [document("a", 40)], tests=tests, seed=1) != alone


def test_an_excerpt_runs_over_paragraphs_but_never_over_a_dropped_sentence():
    whole = Document.from_paragraphs("d", "", [["A.", None, "B.", "C."], ["D.", None], ["E.", "F."]])
    assert excerpt_of(whole, 20, 0).sentences == ("B.", "C.", "D.")
    pairs = {excerpt_of(whole, 2, seed).sentences for seed in range(30)}
    assert pairs == {("B.", "C."), ("C.", "D."), ("E.", "F.")}


def test_an_intruder_comes_from_a_similar_document(tmp_path):
    documents = [document(f"{topic}{at}", 6, topic) for topic in ("bees", "ships") for at in range(4)]
    for name, (_, copy) in battery(tmp_path, documents, tests=["intruder"])["intruder"].items():
        assert all(sentence.endswith(f"{name[:-1]}.") for sentence in copy)


def test_what_training_has_seen_is_neither_tested_nor_lends_an_intruder(tmp_path):
    seen = document("seen", 8)
    [sentences] = seen.runs
    twin = Document.from_paragraphs("a twin", "", [sentences])
    edited = Document.from_paragraphs("edited", "", [["A new start.", *sentences]])
    pair = Item("1", sentences[:3], sentences[3:4], (1,), "seen", "en")
    found = battery(tmp_path, [twin, seen, edited, document("a", 8), document("b", 8)], [pair])
    assert all(own.keys() == {"a", "b"} for own in found.values())
    assert "seen" not in str(found)


def test_a_refusal_and_a_rounding_error_are_ties_and_no_wins(tmp_path):
    battery(tmp_path, [document(name, 2) for name in ("refused", "rounded", "won")], tests=["swapped"])
    texts = read_items(tmp_path / "test.jsonl")
    of_originals = {"refused": 5.0, "rounded": 0.1 + 0.2, "won": 0.31}
    scores = [(of_originals[text.document] if "Part 0" in text.sentences[0] else 0.3,) for text in texts]
    found = [
        replace(each, rotations=("refused",)) if (each.document, each.scores) == ("refused", (0.3,)) else each
        for each in predictions_of(texts, scores)
    ]
    save_predictions(tmp_path / "scores.jsonl", texts, found)
    compare_copies(tmp_path / "scores.jsonl", tmp_path, ["swapped"], tmp_path / "run")
    assert [each.is_tie for each in read_predictions(tmp_path / "run" / file_of("swapped"))] == [
        True,
        True,
        False,
    ]
    assert read_json(tmp_path / "run" / COUNTS)["swapped"]["unanswered"] == 1


def test_a_size_is_refused_where_the_sampler_would_ignore_it(tmp_path):
    with pytest.raises(EnsueError, match="swapped takes no size"):
        battery(tmp_path, [document("a", 6)], tests=["swapped_3"])
