import numpy as np
import pytest

from ensue.audit.translations import close_matches, embed, translated_items
from ensue.corpora.stories import read_stories
from ensue.errors import EnsueError
from ensue.sources.checkpoints import fetch_checkpoint
from ensue.studies.data.leaks import ENCODER
from toys import plan, record_of

pytestmark = pytest.mark.slow


def unit(vectors):
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)


def test_a_match_must_stand_out_from_the_other_originals():
    rng = np.random.default_rng(0)
    originals, noise = rng.normal(size=(2, 50, 64))
    assert close_matches(unit(originals), unit(np.vstack([noise, originals[:2] + 0.3 * noise[:2]]))) == {
        50,
        51,
    }
    # Texts on one subject are all close to each other.
    assert close_matches(unit(originals + 3), unit(noise + 3)) == set()


def test_a_text_has_one_vector_whatever_it_is_padded_to(tiny_bert):
    alone, beside = (embed(record_of(tiny_bert), texts) for texts in (["one"], ["one two three four", "one"]))
    np.testing.assert_allclose(alone[0], beside[1], atol=1e-5)
    np.testing.assert_allclose(np.linalg.norm(beside, axis=1), 1, atol=1e-5)


def test_the_translations_of_real_stories_are_found_and_other_stories_are_not(mirror, tmp_path):
    record, folder = tmp_path / "encoder.json", mirror / "indocloze/data_id"
    try:
        fetch_checkpoint(ENCODER.name, ENCODER.pin(plan().catalogue.sources.manifest), mirror, record)
    except EnsueError:
        pytest.skip("the multilingual encoder cannot be had")
    originals = read_stories(folder / "train.csv", "id")[-20:]
    translations = read_stories(folder / "train-translate.csv", "en")[-25:-15]
    found = translated_items(record, originals * 5, translations)
    assert len(found) >= 4 and found <= {5, 6, 7, 8, 9}
