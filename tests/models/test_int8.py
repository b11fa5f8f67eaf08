from dataclasses import replace

import numpy as np
import pytest
import torch
import transformers
from scipy.linalg import hadamard

from ensue.models import hardware
from ensue.models.encoders import frozen, states
from ensue.models.encoders.deberta import is_plain_deberta
from ensue.models.encoders.frozen import FrozenEncoder
from ensue.models.kernels import int8
from ensue.models.pairs import pairs_of
from pretended_gpu import pretended_gpu
from thread_counts import on_threads
from tiny_models import lively_encoder, tiny_encoder
from toys import settings, stories

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not hardware._has_int8(), reason="needs an x86 CPU with AVX2, and no GPU"),
]

NO_ROWS = torch.arange(0)


def encoder(folder, precision, **changes):
    return FrozenEncoder([folder], settings("frozen", checkpoint="toy", precision=precision, **changes))


def error(rough, exact):
    rough, exact = (np.asarray(each, dtype=float) for each in (rough, exact))
    return np.linalg.norm(rough - exact) / np.linalg.norm(exact)


@pytest.fixture
def layer():
    torch.manual_seed(0)
    return torch.nn.Linear(768, 64).requires_grad_(False)


@pytest.mark.parametrize("width", [768, 40, 7])
def test_a_product_of_any_width_is_near_the_exact_one(width):
    torch.manual_seed(0)
    layer, inputs = torch.nn.Linear(width, 24).requires_grad_(False), torch.randn(9, width)
    inputs[3] = 0
    assert 0 < error(int8.Int8Products()(NO_ROWS, layer, inputs), layer(inputs)) < 0.02


def test_the_largest_inputs_and_weights_do_not_overflow(layer):
    inputs = int8._mix(torch.ones(40, 768))
    layer.weight.copy_(int8._mix(torch.ones(64, 768)))
    assert error(int8.Int8Products()(NO_ROWS, layer, inputs), layer(inputs)) < 1e-4


def test_an_outsized_unit_does_not_drown_the_others(layer, monkeypatch):
    inputs = torch.randn(9, 768)
    inputs[:, 5], layer.weight[:, 5] = 100, 0
    mixed = error(int8.Int8Products()(NO_ROWS, layer, inputs), layer(inputs))
    monkeypatch.setattr(int8, "MIXED_UNITS", 1)
    assert mixed < error(int8.Int8Products()(NO_ROWS, layer, inputs), layer(inputs)) / 2


def test_a_token_does_not_depend_on_its_batch_and_marks_stay_exact(layer):
    inputs, multiply = torch.randn(9, 768), int8.Int8Products()
    inputs[0] *= 1000
    together = multiply(torch.tensor([0, 8]), layer, inputs)
    assert torch.equal(together[1:8], multiply(NO_ROWS, layer, inputs[1:8]))
    assert torch.equal(together[:1], multiply(torch.tensor([0]), layer, inputs[:1]))
    assert all(error(together[row], layer(inputs[row])) < 1e-5 for row in (0, 8))


@pytest.mark.parametrize("architecture", sorted(states.KNOWN))
@pytest.mark.parametrize("share", [False, True])
def test_features_are_near_the_exact_ones(tmp_path, architecture, share):
    torch.manual_seed(0)
    folder, pairs = lively_encoder(tmp_path, architecture), pairs_of(stories(12))
    rough, exact = (encoder(folder, each, share_context=share)(pairs) for each in ("int8", "fp32"))
    assert 0 < error(rough, exact) < 0.05


def test_an_unknown_architecture_stays_exact_and_says_so(tmp_path, caplog):
    folder, pairs = lively_encoder(tmp_path, "distilbert"), pairs_of(stories(4))
    np.testing.assert_array_equal(encoder(folder, "int8")(pairs), encoder(folder, "fp32")(pairs))
    assert "needs a BERT" in caplog.text
    assert list(hardware.automatic_choices) == ["fp32"]


@pytest.mark.parametrize(
    ("exact", "instructions", "precision"),
    [("", {}, "int8"), ("", {"avx512_bf16": True}, "bf16"), ("1", {}, "fp32")],
)
def test_auto_takes_it_without_bf16_and_never_in_the_paper_preset(
    tiny_bert, monkeypatch, exact, instructions, precision
):
    monkeypatch.setattr("torch.cpu.get_capabilities", lambda: instructions)
    monkeypatch.setenv("ENSUE_EXACT_CPU", exact)
    assert encoder(tiny_bert, "auto").precision == precision


def test_other_processors_compute_in_32_bits(tiny_bert, monkeypatch, caplog):
    monkeypatch.setattr("torch.cpu.get_capabilities", dict)
    monkeypatch.setattr("torch.backends.cpu.get_cpu_capability", lambda: "DEFAULT")
    assert encoder(tiny_bert, "auto").precision == "fp32"
    assert not caplog.text
    assert encoder(tiny_bert, "int8").precision == "fp32"
    assert "needs an x86 CPU" in caplog.text


def test_the_convolution_is_the_product_of_the_integers_that_stored_features_came_from(layer):
    inputs = torch.randn(9, 768)
    rounded, scales = int8.round_inputs(inputs)
    mixing = torch.block_diag(*[torch.tensor(hadamard(32) / 32**0.5)] * 24)
    weight, mixed = layer.weight.double() @ mixing, inputs.double() @ mixing
    weight_scales = weight.abs().amax(1, keepdim=True) / 63
    torch.testing.assert_close(scales, (mixed.abs().amax(1, keepdim=True) / 127).float())
    assert (rounded.double() - 128 - mixed / scales).abs().max() < 0.501
    expected = (rounded.double() - 128) @ ((weight / weight_scales).round() * weight_scales).T
    assert error(int8.multiply(rounded, int8.round_weight(layer.weight)), expected) < 1e-3


def tiny_deberta(tmp_path):
    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny_encoder(tmp_path))
    sizes = {"hidden_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 128}
    positions = {"relative_attention": True, "pos_att_type": ["c2p", "p2c"], "share_att_key": True}
    positions |= {"position_buckets": 8, "norm_rel_ebd": "layer_norm", "position_biased_input": False}
    config = transformers.DebertaV2Config(
        vocab_size=len(tokenizer), initializer_range=0.2, **sizes, **positions
    )
    torch.manual_seed(0)
    (network := transformers.DebertaV2Model(config).eval()).save_pretrained(tmp_path)
    return network


@pytest.mark.parametrize(("architecture", "share"), [("bert", False), ("bert", True), ("deberta", False)])
def test_features_have_the_same_bits_in_any_batch_and_on_any_threads(
    tmp_path, monkeypatch, architecture, share
):
    if architecture == "deberta":
        tiny_deberta(tmp_path)
    else:
        lively_encoder(tmp_path, architecture)
    # Stored features have 16 bits, which would hide a difference in a model of two layers.
    monkeypatch.setattr(torch.Tensor, "half", torch.Tensor.float)
    encode = encoder(tmp_path, "int8", share_context=share)
    items = [replace(story, context=story.context[: 1 + at % 3]) for at, story in enumerate(stories(9))]
    alone = np.concatenate([encode(pairs_of([item])) for item in items])
    np.testing.assert_array_equal(encode(pairs_of(items)), alone)
    monkeypatch.setattr(frozen, "BATCH_TOKENS", 50)
    monkeypatch.setattr(int8, "PART_TOKENS", 7)
    with on_threads(3):
        np.testing.assert_array_equal(encode(pairs_of(items)), alone)


def test_deberta_gives_the_same_features_on_a_gpu(tmp_path):
    tiny_deberta(tmp_path)
    pairs = [
        pair._replace(context=pair.context[: 1 + at % 3]) for at, pair in enumerate(pairs_of(stories(4)))
    ]
    with pretended_gpu():
        on_gpu = encoder(tmp_path, "fp32")(pairs)
    assert error(on_gpu, encoder(tmp_path, "fp32")(pairs)) < 1e-3


@pytest.mark.parametrize(
    ("precision", "by_row", "error"), [("fp32", True, 2e-3), ("fp32", False, 2e-3), ("int8", True, 0.15)]
)
def test_packed_deberta_gives_the_states_of_its_own_forward_pass(tmp_path, precision, by_row, error):
    network = tiny_deberta(tmp_path)
    encode = FrozenEncoder([tmp_path], settings("frozen", checkpoint="toy", precision=precision, layers=2))
    encode._is_threaded = by_row
    assert is_plain_deberta(encode.encoder.config)
    many, expected = (
        [pair._replace(context=pair.context[: 1 + at % 3]) for at, pair in enumerate(pairs_of(stories(5)))],
        [],
    )
    for row in encode.tokenize(many):
        with torch.no_grad():
            layers = network(**encode.tokenize.batch([row]), output_hidden_states=True).hidden_states[-2:]
        own = torch.cat(layers, dim=-1)[0, len(row.first) :]
        expected.append(torch.cat([own.mean(0), own.amax(0), own[-1]]).numpy())
    assert np.linalg.norm(encode(many) - expected) < error * np.linalg.norm(expected)
