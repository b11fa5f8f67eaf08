import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import torch
import transformers

from ensue.errors import EnsueError
from ensue.metrics.accuracy import accuracy
from ensue.models.encoders import candidates
from ensue.models.encoders.cues import CueEncoder
from ensue.models.encoders.frozen import FrozenEncoder
from ensue.models.encoders.jobs import encode_items
from ensue.models.pairs import Pair, pairs_of
from ensue.models.run_folders import predict, train_run
from ensue.models.scorer import Assets
from ensue.records.items import write_items
from ensue.records.predictions import read_predictions
from tiny_models import lively_encoder, tiny_causal, tiny_encoder
from toys import pairs, record_of, settings, stories

pytestmark = pytest.mark.slow


def frozen(**changes):
    return settings("frozen", checkpoint="toy", precision="fp32", **changes)


@pytest.mark.parametrize("architecture", ["bert", "xlm-roberta", "distilbert"])
def test_features_depend_on_neither_rivals_nor_batches(tmp_path, architecture):
    encode = FrozenEncoder([tiny_encoder(tmp_path, architecture)], frozen())
    many = pairs_of(stories(6))
    np.testing.assert_allclose(encode(many), np.vstack([encode([pair]) for pair in many]), atol=4e-3)


@pytest.mark.parametrize("architecture", ["bert", "xlm-roberta"])
def test_a_shared_context_gives_candidates_their_usual_positions_and_view(tmp_path, architecture):
    """In the first layer the context has not yet had a chance to look at the candidate."""
    folder = tiny_encoder(tmp_path, architecture)
    shared, plain = (
        FrozenEncoder([folder], frozen(share_context=share, layers=2)) for share in (True, False)
    )
    many = pairs_of(stories(6))
    first_layer = [encode(many).reshape(len(many), 3, 2, -1)[:, :, 0] for encode in (shared, plain)]
    np.testing.assert_allclose(*first_layer, atol=4e-3)


@pytest.mark.parametrize("make", [stories, pairs])
def test_a_head_learns_from_stored_features(tiny_bert, tmp_path, make):
    train, test, features = tmp_path / "train", tmp_path / "test", tmp_path / "features.npz"
    write_items(train, make(80))
    write_items(test, make(40, seed=1))
    encode_items([train, test], "ensue.models.encoders.frozen", [record_of(tiny_bert)], frozen(), features)
    train_run(tmp_path / "run", frozen(), 0, [train], [], Assets(features=[features]))
    predict(tmp_path / "run", test, Assets(features=[features]), tmp_path / "predictions")
    assert accuracy(read_predictions(tmp_path / "predictions")) >= 95
    write_items(test, [replace(make(1)[0], context=("unseen",))])
    with pytest.raises(EnsueError, match="encoded from other items"):
        predict(tmp_path / "run", test, Assets(features=[features]), tmp_path / "predictions")


def test_fitting_a_head_does_not_import_torch():
    code = (
        "import sys, numpy as np, ensue.models.run_folders, ensue.models.scorers.cues;"
        "from ensue.models.scorers import frozen;"
        "frozen.fit_heads(np.eye(2), np.arange(2), [1], np.ones(2), True); print('torch' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def cues(*folders, **changes):
    return CueEncoder(folders, settings("cues", checkpoint="toy", precision="fp32", **changes))


def test_the_first_cue_is_the_sentence_next_to_the_candidate(tiny_bert):
    context = ("good day", "one two", "he went home")
    after, before = cues(tiny_bert)([Pair(context, "he went home", side) for side in ("after", "before")])
    assert after[0] == before[2] == pytest.approx(1, abs=1e-3)
    assert after[2] == before[0] < 0.99


def test_a_baseline_has_the_same_random_weights_in_every_job(tiny_bert):
    many = pairs_of(pairs(4))
    first = cues(tiny_bert, pretrained=False)(many)
    torch.manual_seed(5)
    np.testing.assert_array_equal(first, cues(tiny_bert, pretrained=False)(many))


def test_the_next_sentence_cue_is_berts_own_logit_in_reading_order(tiny_bert, tmp_path):
    with pytest.raises(EnsueError, match="next-sentence head"):
        cues(tiny_bert, tiny_bert)(pairs_of(pairs(1)))
    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny_bert)
    config = transformers.AutoConfig.from_pretrained(tiny_bert, initializer_range=0.5)
    bert = transformers.BertForNextSentencePrediction(config).eval()
    for part in (tokenizer, bert):
        part.save_pretrained(tmp_path)
    logits = bert(**tokenizer("good day", "one two", return_tensors="pt")).logits[0].tolist()
    features = cues(tiny_bert, tmp_path)([Pair(("one", "two"), "good day", "before")])
    assert features[0, 6] == pytest.approx(logits[0] - logits[1], abs=0.01)


def test_a_language_models_cue_is_what_the_context_adds_to_the_likelihood(tiny_bert, tmp_path):
    folder, pair = tiny_causal(tmp_path), Pair(("good day",), "he went home", "after")
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    network = transformers.AutoModelForCausalLM.from_pretrained(folder)

    def likelihood(text):
        ids = torch.tensor([tokenizer.bos_token_id, *tokenizer(text, add_special_tokens=False)["input_ids"]])
        with torch.no_grad():
            return network(ids[None]).logits[0, -4:-1].log_softmax(-1)[range(3), ids[-3:]].sum().item()

    gain = likelihood("good day he went home") - likelihood("he went home")
    (found,) = cues(tiny_bert, folder, language_model="toy")([pair])
    assert found[6:] == pytest.approx([gain, np.arcsinh(gain), gain / 3], rel=2e-3, abs=1e-4)


@pytest.mark.parametrize("context", [("good day", "one two"), ()])
def test_a_pooled_context_has_seen_the_candidate(tiny_bert, context):
    rivals = [Pair(context, ending, "after") for ending in ("he went home", "bad")]
    pooled = FrozenEncoder([tiny_bert], frozen(pool_context=True))(rivals)
    plain = FrozenEncoder([tiny_bert], frozen(share_context=False))(rivals)
    np.testing.assert_allclose(pooled[:, : plain.shape[1]], plain, atol=4e-3)
    one, other = pooled[:, plain.shape[1] :]
    assert 3 * len(one) == plain.shape[1] and np.isfinite(one).all() and (one != other).any()


@pytest.mark.parametrize(("pool_context", "read"), [(False, [1, 0, 0]), (True, [1, 0, 0, 1])])
def test_a_head_on_means_gives_other_features_no_weight(tiny_bert, tmp_path, pool_context, read):
    own = frozen(pool_context=pool_context, means_only=True)
    train, features = tmp_path / "train", tmp_path / "features.npz"
    write_items(train, stories(40))
    encode_items([train], "ensue.models.encoders.frozen", [record_of(tiny_bert)], own, features)
    train_run(tmp_path / "run", own, 0, [train], [], Assets(features=[features]))
    with np.load(tmp_path / "run/head.npz") as head:
        assert list(head["weights"].reshape(len(read), -1).any(1)) == read


def test_the_audits_encoder_reads_the_third_layer_from_the_top(tmp_path):
    folder, (story,) = lively_encoder(tmp_path, "bert"), stories(1)
    whole = FrozenEncoder([folder], candidates.SETTINGS)
    pooled = whole([Pair((), text, "after") for text in story.candidates]).reshape(2, 3, 3, -1)
    (found,) = candidates.CandidateEncoder(record_of(folder))([story])
    assert found == pytest.approx(pooled[:, :2, 0].reshape(2, -1), abs=1e-3)
