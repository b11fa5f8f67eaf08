from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

from ensue.errors import EnsueError
from ensue.models.generation import training
from ensue.models.generation.generator import train_generator, write_endings
from ensue.models.generation.training import Finetuning
from ensue.records.endings import read_endings, right_ending
from ensue.records.files import read_json
from ensue.records.items import write_items
from tiny_writers import counting_stories, generator, kill_during

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("one_thread")]

on_cpu = pytest.mark.skipif(torch.cuda.is_available(), reason="only the CPU repeats a training exactly")


@pytest.fixture
def train(mbart, elsewhere):
    for language in ("en", "id"):
        for seed, (split, count) in enumerate({"train": 32, "dev": 6, "test": 6}.items()):
            write_items(Path(f"{language}-{split}"), counting_stories(language, count, seed))

    def train(name, language="id", start=mbart, code="a", gpus=1, **changes):
        files = Path(f"{language}-train"), [Path(f"{language}-dev")]
        train_generator(Path(name), start, *files, generator(**changes), code, gpus)
        return load_file(f"{name}/model.safetensors")

    return train


def same(first, second, tolerance=0.0):
    return all(torch.allclose(first[name], second[name], rtol=0, atol=tolerance) for name in first)


def test_english_then_indonesian_continues_and_writes_the_test_language(train):
    english = train("en", "en", epochs=15, dropout=False)
    assert same(train("barely", start=Path("en"), learning_rate=1e-7), english, 1e-5)
    train("both", start=Path("en"), epochs=30, dropout=False)
    for run, language in (("en", "en"), ("both", "id")):
        write_endings(Path(run), Path(f"{language}-test"), {"beams": 5, "max_tokens": 8}, "a", Path("out"))
        stories = counting_stories(language, 6, seed=2)
        assert read_endings(Path("out")) == {story.id: right_ending(story) for story in stories}


def test_decoding_takes_its_language_from_the_test_stories(train, monkeypatch):
    train("en", "en")
    opened = []

    def write(writer, inputs, decoding):
        opened.extend(
            writer.tokenizer.convert_ids_to_tokens([inputs[0][0], *writer._opening(False).values()])
        )
        return [""] * len(inputs)

    monkeypatch.setattr(training.Writer, "write", write)
    write_endings(Path("en"), Path("id-test"), {"beams": 5, "max_tokens": 8}, "a", Path("out"))
    assert opened == ["id_ID", "id_ID"]


def test_the_best_check_is_kept_and_not_the_last(train, monkeypatch):
    weights = []

    def noting(self, dev):
        trained = self.writer.network.named_parameters()
        weights.append({name: each.detach().cpu().clone() for name, each in trained})
        return [10, 50, 20][len(weights) - 1]

    monkeypatch.setattr(Finetuning, "_rouge_1", noting)
    kept, chosen = train("run", epochs=2, check_every=3), read_json(Path("run/run.json"))["chosen"]
    assert [each["step"] for each in chosen["history"]] == [3, 6, 8]
    assert (chosen["step"], chosen["dev_rouge_1"]) == (6, 50)
    assert same(weights[1], kept) and not same(weights[2], kept)


def test_a_step_is_the_same_in_small_pieces(train, monkeypatch):
    train("whole", dropout=False)
    monkeypatch.setattr(training, "PIECE_TOKENS", {"cpu": 30, "cuda": 30})
    train("pieces", dropout=False)
    whole, pieces = (read_json(Path(name, "run.json"))["chosen"]["loss"] for name in ("whole", "pieces"))
    assert pieces == pytest.approx(whole, rel=1e-4)


@pytest.fixture
def loopback(monkeypatch):
    monkeypatch.setenv("GLOO_SOCKET_IFNAME", "lo")
    monkeypatch.setenv("OMP_NUM_THREADS", "1")


@on_cpu
def test_two_processes_resume_and_take_the_steps_of_one(train, loopback, monkeypatch, caplog):
    # A full batch has two pieces, and the last one leaves the second process with none.
    write_items(Path("id-train"), counting_stories("id", 85))
    settings = {"batch_size": 80, "epochs": 3, "check_every": 4}
    one = train("one", **settings)
    monkeypatch.setenv("ENSUE_CHECKPOINT_SECONDS", "0")
    kill_during(lambda: train("two", **settings), Finetuning, "_learn", 2)
    with caplog.at_level("INFO", "ensue"):
        assert same(train("two", gpus=2, **settings), one)
    assert caplog.text.count("Resuming after step 2 of 6") == 1
    assert caplog.text.count("Saved a checkpoint") == 4
    assert read_json(Path("two/run.json")) == read_json(Path("one/run.json"))


@on_cpu
def test_an_error_in_the_processes_is_the_jobs_error(train, loopback):
    with pytest.raises(EnsueError, match=r"^The loss at step . is not a number"):
        train("run", gpus=2, learning_rate=1e30, warmup=0)


def test_only_the_decoders_layers_learn_if_asked(train, mbart):
    before, after = load_file(mbart.parent / "model.safetensors"), train("run", tuned="decoder")
    changed = {name for name in before if not torch.equal(before[name], after[name])}
    assert changed and all(name.startswith("model.decoder.") for name in changed)


@on_cpu
def test_training_resumes_after_kill_9_to_the_same_weights(train, monkeypatch, caplog):
    settings = {"epochs": 3, "check_every": 2}
    undisturbed = train("undisturbed", **settings)
    monkeypatch.setenv("ENSUE_CHECKPOINT_SECONDS", "0")
    for steps in (3, 4):
        kill_during(lambda: train("run", **settings), Finetuning, "_learn", steps)
    with caplog.at_level("INFO", "ensue"):
        assert same(train("run", **settings), undisturbed)
    assert "Resuming after step 7 of 12" in caplog.text
    assert read_json(Path("run/run.json")) == read_json(Path("undisturbed/run.json"))
    assert not list(Path("results/progress").iterdir())


@on_cpu
@pytest.mark.parametrize("change", ["code", "settings", "data", "damage"])
def test_a_checkpoint_of_other_work_or_a_damaged_one_is_not_used(train, monkeypatch, caplog, change):
    monkeypatch.setenv("ENSUE_CHECKPOINT_SECONDS", "0")
    kill_during(lambda: train("run"), Finetuning, "_learn", 2)
    [file] = Path("results/progress").rglob("*.pt")
    if change == "damage":
        file.write_bytes(file.read_bytes()[:5000])
    if change == "data":
        write_items(Path("id-train"), counting_stories("id", 32, seed=9))
    changes = {"code": {"code": "b"}, "settings": {"seed": 2}}.get(change, {})
    with caplog.at_level("INFO", "ensue"):
        assert same(train("run", **changes), train("fresh", **changes))
    assert "Resuming" not in caplog.text


def test_a_loss_that_is_no_number_stops_the_job(train):
    with pytest.raises(EnsueError, match="not a number"):
        train("run", learning_rate=1e30, warmup=0)


def test_a_model_that_starts_with_the_language_token_learns_its_endings(train, caplog):
    train("run", epochs=30, dropout=False, language_token_first=True)
    write_endings(Path("run"), Path("id-test"), {"beams": 2, "max_tokens": 8}, "a", Path("out"))
    stories = counting_stories("id", 6, seed=2)
    assert read_endings(Path("out")) == {story.id: right_ending(story) for story in stories}
    assert "was not trained" not in caplog.text


def test_decoding_otherwise_than_the_model_was_trained_is_pointed_out(train, caplog):
    train("run")
    decoding = {"beams": 1, "max_tokens": 8, "language_token_first": True}
    write_endings(Path("run"), Path("id-test"), decoding, "a", Path("out"))
    assert "run was not trained to. Set `generator.language_token_first`" in caplog.text
