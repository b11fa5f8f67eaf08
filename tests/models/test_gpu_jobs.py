"""Every kind of job that takes a GPU, offline on a pretended card."""

from functools import partial
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers
from accelerate.state import AcceleratorState

import in_process
from ensue.errors import EnsueError
from ensue.execution import trials
from ensue.models import hardware
from ensue.models.encoders.classifier import group_candidates
from ensue.models.encoders.cues import CueEncoder
from ensue.models.encoders.embedding import EmbeddingEncoder
from ensue.models.encoders.frozen import FrozenEncoder
from ensue.models.encoders.likelihood import LikelihoodEncoder, likelihood_encoder
from ensue.models.encoders.pseudo_likelihood import PseudoLikelihood
from ensue.models.generation.bertscore import BertScorer
from ensue.models.generation.generator import train_generator, write_endings
from ensue.models.generation.translation import translate_stories
from ensue.models.language.causal import CausalModel
from ensue.models.pairs import pairs_of
from ensue.models.run_folders import load_scorer, new_scorer, read_run, train_run
from ensue.models.scorer import Assets
from ensue.models.scorers.finetune import label_loss
from ensue.models.tagging.tagger import load_tagger, train_tagger
from ensue.models.training.loop import EACH_EPOCH
from ensue.records.endings import read_endings
from ensue.records.files import read_json
from ensue.records.items import read_items, write_items
from ensue.records.precision import agreement_file
from ensue.records.progress import SavingClock
from ensue.records.tagged import Tagged, write_tagged
from ensue.studies.checks import plan_checks
from pretended_gpu import NAME, pretended_gpu
from pretended_tensors import HOST, CardTensors
from small_study import TABLE, write_study
from tiny_families import tiny_embedder, tiny_masked, tiny_seq2seq
from tiny_models import lively_encoder, tiny_causal, tiny_decoder, tiny_encoder
from tiny_writers import counting_stories, generator, wordy_mbart
from toys import plan, record_of, settings, stories

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("one_thread", "elsewhere")]

PAIRS = pairs_of(stories(6))


class CrowdedCard(CardTensors):
    """It runs out of memory on any activation of more than `rows` tokens."""

    def __init__(self, rows):
        super().__init__()
        self.rows, self.failures = rows, 0

    def compute(self, place, function, arguments, options):
        is_product = function is torch.nn.functional.linear and place != HOST
        if is_product and arguments[0][..., 0].numel() > self.rows:
            self.failures += 1
            raise torch.OutOfMemoryError("CUDA out of memory.")
        return function(*arguments, **options)


@pytest.fixture(autouse=True)
def fresh_process(monkeypatch):
    """Accelerate and Ensue both remember what they chose for a process."""
    monkeypatch.delenv("USE_HUB_KERNELS", raising=False)
    AcceleratorState._reset_state(reset_partial_state=True)
    yield
    AcceleratorState._reset_state(reset_partial_state=True)
    hardware.automatic_choices.clear()


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder, judge = tmp_path_factory.mktemp("models"), transformers.AutoModelForNextSentencePrediction
    return {
        "bert": lively_encoder(folder / "bert", "bert", head=judge),
        "distilbert": tiny_encoder(folder / "distilbert", "distilbert"),
        "gpt2": tiny_causal(folder / "gpt2"),
        "llama": tiny_decoder(folder / "llama", "llama"),
        "bloom": tiny_decoder(folder / "bloom", "bloom"),
        "bf16": tiny_decoder(folder / "bf16", "llama", dtype=torch.bfloat16),
        "t5": tiny_seq2seq(folder / "t5"),
        "masked": tiny_masked(folder / "masked"),
        "embedder": tiny_embedder(folder / "embedder", dense=True),
        "mbart": wordy_mbart(folder / "mbart"),
    }


def features(encoder, kind, folders, **changes):
    return encoder(folders, settings(kind, checkpoint="toy", precision="fp32", **changes))(PAIRS)


def tuned_scores(folder, precision="fp32", **changes):
    own = {"checkpoint": "toy", "epochs": 1, "dropout": 0, "learning_rate": 0.001, "precision": precision}
    write_items(Path("train"), stories(8))
    assets = Assets([record_of(folder)])
    own = settings("finetune", check_tokenizer=False, **own | changes)
    train_run(Path("run"), own, 1, [Path("train")], [Path("train")], assets)
    return load_scorer(Path("run"), assets).score(stories(6, seed=1))


def bilstm_scores(_):
    vectors = np.random.default_rng(0).normal(size=(2, 4)).astype(np.float32)
    np.savez("vectors.npz", words=["good", "bad"], vectors=vectors)
    own = settings("bilstm", hidden=4, epochs=1, dropout=0)
    scorer = new_scorer(own, Assets(vectors=[Path("vectors.npz")]), 1)
    scorer.fit(stories(8), stories(2))
    scorer.save(Path())
    scorer.load(Path())
    return scorer.score(stories(40, seed=1))


def prompt_scores(models, name="llama"):
    own = settings("prompt", checkpoint="toy", precision="fp32", reply_tokens=3)
    return new_scorer(own, Assets([record_of(models[name])]), 0).score(stories(2))


def tags(models, kind):
    own = {"kind": kind, "precision": "fp32", "epochs": 1, "patience": 1, "seed": 0, "join_clitics": False}
    own |= {"layer": 1, "dropout": 0, "learning_rate": 0.01, "warmup": 0, "batch_size": 16}
    sentences = [("she", "went", "home", *["good"] * length) for length in range(12)]
    write_tagged(Path("tagged"), [Tagged(words, words) for words in sentences])
    record = [record_of(models["bert"])]
    train_tagger(Path("tagger"), own, record, Path("tagged"), Path("tagged"))
    return load_tagger(Path("tagger"), own, record).tag(sentences)


def endings(models, beams, precision="fp32"):
    AcceleratorState._reset_state(reset_partial_state=True)
    data = Path("stories")
    write_items(data, counting_stories("en", 8))
    own = generator(output_tokens=4, dropout=False, precision=precision)
    train_generator(Path("run"), record_of(models["mbart"]), data, [data], own, "a")
    write_endings(Path("run"), data, {"beams": beams, "max_tokens": 4}, "a", Path("endings"))
    return list(read_endings(Path("endings")).values())


def translations(models):
    entry = {"stories": "en", "language": "id", "checkpoint": "toy", "beams": 1}
    own = plan(translations={"new": entry}).translations.translators["new"].settings
    write_items(Path("in"), counting_stories("en", 2))
    translate_stories(Path("in"), record_of(models["mbart"]), {**own, "precision": "fp32"}, "a", Path("out"))
    return read_items(Path("out"))


def bertscores(models):
    scorer = BertScorer(models["bert"], {"checkpoint": "toy", "layer": 1, "precision": "fp32"})
    return scorer.f1([story.candidates for story in stories(20)])


def cues(models):
    folders = [models["distilbert"], models["bert"], models["gpt2"]]
    return features(CueEncoder, "cues", folders, next_sentence="toy", language_model="toy")


# Each job, and how many tokens at once leave it room for one text but not for a batch.
JOBS = {
    "frozen": (lambda models: features(FrozenEncoder, "frozen", [models["bert"]], layers=2), 40),
    "frozen, padded": (
        lambda models: features(FrozenEncoder, "frozen", [models["distilbert"]], layers=2),
        40,
    ),
    "cues": (cues, 40),
    "likelihood": (lambda models: features(LikelihoodEncoder, "likelihood", [models["llama"]]), 40),
    "likelihood, padded": (lambda models: features(LikelihoodEncoder, "likelihood", [models["bloom"]]), 40),
    "seq2seq likelihood": (lambda models: features(likelihood_encoder, "likelihood", [models["t5"]]), 40),
    "pseudo-likelihood": (
        lambda models: features(PseudoLikelihood, "pseudo_likelihood", [models["masked"]]),
        400,
    ),
    "embedding": (lambda models: features(EmbeddingEncoder, "embedding", [models["embedder"]]), 40),
    "prompt": (prompt_scores, 400),
    "seq2seq prompt": (lambda models: prompt_scores(models, "t5"), 400),
    "finetune": (lambda models: tuned_scores(models["bert"]), 60),
    "lora": (lambda models: tuned_scores(models["llama"], lora=2), 60),
    "bilstm": (bilstm_scores, 30),
    "frozen tagger": (lambda models: tags(models, "frozen"), 40),
    "fine-tuned tagger": (lambda models: tags(models, "finetune"), 40),
    "greedy endings": (lambda models: endings(models, 1), 40),
    "beam endings": (lambda models: endings(models, 2), 40),
    "translation": (translations, 20),
    "bertscore": (bertscores, 20),
}


def assert_same(found, expected):
    if np.issubdtype(np.array(expected[0]).dtype, np.floating):
        np.testing.assert_allclose(found, expected, atol=5e-3, rtol=5e-3)
    else:
        assert found == expected


@pytest.mark.parametrize("name", JOBS)
def test_a_card_that_runs_out_of_memory_gives_what_the_cpu_gives(name, models):
    job, rows = JOBS[name]
    expected = job(models)
    with pretended_gpu(tensors=CrowdedCard(rows)) as card:
        assert_same(job(models), expected)
    assert card.used == {0} and card.failures


@pytest.mark.parametrize(
    "name",
    [
        "frozen",
        "likelihood",
        "likelihood, padded",
        "seq2seq likelihood",
        "pseudo-likelihood",
        "embedding",
        "lora",
        "translation",
    ],
)
def test_a_model_too_large_for_one_card_is_spread_and_gives_the_same(name, models):
    job, _ = JOBS[name]
    expected = job(models)
    with pretended_gpu(cards=6, free_bytes=115_000) as cards:
        assert_same(job(models), expected)
    assert len(cards.used) > 1


def test_a_model_that_fits_one_card_leaves_the_others_alone(models):
    with pretended_gpu(cards=2) as cards:
        CausalModel(models["llama"], "fp32", "likelihood")
    assert cards.used == {0}


def test_a_model_that_fits_no_cards_is_refused(models):
    with pretended_gpu(cards=2, free_bytes=40_000), pytest.raises(EnsueError, match="Give it more GPUs"):
        CausalModel(models["llama"], "fp32", "likelihood")


@pytest.mark.parametrize("name", ["likelihood, padded", "finetune"])
def test_a_card_with_no_room_for_one_text_says_so(name, models):
    job, _ = JOBS[name]
    with pretended_gpu(tensors=CrowdedCard(3)), pytest.raises(EnsueError, match="even on one text"):
        job(models)


def test_a_step_that_fails_in_its_backward_pass_counts_no_gradient_twice(models):
    def gradient(fails):
        scorer = new_scorer(settings("finetune", checkpoint="toy", dropout=0), Assets(), 1)
        torch.manual_seed(0)
        scorer._build(models["bert"])
        groups = group_candidates(stories(4), scorer.tokenize(pairs_of(stories(4))), "pointwise")
        training = scorer._training(groups, partial(label_loss, groups), "fp32", EACH_EPOCH)
        errors = [torch.OutOfMemoryError()] if fails else []

        def fail_once(_):
            if errors:
                raise errors.pop()

        scorer.network.encoder.embeddings.LayerNorm.weight.register_hook(fail_once)
        training.step(list(range(8)))
        adam, *_ = training.parts
        return torch.cat([state["exp_avg"].flatten() for state in adam.state.values()])

    torch.testing.assert_close(gradient(fails=True), gradient(fails=False))


@pytest.mark.parametrize(("setting", "precision"), [("auto", "bf16"), ("fp16", "fp16")])
@pytest.mark.parametrize(("model", "changes"), [("bert", {}), ("llama", {"lora": 2})])
def test_fine_tuning_takes_16_bits(models, model, changes, setting, precision):
    with pretended_gpu():
        assert np.isfinite(tuned_scores(models[model], setting, **changes)).all()
    chosen = read_run(Path("run"))["chosen"]
    assert (chosen["device"], chosen["precision"]) == ("cuda", precision)


def test_a_generator_trains_in_16_bits(models):
    with pretended_gpu():
        assert len(endings(models, 1, "auto")) == 8
    chosen = read_run(Path("run"))["chosen"]
    assert (chosen["device"], chosen["precision"]) == ("cuda", "bf16")


def test_a_training_resumes_on_the_card(models, monkeypatch, caplog):
    def scores():
        own = settings("finetune", checkpoint="toy", epochs=2, batch_size=8, check_tokenizer=False)
        scorer = new_scorer(own, Assets([record_of(models["distilbert"])]), 1)
        scorer.progress = Path()
        scorer.fit(stories(8), stories(2))
        return scorer.score(stories(2, seed=1))

    answers = iter([False, False, True])
    monkeypatch.setattr(SavingClock, "is_due", lambda _: next(answers, False))
    with pretended_gpu(), caplog.at_level("INFO", "ensue"):
        assert scores() == scores()
    assert "Resuming at epoch 2" in caplog.text


@pytest.mark.parametrize("free_bytes", [(115_000, 10**9), (10**9, 115_000)])
def test_a_training_resumes_on_cards_of_another_size(models, monkeypatch, caplog, free_bytes):
    answers, found = iter([True]), []
    monkeypatch.setattr(SavingClock, "is_due", lambda _: next(answers, False))
    own = {"lora": 2, "epochs": 2, "batch_size": 8, "dropout": 0, "precision": "fp32", "learning_rate": 0.01}
    for free in free_bytes:
        scorer = new_scorer(
            settings("finetune", checkpoint="toy", check_tokenizer=False, **own),
            Assets([record_of(models["llama"])]),
            1,
        )
        scorer.progress = Path()
        with pretended_gpu(cards=6, free_bytes=free), caplog.at_level("INFO", "ensue"):
            scorer.fit(stories(8), [])
            found.append(scorer.score(stories(2, seed=1)))
    assert "Resuming at epoch 1" in caplog.text
    assert_same(*found)


@pytest.mark.parametrize(
    ("model", "entry", "on_cpu", "on_gpu"),
    [
        ("bf16", {"kind": "likelihood"}, "fp32", "bf16"),
        ("bf16", {"kind": "likelihood", "precision": "fp32"}, "fp32", "fp32"),
        ("llama", {"kind": "likelihood", "precision": "bf16"}, "bf16", "bf16"),
        ("bert", {"kind": "frozen", "layers": 2}, "fp32", "fp32"),
    ],
)
def test_a_model_that_only_scores_keeps_its_precision_on_a_gpu(
    models, elsewhere, monkeypatch, model, entry, on_cpu, on_gpu
):
    config = write_study(elsewhere, ["mine"])
    config["models"] = {"mine": {"checkpoint": str(models[model]), **entry}}
    jobs = in_process.jobs_of(config).behind([TABLE])
    job = next(job for job in jobs if job.stage == "encode")
    in_process.build(config, *job.input_files)
    used, check = [], hardware._checked
    monkeypatch.setattr(hardware, "_checked", lambda precision: used.append(precision) or check(precision))
    monkeypatch.setenv("ENSUE_EXACT_CPU", "1")
    in_process.run(job, config)
    # Or the second job would follow the first.
    agreement_file(job.outputs[0], job.settings).unlink(missing_ok=True)
    with pretended_gpu():
        in_process.run(job, config)
    assert used == [on_cpu, on_gpu]


def test_features_in_16_bits_are_made_again_once_fp32_is_stated(models, elsewhere):
    config = write_study(elsewhere, ["mine"])
    config["models"] = {"mine": {"kind": "likelihood", "checkpoint": str(models["bf16"])}}
    with pretended_gpu():
        in_process.build(config, TABLE)
        hardware.automatic_choices.clear()
        config["models"]["mine"]["precision"] = "fp32"
        assert "encode" in [job.stage for job in in_process.build(config, TABLE)]
        assert not in_process.build(config, TABLE)


def test_stating_the_default_precision_renames_nothing():
    entry = {"kind": "likelihood", "checkpoint": "toy"}
    default, stated = (
        plan(models={"mine": entry | more}).catalogue.models["mine"] for more in ({}, {"precision": "fp32"})
    )
    assert (default.folder, default.encoder_folder) == (stated.folder, stated.encoder_folder)
    assert default.encoding["precision"] == "fp32"


def test_checks_trial_runs_on_the_card(elsewhere, monkeypatch):
    monkeypatch.setattr(trials, "SIZES", [16])
    config = write_study(elsewhere, ["tuned"])
    jobs = in_process.jobs_of(config)
    request = jobs.behind([TABLE])
    checks = plan_checks(plan(**config), jobs, request, set(request))
    in_process.build(config, *checks.data)
    [trial] = checks.trials.values()
    for job in trial.downloads:
        trials.try_download(job, None)
    with pretended_gpu():
        trials.try_model(trial, {"gpu": 1})
    outcome = read_json(Path(trial.file))
    assert (outcome["error"], outcome["device"]) == ("", f"cuda: {NAME}")
    assert outcome["gpu_memory"]


def test_the_pretended_card_refuses_what_a_real_one_refuses():
    with pretended_gpu(cards=2):
        on_card = torch.ones(2).to("cuda")
        for other in (torch.ones(2), torch.ones(2, device="cuda:1")):
            with pytest.raises(RuntimeError, match="same device"):
                on_card + other
        with pytest.raises(TypeError, match="numpy"):
            on_card.numpy()
