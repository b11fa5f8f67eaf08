from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ensue.errors import EnsueError
from ensue.models.encoders.pretrained import load_encoder
from ensue.models.encoders.tokens import PairTokenizer, check_tokenizer, length_sorted_batches
from ensue.models.pairs import Pair
from tiny_models import tiny_encoder
from toys import stories

LIMITS = {"context_tokens": 450, "candidate_tokens": 50}


def laid_out(folder, pair, limits=LIMITS, **layout):
    tokenize = PairTokenizer(*load_encoder(folder), limits, **layout)
    return " ".join(
        tokenize.tokenizer.convert_ids_to_tokens(tokenize.batch(tokenize([pair]))["input_ids"][0])
    )


@pytest.mark.parametrize("architecture", ["bert", "xlm-roberta", "distilbert"])
def test_a_batch_is_what_the_tokenizer_itself_makes(tmp_path, architecture):
    tokenizer, encoder = load_encoder(tiny_encoder(tmp_path, architecture))
    tokenize = PairTokenizer(tokenizer, encoder, LIMITS)
    ours = tokenize.batch(
        tokenize([Pair(("one", "two"), "good day", "after"), Pair(("he",), "bad", "after")])
    )
    theirs = tokenizer(["one two", "he"], ["good day", "bad"], padding=True)
    assert {name: tensor.tolist() for name, tensor in ours.items()} == dict(theirs)


@pytest.mark.parametrize(
    ("side", "settings", "expected"),
    [
        ("after", {}, "[CLS] three four [SEP] good [SEP]"),
        ("before", {}, "[CLS] good [SEP] one two [SEP]"),
        ("before", {"candidate_last": True}, "[CLS] three four [SEP] good [SEP]"),
        ("after", {"separator": False}, "[CLS] three four good [SEP]"),
    ],
)
def test_long_text_is_cut_far_from_the_join(tiny_bert, side, settings, expected):
    pair = Pair(("one two", "three four"), "good day", side)
    assert laid_out(tiny_bert, pair, {"context_tokens": 2, "candidate_tokens": 1}, **settings) == expected


def test_nothing_exceeds_the_models_positions(tiny_bert):
    assert len(laid_out(tiny_bert, Pair(("one " * 900,), "two " * 900, "after")).split()) == 128


@pytest.mark.parametrize("side", ["after", "before"])
@pytest.mark.parametrize(
    ("given", "read"),
    [
        ((20, 100), (20, 100)),
        ((90, 100), (25, 100)),
        ((90, 125), (0, 125)),
        ((90, 126), (62, 63)),
        ((5, 200), (5, 120)),
    ],
)
def test_without_a_limit_a_candidate_that_fits_is_whole(tiny_bert, side, given, read):
    pair = Pair(("one " * given[0],), "two " * given[1], side)
    tokens = laid_out(tiny_bert, pair, LIMITS | {"candidate_tokens": None}).split()
    assert (tokens.count("one"), tokens.count("two")) == read
    tokenize = PairTokenizer(*load_encoder(tiny_bert), LIMITS | {"candidate_tokens": None})
    assert tokenize.cut_pairs([pair]) == (set() if given == read else {pair})


def test_the_text_after_a_gap_is_read_with_the_candidate(tiny_bert):
    pair = Pair(("one",), "two", "after", following=("good day",))
    assert laid_out(tiny_bert, pair) == "[CLS] one [SEP] two good day [SEP]"


def test_a_mark_in_the_text_is_text(tiny_bert):
    assert laid_out(tiny_bert, Pair(("one [SEP]",), "two", "after")).count("[SEP]") == 2


@pytest.mark.parametrize(("text", "fault"), [("bonjour", "single letters"), ("Привет мир", "does not know")])
def test_a_tokenizer_that_cannot_read_is_caught(tiny_bert, text, fault):
    tokenize = PairTokenizer(*load_encoder(tiny_bert), LIMITS)
    other = replace(stories(1)[0], candidates=(text, text), language="xx")
    with pytest.raises(EnsueError, match=f"'xx'.*{fault}"):
        check_tokenizer(tokenize, [*stories(50), other], "toy")


def test_a_folder_without_a_model_is_named(tmp_path):
    with pytest.raises(EnsueError, match="holds no model"):
        load_encoder(tmp_path)


@given(st.lists(st.integers(1, 60)), st.integers(1, 200))
def test_batches_hold_every_row_once_within_the_budget(lengths, budget):
    batches = list(length_sorted_batches(lengths, budget))
    assert sorted(index for batch in batches for index in batch) == list(range(len(lengths)))
    assert all(len(b) == 1 or len(b) * max(lengths[index] for index in b) <= budget for b in batches)
