from dataclasses import replace

import pytest

import toys
from ensue.corpora.rated_items import rated_item
from ensue.errors import EnsueError
from ensue.records.items import item_record, read_items, write_items
from ensue.records.predictions import predictions_of, read_given, read_predictions, save_predictions
from ensue.records.rated import Rated, SentenceScore


def test_a_rated_text_and_its_sentence_scores_are_read_as_they_were_stored(tmp_path):
    items = [rated_item("a", "It rained. We left.", [4.0, None, 1.0], "en", source="s", system="m")]
    write_items(tmp_path / "items", items)
    assert read_items(tmp_path / "items") == items
    sentences = (SentenceScore("It rained.", None), SentenceScore("We left.", 0.5))
    (plain,) = predictions_of(items, [(0.25,)])
    save_predictions(tmp_path / "scores", items, [replace(plain, sentences=sentences)])
    assert read_predictions(tmp_path / "scores") == [replace(plain, sentences=sentences)]
    assert read_given(tmp_path / "scores") == [replace(plain, sentences=sentences)]
    assert (plain.rated.rating, plain.rated.words, plain.document) == (2.5, 4, "s")
    with pytest.raises(EnsueError, match="no right or wrong"):
        _ = plain.correct


def test_stories_are_stored_without_ratings():
    assert "rated" not in item_record(toys.stories(1)[0])


def test_equal_means_tie():
    assert Rated((0.1, 0.2), 1).rating == Rated((0.15, 0.15), 1).rating
