"""What only a GPU shows. With one, the tests in `test_packed.py` run on it too."""

import pytest
import torch

from ensue.models.encoders.classifier import group_candidates
from ensue.models.pairs import pairs_of
from ensue.models.run_folders import new_scorer
from ensue.models.scorer import Assets
from ensue.records.progress import SavingClock
from toys import record_of, settings, stories

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")


def scorer(folder, **changes):
    quick = {"checkpoint": "toy", "learning_rate": 0.003, "batch_size": 8, "epochs": 6}
    return new_scorer(settings("finetune", **quick | changes), Assets([record_of(folder)]), 1)


@pytest.mark.parametrize("precision", ["auto", "fp16"])
def test_it_learns_in_mixed_precision(tiny_bert, precision):
    chosen = scorer(tiny_bert, precision=precision).fit(stories(96), stories(20, seed=1))
    assert (chosen["device"], chosen["dev_accuracy"]) == ("cuda", 100)


def test_a_step_never_waits_for_the_gpu(tiny_bert):
    model, items = scorer(tiny_bert), stories(8)
    model._build(tiny_bert)
    training = model._training(group_candidates(items, model.tokenize(pairs_of(items)), "ranking"), "fp32")
    model.network.train()
    training.step([0, 1, 2, 3])
    torch.cuda.set_sync_debug_mode("error")
    try:
        loss = training.step([4, 5, 6, 7])
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert loss.is_cuda and loss.isfinite()


def test_a_resumed_training_draws_the_same_dropout(tiny_bert, tmp_path, monkeypatch):
    def scores():
        model = scorer(tiny_bert, precision="fp32", epochs=2)
        model.progress = tmp_path
        model.fit(stories(16), [])
        return torch.tensor(model.score(stories(8, seed=1)))

    answers = iter([False, False, True])
    monkeypatch.setattr(SavingClock, "is_due", lambda _: next(answers, False))
    whole = scores()
    assert list(tmp_path.glob("training-cuda-*"))
    torch.testing.assert_close(scores(), whole, atol=1e-3, rtol=0)
