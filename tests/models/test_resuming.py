import itertools
import logging
import random
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch

from ensue.errors import EnsueError
from ensue.models.encoders import jobs as feature_jobs
from ensue.models.run_folders import predict, train_run
from ensue.models.scorer import Assets
from ensue.models.tagging.tagger import train_tagger
from ensue.records.items import write_items
from ensue.records.progress import PROGRESS, SavingClock
from ensue.records.tagged import Tagged, write_tagged
from tiny_models import WORDS, change_weights, tiny_encoder
from toys import record_of, settings, stories

pytestmark = pytest.mark.slow

TRAIN, DEV = Path("train"), Path("dev")
QUICK = {"learning_rate": 0.003, "batch_size": 8, "epochs": 4, "patience": 2}


class Killed(BaseException):
    pass


@pytest.fixture(autouse=True)
def eager(elsewhere, monkeypatch, caplog):
    monkeypatch.setenv("ENSUE_CHECKPOINT_SECONDS", "0")
    monkeypatch.setattr(feature_jobs, "CHUNK_PAIRS", 4)
    monkeypatch.setattr(logging.getLogger("ensue"), "propagate", True)
    caplog.set_level(logging.INFO, "ensue")
    write_items(TRAIN, stories(16))
    write_items(DEV, stories(6, seed=1))


@pytest.fixture
def kill(monkeypatch):
    """Run a job until it has saved so many times and done one step more. Say whether it was cut short."""

    def kill(job, saves):
        asked = itertools.count()

        def is_due(clock):
            if next(asked) == saves:
                raise Killed
            return True

        with monkeypatch.context() as patch:
            patch.setattr(SavingClock, "is_due", is_due)
            try:
                job()
            except Killed:
                return True
        return False

    return kill


def finetuning(model, output="run", seed=1, code="v1", awaited=(), **changes):
    chosen, assets = settings("finetune", checkpoint="toy", **QUICK | changes), Assets([model])
    return lambda: train_run(Path(output), chosen, seed, [TRAIN], [DEV], assets, code, awaited)


def ranking(model, output):
    return finetuning(model, output, objective="ranking", precision="fp32", first_check=2)


def bilstm(_, output):
    np.savez("vectors.npz", words=WORDS, vectors=np.random.default_rng(0).normal(size=(len(WORDS), 4)))
    chosen, assets = settings("bilstm", hidden=4, **QUICK), Assets(vectors=[Path("vectors.npz")])
    return lambda: train_run(Path(output), chosen, 1, [TRAIN], [DEV], assets, "v1")


def tagging(model, output, kind="finetune"):
    sentences = (random.Random(seed).sample(WORDS, 4) for seed in range(32))
    write_tagged(
        TRAIN, [Tagged(tuple(words), tuple(str(len(word)) for word in words)) for words in sentences]
    )
    chosen = QUICK | {"kind": kind, "layer": 1, "seed": 1, "dropout": 0.1, "warmup": 0.1}
    chosen |= {"precision": "fp32", "join_clitics": False}
    return lambda: train_tagger(Path(output), chosen, [model], TRAIN, TRAIN, "v1")


def frozen_tagging(model, output):
    return tagging(model, output, "frozen")


def encoding(model, output, kind="frozen", module="ensue.models.encoders.frozen"):
    chosen, path = settings(kind, checkpoint="toy"), Path(output, "features.npz")
    return lambda: feature_jobs.encode_items([TRAIN, DEV], module, [model], chosen, path, "v1")


def cues(model, output):
    return encoding(model, output, "cues", "ensue.models.encoders.cues")


def contents(folder):
    files = {str(file.relative_to(folder)): file for file in Path(folder).rglob("*") if file.is_file()}
    assert files
    return {name: file.read_bytes() for name, file in files.items()}


@pytest.fixture
def model(tmp_path):
    return record_of(tiny_encoder(tmp_path / "model"))


@pytest.mark.skipif(torch.cuda.is_available(), reason="a GPU does not repeat its sums bit for bit")
@pytest.mark.parametrize("make", [finetuning, ranking, bilstm, tagging, frozen_tagging, encoding, cues])
def test_a_job_killed_again_and_again_ends_as_an_undisturbed_one(make, model, kill, caplog):
    make(model, "calm")()
    assert "Resuming" not in caplog.text
    most = 16 if make is frozen_tagging else 4
    job, rng, kills = make(model, "killed"), random.Random(0), 0
    while kill(job, saves=rng.randint(1, most)):
        kills += 1
        assert kills < 20
    assert caplog.text.count("Resuming") == kills >= 2
    assert contents("killed") == contents("calm")
    assert not list(PROGRESS.iterdir())


@pytest.mark.parametrize("change", ["data", "weights", {"seed": 2}, {"code": "v2"}, {"dropout": 0.5}])
def test_a_checkpoint_of_anything_else_is_not_used(change, model, kill, caplog):
    assert kill(finetuning(model), saves=2)
    if change == "data":
        write_items(TRAIN, stories(16, seed=3))
    elif change == "weights":
        change_weights(model.parent, 1)
    finetuning(model, **change if isinstance(change, dict) else {})()
    assert "Resuming" not in caplog.text


@pytest.mark.parametrize("share", [0, 0.5])
@pytest.mark.parametrize("make", [bilstm, encoding])
def test_a_half_written_checkpoint_is_passed_over(make, share, model, kill, caplog):
    make(model, "calm")()
    assert kill(make(model, "killed"), saves=2)
    last = max(PROGRESS.glob("*/*/*"))
    last.write_bytes(last.read_bytes()[: int(share * last.stat().st_size)])
    last.with_name(f".123.{last.name}").write_bytes(b"PK")
    make(model, "killed")()
    assert "damaged" in caplog.text
    assert contents("killed") == contents("calm")


def test_a_checkpoint_with_a_hole_in_it_is_passed_over(model, kill, caplog):
    bilstm(model, "calm")()
    assert kill(bilstm(model, "killed"), saves=2)
    last = max(PROGRESS.glob("*/*/*"))
    with last.open("r+b") as file:
        file.seek(last.stat().st_size // 2)
        file.write(b"\x7f" * 512)
    bilstm(model, "killed")()
    assert "damaged" in caplog.text
    assert contents("killed") == contents("calm")


@pytest.mark.parametrize("make", [finetuning, encoding])
def test_a_short_job_saves_nothing(make, model, monkeypatch, caplog):
    monkeypatch.delenv("ENSUE_CHECKPOINT_SECONDS")
    make(model, "run")()
    assert caplog.text and "Saved" not in caplog.text


def test_an_interval_that_is_no_number_is_named(monkeypatch):
    monkeypatch.setenv("ENSUE_CHECKPOINT_SECONDS", "5m")
    with pytest.raises(EnsueError, match="ENSUE_CHECKPOINT_SECONDS"):
        SavingClock()


def test_a_finished_model_outlives_its_group_until_all_its_predictions_are_made(model, kill):
    awaited = ["first", "second"]
    finetuning(model, awaited=awaited)()
    finished = contents("run")
    predict(Path("run"), DEV, Assets(), Path("first"), awaited)
    shutil.rmtree("run")
    assert kill(finetuning(model, seed=2), saves=0)
    assert not kill(finetuning(model), saves=0)
    assert contents("run") == finished
    predict(Path("run"), DEV, Assets(), Path("second"), awaited)
    assert not list(PROGRESS.iterdir())
