"""Seq2seq models, masked models and sentence embedders, beside plain references."""

from dataclasses import replace

import numpy as np
import peft
import pytest
import torch
import transformers
from safetensors.torch import load_file

from ensue.errors import EnsueError
from ensue.models.encoders.embedding import EmbeddingEncoder
from ensue.models.encoders.in_memory import lent
from ensue.models.encoders.likelihood import likelihood_encoder
from ensue.models.encoders.pseudo_likelihood import PseudoLikelihood
from ensue.models.features import write_features
from ensue.models.language.questions import questions_of
from ensue.models.pairs import Pair, distinct_pairs
from ensue.models.run_folders import new_scorer
from ensue.models.scorer import Assets
from tiny_families import tiny_embedder, tiny_masked, tiny_seq2seq
from tiny_models import tiny_causal
from toys import pairs, record_of, settings, stories

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("one_thread", "elsewhere")]

# Each pair, with the text that is given and the one that is scored.
TEXTS = {
    Pair(("she went home.", "he was bad."), "the day was good.", "after"): (
        "she went home. he was bad.",
        "the day was good.",
    ),
    Pair(("she went home.", "he was bad."), "zebra", "after"): ("she went home. he was bad.", "zebra"),
    Pair(("one two.",), "he went.", "after", following=("three was good.",)): (
        "one two.",
        "he went. three was good.",
    ),
    Pair((), "she went home", "after"): ("", "she went home"),
    Pair(("one day.",), "two", "before"): ("two", "one day."),
}
PAIRS = list(TEXTS)
ALONE = [pair.candidate if pair.following else scored for pair, (_, scored) in TEXTS.items()]
ENCODERS = {
    "causal": (tiny_causal, likelihood_encoder, "likelihood", transformers.AutoModelForCausalLM),
    "seq2seq": (tiny_seq2seq, likelihood_encoder, "likelihood", transformers.AutoModelForSeq2SeqLM),
    "masked": (tiny_masked, PseudoLikelihood, "pseudo_likelihood", transformers.AutoModelForMaskedLM),
    "embedder": (tiny_embedder, EmbeddingEncoder, "embedding", transformers.AutoModel),
}


def encoder_of(family, folder, **changes):
    _, encoder, kind, _ = ENCODERS[family]
    return encoder([folder], settings(kind, checkpoint="toy", **changes))


@pytest.mark.parametrize("architecture", ["t5", "bart"])
def test_a_seq2seq_model_has_the_harnesss_log_likelihoods(tmp_path, architecture):
    from lm_eval.api.instance import Instance
    from lm_eval.models.huggingface import HFLM

    folder = tiny_seq2seq(tmp_path, architecture)
    harness = HFLM(pretrained=str(folder), device="cpu", dtype="float32", batch_size=2)
    texts = [(given, f" {scored}") for given, scored in TEXTS.values()]
    texts += [("", alone) for alone in ALONE]
    requests = [Instance("loglikelihood", {}, each, 0) for each in texts]
    expected = [value for value, _ in harness.loglikelihood(requests, disable_tqdm=True)]
    np.testing.assert_allclose(encoder_of("seq2seq", folder)(PAIRS)[:, :2].T.ravel(), expected, atol=1e-3)


@pytest.mark.parametrize("constrain", ["always", "unclear"])
def test_a_prompted_seq2seq_model_scores_its_letters(tmp_path, constrain):
    folder, [story] = tiny_seq2seq(tmp_path / "model"), stories(1)
    own = settings("prompt", checkpoint="toy", precision="fp32", reply_tokens=3, constrain=constrain)
    [prediction] = new_scorer(own, Assets([record_of(folder)]), 0).predictions_for([story])
    assert [sum(each) for each in prediction.rotations] == pytest.approx([1, 1])
    if constrain == "always":
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
        network = transformers.AutoModelForSeq2SeqLM.from_pretrained(folder)
        question = next(questions_of([story], [], own)).messages[0]["content"]
        inputs = tokenizer(question, return_tensors="pt", return_token_type_ids=False)
        logits = network(**inputs, decoder_input_ids=torch.tensor([[0]])).logits[0, 0]
        expected = logits[tokenizer.convert_tokens_to_ids(["a", "b"])].softmax(0).tolist()
        assert prediction.rotations[0] == pytest.approx(expected, abs=1e-4)


def plain_pseudo_likelihood(tokenizer, network, given, scored):
    ids = tokenizer(f"{given} {scored}", return_tensors="pt")["input_ids"]
    total = 0.0
    for place in range(1 + len(tokenizer.tokenize(given)), ids.shape[1] - 1):
        masked = ids.clone()
        masked[0, place] = tokenizer.mask_token_id
        total += network(masked).logits[0, place].log_softmax(0)[ids[0, place]].item()
    return total


@pytest.mark.parametrize("architecture", ["bert", "xlm-roberta", "distilbert"])
def test_a_masked_model_predicts_each_scored_token_from_all_others(tmp_path, architecture):
    folder = tiny_masked(tmp_path, architecture)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    network = transformers.AutoModelForMaskedLM.from_pretrained(folder)
    expected = [
        [
            plain_pseudo_likelihood(tokenizer, network, given, scored),
            plain_pseudo_likelihood(tokenizer, network, "", alone),
            len(tokenizer.tokenize(scored)),
        ]
        for (given, scored), alone in zip(TEXTS.values(), ALONE, strict=True)
    ]
    np.testing.assert_allclose(encoder_of("masked", folder)(PAIRS), expected, atol=1e-3)


PROMPTS = {"prompts": {"query": "one: ", "passage": "two day: "}}
# An embedder's files, the prompts of its context and its candidate, and its vector of a text's states.
RECIPES = {
    "mean": ({}, ("", ""), lambda states, _: states.mean(0)),
    "first and largest": (
        {"pooling": {"pooling_mode_max_tokens": True, "pooling_mode_cls_token": True}},
        ("", ""),
        lambda states, _: torch.cat([states[0], states.amax(0)]),
    ),
    "last, with prompts": (
        {"pooling": {"pooling_mode": "lasttoken"}, "prompts": PROMPTS},
        ("one: ", "two day: "),
        lambda states, _: states[-1],
    ),
    "a default prompt that is not pooled": (
        {"pooling": {"include_prompt": False}, "prompts": PROMPTS | {"default_prompt_name": "query"}},
        ("one: ", "one: "),
        lambda states, _: states[3:].mean(0),
    ),
    "dense": (
        {"dense": True},
        ("", ""),
        lambda states, dense: (dense["linear.weight"] @ states.mean(0) + dense["linear.bias"]).tanh(),
    ),
}


@pytest.mark.parametrize("name", RECIPES)
def test_an_embedder_pools_and_prompts_as_its_files_state(tmp_path, name):
    files, prompts, pooled = RECIPES[name]
    folder = tiny_embedder(tmp_path, **files)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    network = transformers.AutoModel.from_pretrained(folder)
    dense = load_file(folder / "2_Dense/model.safetensors") if "dense" in files else None

    def vector(text):
        return pooled(network(**tokenizer(text, return_tensors="pt")).last_hidden_state[0], dense)

    expected = []
    for pair in PAIRS:
        context = " ".join([*pair.context, *pair.following])
        cosine = torch.cosine_similarity(vector(prompts[0] + context), vector(prompts[1] + pair.candidate), 0)
        expected.append([cosine.item() if context else 0])
    np.testing.assert_allclose(encoder_of("embedder", folder)(PAIRS), expected, atol=1e-4)


@pytest.mark.parametrize("family", ["seq2seq", "masked", "embedder"])
def test_a_long_context_loses_its_start_and_counts_as_cut(tmp_path, family):
    encoder = encoder_of(family, ENCODERS[family][0](tmp_path))
    long, longer = (
        Pair((start, "day " * 300, "he went home"), "good", "after") for start in ("one", "two two")
    )
    np.testing.assert_allclose(*encoder([long, longer]), atol=1e-5)
    assert encoder.cut_pairs([long, *PAIRS]) == {long}


@pytest.mark.parametrize("entry", [{"kind": "embedding"}, {"kind": "likelihood", "measure": "against_alone"}])
def test_a_method_that_compares_with_the_context_refuses_items_without_one(tmp_path, entry):
    items = [replace(story, context=()) for story in stories(2)]
    write_features(tmp_path / "features.npz", distinct_pairs(items), np.ones((4, 3)))
    with pytest.raises(EnsueError, match="these items have none"):
        new_scorer(entry, Assets(features=[tmp_path / "features.npz"]), 0).score(items)


@pytest.mark.parametrize("family", ENCODERS)
def test_a_model_in_memory_scores_as_its_folder_does_and_stays_as_it_was(tmp_path, family):
    save, *_, auto_class = ENCODERS[family]
    folder = save(tmp_path)
    tokenizer, network = (
        transformers.AutoTokenizer.from_pretrained(folder),
        auto_class.from_pretrained(folder),
    )

    def state():
        modules = [(id(each), each.training, len(each._forward_hooks)) for each in network.modules()]
        weights = [(id(each), each.requires_grad, each.sum().item()) for each in network.parameters()]
        return modules, weights, network.config.to_dict(), tokenizer.backend_tokenizer.encode_special_tokens

    network.train()
    before = state()
    with lent(network, tokenizer) as stand_in:
        found = encoder_of(family, stand_in)(PAIRS)
    assert state() == before
    np.testing.assert_allclose(found, encoder_of(family, folder)(PAIRS), atol=1e-4)


def test_a_model_in_memory_is_scored_with_its_adapters(tmp_path):
    folder = tiny_causal(tmp_path / "base")
    adapters = peft.LoraConfig(r=2, init_lora_weights=False, lora_dropout=0.5, fan_in_fan_out=True)
    network = peft.get_peft_model(transformers.AutoModelForCausalLM.from_pretrained(folder), adapters).train()
    network.save_pretrained(tmp_path / "adapter")
    with lent(network, transformers.AutoTokenizer.from_pretrained(folder)) as stand_in:
        found = encoder_of("causal", stand_in)(PAIRS)
    np.testing.assert_allclose(found, encoder_of("causal", tmp_path / "adapter")(PAIRS), atol=1e-3)
    assert not np.allclose(found, encoder_of("causal", folder)(PAIRS), atol=1e-2)


@pytest.mark.parametrize("entry", [{"kind": "embedding"}, {"kind": "pseudo_likelihood", "measure": "plain"}])
def test_lone_candidates_get_a_threshold(tmp_path, entry):
    items = [replace(item, labels=(label,)) for item, label in zip(pairs(4), (0, 1, 1, 1), strict=True)]
    values = np.array([[value, 0, 1] for value in (0.25, 0.5, 0.75, 1)])
    write_features(tmp_path / "features.npz", distinct_pairs(items), values)
    scorer = new_scorer(entry, Assets(features=[tmp_path / "features.npz"]), 0)
    scorer.fit(items, [])
    assert scorer.score(items) == [(-0.125,), (0.125,), (0.375,), (0.625,)]
