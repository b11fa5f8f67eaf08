from contextlib import nullcontext

import pytest
import torch

from ensue.metrics.accuracy import accuracy
from ensue.models import finetune
from ensue.models.early_stopping import train_until_stale
from ensue.models.runs import new_scorer
from ensue.models.scorer import Assets
from ensue.records.predictions import predictions_of
from tiny_models import tiny_encoder
from toys import pairs, record_of, settings, stories

COHERENCE = {"head": "tanh", "separator": False, "warmup": 0}


def scorer(folder, seed=1, **changes):
    quick = {"checkpoint": "toy", "learning_rate": 0.003, "batch_size": 8, "epochs": 6, "precision": "fp32"}
    return new_scorer(settings("finetune", **quick | changes), Assets([record_of(folder)]), seed)


@pytest.mark.parametrize(
    ("architecture", "make", "changes"),
    [
        ("bert", stories, {}),
        ("bert", stories, {"precision": "bf16"}),
        ("distilbert", stories, {"pretrained": False, "weight_decay": 0.01}),
        ("xlm-roberta", pairs, COHERENCE),
    ],
)
def test_it_learns_and_a_saved_model_scores_the_same(tmp_path, architecture, make, changes):
    trained, loaded = (scorer(tiny_encoder(tmp_path, architecture), **changes) for _ in range(2))
    trained.fit(make(96), make(10, seed=1) if make is stories else [])
    test = make(30, seed=2)
    assert accuracy(predictions_of(test, trained.score(test))) >= 90
    (tmp_path / "run").mkdir()
    trained.save(tmp_path / "run")
    loaded.load(tmp_path / "run")
    assert loaded.score(test) == trained.score(test)


def test_the_seed_decides_the_result(tiny_bert):
    def scores(seed):
        model = scorer(tiny_bert, seed, epochs=1)
        model.fit(stories(8), [])
        return model.score(stories(2))

    assert scores(1) == scores(1) != scores(10)


def test_pieces_and_the_active_vocabulary_leave_the_steps_as_they_are(tmp_path, monkeypatch):
    folder = tiny_encoder(tmp_path)
    config = folder / "config.json"
    config.write_text(config.read_text().replace('dropout_prob": 0.1', 'dropout_prob": 0.0'))

    def scores():
        model = scorer(folder, epochs=2, dropout=0)
        model.fit(stories(16), [])
        return torch.tensor(model.score(stories(20, seed=7)))

    monkeypatch.setattr(finetune, "CPU_PIECE_TOKENS", 40)
    ours = scores()
    monkeypatch.setattr(finetune, "CPU_PIECE_TOKENS", 10**6)
    monkeypatch.setattr(finetune, "active_vocabulary", lambda *_: nullcontext())
    torch.testing.assert_close(ours, scores(), atol=1e-3, rtol=0)


@pytest.mark.parametrize(("first_check", "best", "last"), [(1, 2, 4), (3, 5, 6)])
def test_training_stops_when_patience_runs_out_and_keeps_the_best_epoch(first_check, best, last):
    network, epochs = torch.nn.Linear(1, 1), []

    def train_epoch():
        epochs.append(len(epochs) + 1)
        network.bias.data.fill_(len(epochs))
        return 0.0

    limits = {"epochs": 6, "patience": 2, "first_check": first_check}
    chosen = train_until_stale(network, train_epoch, lambda: [5, 7, 7, 6, 9, 1][len(epochs) - 1], limits)
    assert (chosen["epoch"], network.bias.item(), len(epochs)) == (best, best, last)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")
@pytest.mark.parametrize("precision", ["auto", "fp16"])
def test_it_learns_on_a_gpu_in_mixed_precision(tiny_bert, precision):
    model = scorer(tiny_bert, precision=precision)
    chosen = model.fit(stories(96), stories(20, seed=1))
    assert (chosen["device"], chosen["dev_accuracy"]) == ("cuda", 100)
