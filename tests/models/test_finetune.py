from dataclasses import replace

import pytest
import torch

from ensue.metrics.accuracy import accuracy
from ensue.models.encoders.classifier import group_candidates, summed_loss
from ensue.models.run_folders import new_scorer
from ensue.models.scorer import Assets
from ensue.models.scorers import finetune
from ensue.models.training.loop import Stopping, train_with_early_stopping
from ensue.records.predictions import predictions_of
from tiny_models import tiny_encoder
from toys import pairs, record_of, settings, stories

pytestmark = pytest.mark.slow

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
        ("bert", stories, {"objective": "ranking"}),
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


@pytest.mark.parametrize(("first_check", "best", "last"), [(1, 2, 4), (3, 5, 6)])
def test_training_stops_when_patience_runs_out_and_keeps_the_best_epoch(first_check, best, last):
    network, epochs = torch.nn.Linear(1, 1), []

    def train_epoch():
        epochs.append(len(epochs) + 1)
        network.bias.data.fill_(len(epochs))
        return 0.0

    limits = Stopping(epochs=6, patience=2, first_check=first_check)
    chosen = train_with_early_stopping(
        network, train_epoch, lambda: [5, 7, 7, 6, 9, 1][len(epochs) - 1], limits
    )
    assert (chosen["epoch"], network.bias.item(), len(epochs)) == (best, best, last)


def test_ranking_trains_lone_candidates_as_the_paper_does(tiny_bert):
    def scores(objective):
        model = scorer(tiny_bert, epochs=1, objective=objective)
        model.fit(pairs(16), [])
        return model.score(pairs(4, seed=1))

    assert scores("ranking") == scores("pointwise")


def test_ranking_keeps_rivals_in_one_step_of_as_many_candidates(tiny_bert, monkeypatch):
    seen = []

    def spy(logits, groups):
        seen.append([sorted(group.labels) for group in groups])
        return summed_loss(logits, groups)

    monkeypatch.setattr(finetune, "summed_loss", spy)
    scorer(tiny_bert, epochs=1, objective="ranking").fit(stories(12), [])
    assert seen == [[[0, 1]] * 4] * 3


def test_the_loss_is_a_softmax_over_rivals_and_a_sigmoid_without_them():
    labels = [(0, 1), (1,), (0, 0, 1), (0,), (0, 0)]
    items = [replace(stories(1)[0], labels=each) for each in labels]
    logits = torch.tensor([0.5, -1, 2, 0.1, 3, -2, 1.5, 90, -4])
    targets = torch.tensor([label for each in labels for label in each], dtype=torch.float32)
    alone = torch.nn.functional.binary_cross_entropy_with_logits(logits, targets, reduction="none")
    ranked = -logits[:2].log_softmax(0)[1] - logits[3:6].log_softmax(0)[2] + alone[2] + alone[6:].sum()
    for objective, expected in (("pointwise", alone.sum()), ("ranking", ranked)):
        torch.testing.assert_close(
            summed_loss(logits, group_candidates(items, range(9), objective)), expected
        )


def test_automatic_precision_is_exact_on_any_cpu(tiny_bert, monkeypatch):
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    monkeypatch.setattr("torch.cpu.get_capabilities", lambda: {"amx_bf16": True})
    assert scorer(tiny_bert, precision="auto", epochs=1).fit(stories(4), [])["precision"] == "fp32"
