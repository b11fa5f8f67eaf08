from dataclasses import replace

import numpy as np
import pytest
import torch
import transformers

from ensue.errors import EnsueError
from ensue.models.encoders.likelihood import LikelihoodEncoder
from ensue.models.features import write_features
from ensue.models.pairs import Pair, distinct_pairs, in_reading_order
from ensue.models.scorer import Assets
from ensue.models.scorers.likelihood import LikelihoodScorer
from toys import pairs, settings, stories

SIZES = {
    "gpt2": {"n_embd": 32, "n_layer": 2, "n_head": 2, "n_positions": 64},
    "llama": {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64},
}


@pytest.fixture(scope="module", params=SIZES)
def causal(request, tiny_bert, tmp_path_factory):
    folder = tmp_path_factory.mktemp("causal")
    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny_bert, bos_token="[CLS]")
    config = transformers.AutoConfig.for_model(
        request.param, vocab_size=len(tokenizer), initializer_range=0.3, **SIZES[request.param]
    )
    torch.manual_seed(0)
    model = transformers.AutoModelForCausalLM.from_config(config).eval()
    for part in (tokenizer, model):
        part.save_pretrained(folder)
    return folder, tokenizer, model


def encoder(folder, **changes):
    return LikelihoodEncoder([folder], settings("likelihood", checkpoint="x", candidate_tokens=20, **changes))


def plainly(tokenizer, model, earlier, later):
    earlier, later = (tokenizer(text, add_special_tokens=False)["input_ids"] for text in (earlier, later))
    ids = torch.tensor([[tokenizer.bos_token_id, *earlier, *later]])
    labels = ids.masked_fill(torch.arange(ids.shape[1]) <= len(earlier), -100)
    return -model(ids, labels=labels).loss.item() * len(later), len(later)


def test_the_shared_cache_gives_what_a_whole_pass_gives(causal):
    folder, tokenizer, model = causal
    given = [
        *distinct_pairs(stories(12)),
        Pair((), "she went home", "after"),
        Pair(("one",), "two", "before"),
    ]
    expected = []
    for pair in given:
        earlier, later = in_reading_order(pair)
        in_context, tokens = plainly(tokenizer, model, earlier, later)
        expected.append([in_context, plainly(tokenizer, model, "", later)[0], tokens])
    np.testing.assert_allclose(encoder(folder)(given), expected, atol=1e-3)


def test_a_context_is_computed_once_for_all_its_candidates(causal):
    scoring, tokens = encoder(causal[0]), []
    scoring.model.get_input_embeddings().register_forward_hook(
        lambda _, ids, __: tokens.append(ids[0].numel())
    )
    scoring([Pair(("one " * 29 + ".",), word, "after") for word in ("good", "bad", "home")])
    assert sum(tokens) == 30 + 1 + 1


def test_a_long_context_loses_its_start(causal):
    cut = encoder(causal[0], context_tokens=3)
    long, short = cut(
        [Pair(("one " * 200, "he went home"), "good", "after"), Pair(("he went home",), "good", "after")]
    )
    assert list(long) == list(short)


def test_a_masked_model_is_refused(tiny_bert, tmp_path):
    transformers.AutoModelForMaskedLM.from_pretrained(tiny_bert).save_pretrained(tmp_path)
    transformers.AutoTokenizer.from_pretrained(tiny_bert).save_pretrained(tmp_path)
    with pytest.raises(EnsueError, match="needs a causal language model"):
        encoder(tmp_path)


def scorer(folder, items, features, measure):
    write_features(folder / "features.npz", distinct_pairs(items), np.array(features, dtype=np.float32))
    return LikelihoodScorer({"measure": measure}, Assets(features=[folder / "features.npz"]))


@pytest.mark.parametrize(
    ("measure", "expected"), [("plain", (-12, -8)), ("per_token", (-2, -4)), ("against_alone", (3, -1))]
)
def test_measures(tmp_path, measure, expected):
    story = stories(1)
    assert scorer(tmp_path, story, [[-12, -15, 6], [-8, -7, 2]], measure).score(story) == [expected]


def test_lone_candidates_are_divided_where_their_labels_change(tmp_path):
    items = [replace(item, labels=(label,)) for item, label in zip(pairs(4), (0, 1, 1, 1), strict=True)]
    features = [[value, 0, 1] for value in (-9, -7, -3, -1)]
    trained = scorer(tmp_path, items, features, "plain")
    trained.fit(items, [])
    trained.save(tmp_path)
    loaded = scorer(tmp_path, items, features, "plain")
    loaded.load(tmp_path)
    assert loaded.score(items) == [(-1,), (1,), (5,), (7,)]
