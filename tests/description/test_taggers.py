import random

import pytest
import torch

from ensue.errors import EnsueError
from ensue.models.encoders.pretrained import load_encoder
from ensue.models.tagging.decoding import best_tags
from ensue.models.tagging.pieces import PieceCutter
from ensue.models.tagging.tagger import load_tagger, tag_test_set, train_tagger
from ensue.records.tagged import Tagged, read_tagged, write_tagged
from tiny_models import tiny_encoder
from toys import record_of

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("one_thread")]

PHRASES = [{"she": "B-PER"}, {"went": "O"}, {"good": "B-LOC", "home": "I-LOC"}, {"xyz": "O"}]
SETTINGS = {
    "frozen": {"layer": 1, "batch_size": 16},
    "finetune": {"learning_rate": 0.01, "batch_size": 8},
}


def sentences(count, seed, phrases=4):
    choose = random.Random(seed).choices
    rows = ([pair for phrase in choose(PHRASES, k=phrases) for pair in phrase.items()] for _ in range(count))
    return [Tagged(*zip(*row, strict=True)) for row in rows]


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    return tiny_encoder(tmp_path_factory.mktemp("bert"), positions=24)


@pytest.fixture
def train(describe, encoder, tmp_path):
    def train(name, **changes):
        run = describe(taggers={"ner": {"precision": "fp32", "epochs": 6, **changes}}).taggers
        settings = next(each.run.model.settings for each in run.values() if each.run.model.name == "ner")
        write_tagged(tmp_path / "train", sentences(60, 0))
        write_tagged(tmp_path / "dev", sentences(20, 1))
        record = [record_of(encoder)]
        train_tagger(tmp_path / name, settings, record, tmp_path / "train", tmp_path / "dev")
        return load_tagger(tmp_path / name, settings, record)

    return train


@pytest.mark.parametrize("kind", SETTINGS)
def test_a_saved_tagger_tags_unseen_text_and_trains_the_same_again(kind, train, tmp_path):
    tagger = train("first", kind=kind, **SETTINGS[kind])
    test = sentences(10, 2) + sentences(1, 3, phrases=1)
    write_tagged(tmp_path / "test", test)
    tag_test_set(tagger, tmp_path / "test", tmp_path / "predicted")
    assert read_tagged(tmp_path / "predicted") == test
    awkward = [("she",) * 100, ("\u200b", "[SEP]", "x" * 90)]
    assert [len(tags) for tags in tagger.tag(awkward)] == [100, 3]
    train("second", kind=kind, **SETTINGS[kind])
    first, second = ((tmp_path / name / "head.safetensors").read_bytes() for name in ("first", "second"))
    assert first == second


def test_a_layer_beyond_the_encoder_is_named(train):
    with pytest.raises(EnsueError, match="has 2 layers"):
        train("model", layer=3)


@pytest.mark.parametrize("architecture", ["bert", "xlm-roberta", "distilbert"])
def test_a_words_state_is_the_mean_of_its_pieces_whatever_the_batch(architecture, tmp_path):
    tokenizer, encoder = load_encoder(tiny_encoder(tmp_path, architecture))
    cutter = PieceCutter(tokenizer, encoder)
    states = cutter.word_states(encoder, cutter.windows([("one", "two", "three", "abcd"), ("she", "xyz")]))
    alone = encoder(**tokenizer("she xyz", return_tensors="pt")).last_hidden_state[0]
    torch.testing.assert_close(states[4:], torch.stack([alone[1], alone[2:5].mean(0)]))


def test_an_entity_cannot_start_with_its_inside():
    scores = torch.tensor([[1.0, 0, 2], [0, 9, 1], [1, 5, 0]])
    assert best_tags(scores, [("a", "b"), ("c",)], ["B-X", "I-X", "O"]) == [("B-X", "I-X"), ("B-X",)]


def test_scores_that_are_not_numbers_are_an_error():
    with pytest.raises(EnsueError, match="not numbers"):
        best_tags(torch.tensor([[torch.nan, 0]]), [("a",)], ["NN", "VB"])
