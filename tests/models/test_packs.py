"""Packs on threads of their own, with attention in blocks, against each architecture's own forward pass."""

import random

import pytest
import torch
import transformers

from ensue.models.kernels import tree_attention
from ensue.models.kernels.threads import is_worker
from ensue.models.language import causal
from ensue.models.language.causal import CausalModel, Row
from thread_counts import on_threads

SIZES = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
FEWER_KEYS = {"num_key_value_heads": 1, "head_dim": 16}
EXPERTS = {"num_local_experts": 2, "num_experts": 2, "num_experts_per_tok": 2, "moe_intermediate_size": 16}
OWN_SIZES = {
    **dict.fromkeys(("gpt2", "gpt_neox"), None),
    "opt": {"ffn_dim": 32, "word_embed_proj_dim": 32},
    "xglm": {"ffn_dim": 32},
    "mixtral": FEWER_KEYS | EXPERTS,
    "qwen3_moe": FEWER_KEYS | EXPERTS,
}


def saved(architecture, tiny_bert, folder, **settings):
    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny_bert)
    sizes = SIZES | (OWN_SIZES.get(architecture, FEWER_KEYS) or {})
    marks = {"pad_token_id": 0, "bos_token_id": 1, "eos_token_id": 1}
    config = transformers.AutoConfig.for_model(
        architecture, vocab_size=len(tokenizer), initializer_range=0.2, **sizes, **marks, **settings
    )
    torch.manual_seed(0)
    network = transformers.AutoModelForCausalLM.from_config(config).eval()
    for part in (tokenizer, network):
        part.save_pretrained(folder)
    return network


def rivals():
    """Rows with a start that all share, and contexts that two share."""
    chance, rows = random.Random(0), []
    for _ in range(12):
        context = (5, 6, 7, *chance.choices(range(5, 9), k=chance.randint(1, 20)))
        for _ in range(2):
            ending = chance.choices(range(5, 20), k=chance.randint(1, 9))
            rows.append(Row((*context, *ending), len(ending)))
    return rows


def threads_of(model):
    """Return a list that gets, for each forward pass, whether a worker made it."""
    calls = []
    model.network.register_forward_hook(lambda *_: calls.append(is_worker()))
    return calls


@pytest.mark.parametrize("architecture", sorted(causal.PACKABLE))
def test_each_row_has_the_probabilities_of_a_pass_of_its_own(tiny_bert, tmp_path, monkeypatch, architecture):
    monkeypatch.setattr(tree_attention, "BLOCK_QUERIES", 7)
    network, rows = saved(architecture, tiny_bert, tmp_path), rivals()
    model = CausalModel(tmp_path, "fp32", "likelihood")
    calls = threads_of(model)
    with on_threads(2):
        found = dict(model.log_probabilities(rows))
    assert calls == [False, True, True]
    for number, (tokens, scored) in enumerate(rows):
        with torch.no_grad():
            expected = network(torch.tensor([tokens])).logits[0, -scored:].log_softmax(-1)
        torch.testing.assert_close(found[number], expected, atol=1e-4, rtol=0)


def test_packs_that_would_fill_the_memory_are_taken_one_at_a_time(tiny_bert, tmp_path, monkeypatch):
    monkeypatch.setattr(causal, "MOST_THREADS_BYTES", 10_000)
    saved("llama", tiny_bert, tmp_path)
    model = CausalModel(tmp_path, "fp32", "likelihood")
    calls = threads_of(model)
    with on_threads(2):
        assert len(dict(model.log_probabilities(rivals()))) == len(rivals())
    assert not any(calls)


@pytest.mark.parametrize("architecture", ["gemma2", "gemma3_text", "mistral"])
def test_rows_on_both_sides_of_a_sliding_window_and_written_text_are_as_usual(
    tiny_bert, tmp_path, monkeypatch, architecture
):
    monkeypatch.setattr(tree_attention, "BLOCK_QUERIES", 7)
    monkeypatch.setattr(causal, "FEWEST_THREAD_TOKENS", 1)
    network, rows = saved(architecture, tiny_bert, tmp_path, sliding_window=18), rivals()
    model = CausalModel(tmp_path, "fp32", "likelihood")
    calls = threads_of(model)
    with on_threads(2):
        found = dict(model.log_probabilities(rows))
    assert any(calls)
    assert max(len(row.tokens) for row in rows) > model.longest_packed
    for number, (tokens, scored) in enumerate(rows):
        with torch.no_grad():
            expected = network(torch.tensor([tokens])).logits[0, -scored:].log_softmax(-1)
        torch.testing.assert_close(found[number], expected, atol=1e-4, rtol=0)
    start, options = torch.tensor([[0, 0, 5, 6], [5, 6, 7, 8]]), {"max_new_tokens": 20, "do_sample": False}
    ours, usual = (
        each.generate(start, attention_mask=start > 0, **options) for each in (model.network, network)
    )
    assert torch.equal(ours, usual)
