"""The tuned path against transformers' own forward pass and a textbook training loop."""

import copy

import numpy as np
import pytest
import torch
import transformers
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.utils._python_dispatch import TorchDispatchMode

from ensue.models import hardware
from ensue.models.encoders import states
from ensue.models.encoders.cues import CueEncoder
from ensue.models.encoders.frozen import FrozenEncoder
from ensue.models.encoders.pretrained import load_encoder
from ensue.models.encoders.tokens import PairTokenizer
from ensue.models.kernels import cpu as cpu_kernels
from ensue.models.kernels import packing
from ensue.models.pairs import labels_of, pairs_of
from ensue.models.run_folders import new_scorer
from ensue.models.scorer import Assets
from ensue.models.scorers import finetune
from tiny_models import lively_encoder, tiny_encoder
from toys import record_of, settings, stories

pytestmark = pytest.mark.slow

RECIPE = {"checkpoint": "toy", "learning_rate": 1e-3, "batch_size": 8, "epochs": 2, "dropout": 0}


def train_plainly(model, items):
    """Whole padded batches, the whole vocabulary, and nothing fused. Returns each epoch's mean loss."""
    network, device = model.network.train(), hardware.device()
    rows, labels = model.tokenize(pairs_of(items)), torch.tensor(labels_of(items)).float().to(device)
    adam = torch.optim.AdamW(network.parameters(), 1e-3, weight_decay=model.settings["weight_decay"])
    schedule = transformers.get_linear_schedule_with_warmup(adam, 1, 8)
    shuffler, losses = torch.Generator().manual_seed(model.seed), []
    for _ in range(2):
        for batch in torch.randperm(len(rows), generator=shuffler).split(8):
            inputs = transformers.BatchEncoding(model.tokenize.batch([rows[index] for index in batch]))
            logits = network.head(network.encoder(**inputs.to(device)).last_hidden_state[:, 0])
            if logits.shape[1] == 2:
                loss = torch.nn.functional.cross_entropy(logits, labels[batch].long())
            else:
                loss = binary_cross_entropy_with_logits(logits[:, 0], labels[batch])
            loss.backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            adam.step()
            schedule.step()
            adam.zero_grad()
            losses.append(loss.item())
    return [np.mean(losses[:4]), np.mean(losses[4:])]


@pytest.mark.parametrize(
    ("architecture", "changes", "piece_tokens"),
    [
        ("bert", {}, 2048),
        ("bert", {"weight_decay": 0.1}, 60),
        ("xlm-roberta", {"head": "tanh", "separator": False}, 60),
        ("distilbert", {}, 60),
    ],
)
def test_losses_and_weights_are_those_of_the_plain_recipe(
    tmp_path, monkeypatch, architecture, changes, piece_tokens
):
    monkeypatch.setattr(finetune, "CPU_PIECE_TOKENS", piece_tokens)
    folder, items = lively_encoder(tmp_path, architecture), stories(16)
    recipe = settings("finetune", precision="fp32", **RECIPE | changes)
    tuned, plain = (new_scorer(recipe, Assets([record_of(folder)]), 1) for _ in range(2))
    checks = iter(range(2))
    monkeypatch.setattr(finetune, "dev_accuracy", lambda *_: lambda: next(checks))
    history = tuned.fit(items, [])["history"]
    torch.manual_seed(1)
    plain._build(folder)
    start = copy.deepcopy(plain.network.state_dict())
    assert [epoch["loss"] for epoch in history] == pytest.approx(train_plainly(plain, items), abs=1e-5)
    ours, theirs = tuned.network.state_dict(), plain.network.state_dict()
    assert ours.keys() == theirs.keys()
    assert max((theirs[name] - start[name]).abs().max() for name in theirs) > 2e-3
    # A softmax ignores the keys' bias. Its gradient is rounding noise, which Adam blows up.
    names = [name for name in theirs if not name.endswith(("key.bias", "k_lin.bias"))]
    torch.testing.assert_close([ours[n] for n in names], [theirs[n] for n in names], atol=2e-5, rtol=0)


@pytest.mark.parametrize(
    ("architecture", "tuned"), [("bert", True), ("distilbert", False), ("electra", False)]
)
def test_only_a_known_architecture_leaves_its_own_forward_pass(tmp_path, architecture, tuned):
    tokenizer, encoder = load_encoder(tiny_encoder(tmp_path, architecture))
    calls = []
    encoder.register_forward_hook(lambda *_: calls.append(1))
    assert states.first_states(encoder, tokenizer(["a", "b c"], padding=True, return_tensors="pt")).shape == (
        2,
        32,
    )
    assert calls == ([] if tuned else [1])


@pytest.mark.parametrize("architecture", sorted(states.KNOWN))
@pytest.mark.parametrize(("share", "layers"), [(True, 2), (False, 1), (True, 9)])
def test_frozen_features_are_those_of_the_plain_path(tmp_path, monkeypatch, architecture, share, layers):
    chosen = settings("frozen", checkpoint="toy", precision="fp32", share_context=share, layers=layers)
    encode, pairs = FrozenEncoder([lively_encoder(tmp_path, architecture)], chosen), pairs_of(stories(12))
    tuned = encode(pairs)
    monkeypatch.setattr(states, "KNOWN", set())
    np.testing.assert_allclose(tuned, encode(pairs), atol=1e-4, rtol=1e-3)


def test_cues_are_those_of_the_plain_path(tmp_path, monkeypatch):
    folder = lively_encoder(tmp_path, "bert", head=transformers.AutoModelForNextSentencePrediction)
    encode = CueEncoder([folder, folder], settings("cues", checkpoint="toy", precision="fp32"))
    tuned = encode(pairs_of(stories(12)))
    monkeypatch.setattr(states, "KNOWN", set())
    np.testing.assert_allclose(tuned, encode(pairs_of(stories(12))), atol=1e-4, rtol=1e-3)


def first_states_and_gradients(folder, precision, copies=1):
    tokenizer, encoder = load_encoder(folder)
    tokenize = PairTokenizer(tokenizer, encoder, settings("finetune", checkpoint="toy"))
    encoder.to(hardware.device()).train()
    with hardware.autocast(precision):
        first = states.first_states(encoder, tokenize.batch(tokenize(pairs_of(stories(3))) * copies))
    first[:, 0].sum().backward()
    return first.detach(), torch.cat([p.grad.flatten() for p in encoder.parameters() if p.grad is not None])


def test_gradients_in_16_bits_point_the_same_way(tmp_path):
    folder = lively_encoder(tmp_path, "bert")
    exact, rough = (first_states_and_gradients(folder, precision)[1] for precision in ("fp32", "bf16"))
    assert (exact - rough).norm() < 0.05 * exact.norm()


def test_with_dropout_states_have_the_plain_paths_mean_and_spread(tmp_path, monkeypatch):
    folder = lively_encoder(tmp_path, "bert", dropout=0.1)
    tuned = first_states_and_gradients(folder, "fp32", 200)[0].view(200, -1)
    monkeypatch.setattr(states, "KNOWN", set())
    plain = first_states_and_gradients(folder, "fp32", 200)[0].view(200, -1)
    assert tuned.std(0).mean().item() == pytest.approx(plain.std(0).mean().item(), rel=0.03)
    assert (tuned.mean(0) - plain.mean(0)).abs().mean() < 0.12 * plain.std(0).mean()


def test_dropout_keeps_its_share_and_the_mean_and_follows_the_seed():
    torch.manual_seed(0)
    first, second = (cpu_kernels.dropout(torch.ones(999, 1001), 0.1) for _ in range(2))
    assert (first == 0).float().mean().item() == pytest.approx(0.1, abs=0.002)
    assert ((first == 0) & (second == 0)).float().mean().item() == pytest.approx(0.01, abs=0.001)
    assert first.mean().item() == pytest.approx(1, abs=0.002)
    torch.manual_seed(0)
    assert torch.equal(first, cpu_kernels.dropout(torch.ones(999, 1001), 0.1))


@pytest.mark.parametrize("architecture", ["bert", "xlm-roberta"])
def test_the_gpus_single_band_gives_the_same_states_and_gradients(tmp_path, monkeypatch, architecture):
    tokenizer, encoder = load_encoder(lively_encoder(tmp_path, architecture))
    inputs = tokenizer([" ".join(story.context) for story in stories(6)], padding=True, return_tensors="pt")

    def measured(first_states):
        encoder.zero_grad()
        first_states.sin().sum().backward()
        return first_states, [each.grad for each in encoder.encoder.parameters()]

    plain = measured(encoder(**inputs).last_hidden_state[:, 0])
    monkeypatch.setattr(packing, "BANDED_ON", ())
    torch.testing.assert_close(measured(states.first_states(encoder, inputs)), plain, atol=1e-4, rtol=1e-4)


def test_a_gpus_step_takes_fewer_operations_than_the_stock_one():
    class Counting(TorchDispatchMode):
        count = 0

        def __torch_dispatch__(self, operation, types, arguments=(), options=None):
            self.count += 1
            is_read = operation is torch.ops.aten._local_scalar_dense.default and arguments[0].is_meta
            return False if is_read else operation(*arguments, **options or {})

    # The meta device takes the GPU's path, and computes nothing.
    with torch.device("meta"):
        encoder = transformers.XLMRobertaModel(transformers.XLMRobertaConfig()).train()
    mask = (torch.arange(30) < torch.arange(16, 31, 2)[:, None]).long()
    inputs = {"input_ids": 5 * mask, "attention_mask": mask}
    with Counting() as stock:
        encoder(**{name: each.to("meta") for name, each in inputs.items()})[0][:, 0].sum().backward()
    encoder.zero_grad()
    with Counting() as packed:
        states.first_states(encoder, inputs).sum().backward()
    assert packed.count < 0.95 * stock.count
