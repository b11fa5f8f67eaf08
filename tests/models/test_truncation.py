from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from ensue.errors import EnsueError
from ensue.models.encoders import jobs
from ensue.models.encoders.candidates import CandidateEncoder
from ensue.models.encoders.likelihood import LikelihoodEncoder
from ensue.models.generation.writer import Writer
from ensue.models.pairs import Pair
from ensue.models.run_folders import new_scorer
from ensue.models.scorer import Assets
from ensue.records.items import Item, write_items
from tiny_models import WORDS, tiny_causal
from tiny_writers import generator, tiny_mbart
from toys import plan, record_of, settings

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("elsewhere", "one_thread")]

# Contexts of 2 to 9 tokens.
ITEMS = [Item(str(n), ("day " * (n - 1) + "!",), ("good", "bad"), (1, 0), str(n), "en") for n in range(2, 10)]
CUT = "3 of 8 contexts were cut to 6 tokens (context_tokens)."


@pytest.mark.parametrize("side", ["after", "before"])
@pytest.mark.parametrize(("limit", "warnings"), [(6, [CUT]), (9, [])])
@pytest.mark.parametrize("kind", ["frozen", "likelihood"])
def test_an_encoding_job_counts_its_cut_contexts_once(
    tiny_bert, monkeypatch, caplog, kind, limit, warnings, side
):
    monkeypatch.setattr(jobs, "CHUNK_PAIRS", 4)
    write_items(Path("items"), [replace(item, side=side) for item in ITEMS])
    record = record_of(tiny_bert if kind == "frozen" else tiny_causal(Path("causal").absolute()))
    chosen = settings(kind, checkpoint="toy", precision="fp32", context_tokens=limit, candidate_tokens=5)
    jobs.encode_items([Path("items")], f"ensue.models.encoders.{kind}", [record], chosen, Path("out.npz"))
    assert caplog.messages == warnings


def test_fine_tuning_counts_train_and_dev_once_each(tiny_bert, caplog):
    chosen = settings("finetune", checkpoint="toy", context_tokens=6, epochs=3)
    new_scorer(chosen, Assets([record_of(tiny_bert)]), 1).fit(ITEMS, ITEMS[-2:])
    assert caplog.messages == [CUT, CUT.replace("3 of 8", "2 of 2")]


def test_the_bilstm_counts_its_cut_sentences(caplog):
    np.savez("vectors.npz", words=WORDS, vectors=np.ones((len(WORDS), 4)))
    chosen = settings("bilstm", hidden=2, epochs=2, sentence_tokens=6)
    new_scorer(chosen, Assets(vectors=[Path("vectors.npz")]), 1).fit(ITEMS, ITEMS)
    assert caplog.messages == ["3 of 10 sentences were cut to 6 tokens (sentence_tokens)."]


def long_story(name, context, ending):
    """Its two endings differ only in their last word."""
    endings = tuple("day " * (ending - 1) + word for word in ("good", "bad"))
    return Item(name, ("one " * context + "!",), endings, (1, 0), name, "en")


def predictions(kind, folder, items, **changes):
    own = settings(kind, **changes) if kind == "bilstm" else settings(kind, checkpoint="toy", **changes)
    np.savez("vectors.npz", words=WORDS, vectors=np.random.default_rng(0).normal(size=(len(WORDS), 4)))
    assets = Assets([record_of(folder)], vectors=[Path("vectors.npz")])
    if kind not in ("finetune", "bilstm"):
        write_items(Path("items"), [*ITEMS, *items])
        jobs.encode_items([Path("items")], f"ensue.models.encoders.{kind}", assets.checkpoint, own, Path("x"))
        assets = Assets(features=[Path("x")])
    scorer = new_scorer(own, assets, 1)
    scorer.fit(ITEMS, [])
    return scorer.predictions_for(items)


BRIEF = {
    "frozen": {"precision": "fp32"},
    "cues": {"precision": "fp32"},
    "likelihood": {},
    "finetune": {"epochs": 1},
    "bilstm": {"hidden": 4, "epochs": 1},
}


@pytest.mark.parametrize("kind", BRIEF)
def test_endings_that_differ_late_do_not_tie_and_cut_items_are_marked(tiny_bert, kind):
    folder = tiny_causal(Path("causal").absolute()) if kind == "likelihood" else tiny_bert
    items = [long_story("fits", 5, 80), long_story("context", 3000, 3), long_story("ending", 5, 3000)]
    found = predictions(kind, folder, items, **BRIEF[kind])
    assert len(set(found[0].scores)) == 2
    # An LSTM has no window.
    assert [each.is_cut for each in found] == [False, kind != "bilstm", kind != "bilstm"]


@pytest.mark.parametrize("kind", BRIEF)
def test_a_stated_limit_cuts_and_is_marked(tiny_bert, kind):
    folder = tiny_causal(Path("causal").absolute()) if kind == "likelihood" else tiny_bert
    limit = {"sentence_tokens" if kind == "bilstm" else "candidate_tokens": 20}
    items = [long_story("fits", 5, 20), long_story("long", 5, 21)]
    found = predictions(kind, folder, items, **BRIEF[kind], **limit)
    # The cues of meaning come from whole sentences of this length.
    assert [each.is_cut for each in found] == [False, kind != "cues"]


def test_the_audits_encoder_reads_a_whole_ending(tiny_bert):
    ((good, bad),) = CandidateEncoder(record_of(tiny_bert))([long_story("fits", 5, 100)])
    assert (good != bad).any()


def test_only_the_paper_preset_cuts_a_candidate_that_fits():
    def limits(preset, task):
        models = {
            "bare": "toy",
            "own": {"kind": "finetune", "checkpoint": "toy"},
            "mbert": {"kind": "finetune"},
        }
        models["stated"] = {**models["own"], "candidate_tokens": 50}
        found = plan(preset=preset, models=models).catalogue.models_by_task[task]
        tuned = [
            found[name].settings["candidate_tokens"] for name in ("mbert", "xlmr", "bare", "own", "stated")
        ]
        return [found["lstm"].settings["sentence_tokens"], *tuned]

    for task in ("stories", "pairs"):
        assert limits("paper", task) == [30, 50, 128, 50 if task == "stories" else 128, 50, 50]
        assert limits("laptop", task) == [None, None, None, None, None, 50]


def test_the_papers_runs_keep_their_names():
    models = plan(preset="paper").catalogue.models
    assert [models[name].folder for name in ("lstm", "mbert", "xlmr")] == [
        "lstm-bilstm-1195f2ca",
        "mbert-finetune-c4d27f3d",
        "xlmr-finetune-5fa16463",
    ]


@pytest.mark.parametrize(
    ("words", "limit", "advice"),
    [(3000, None, "Lower `shots`"), (20, 10, "`context_tokens` would cut the shots")],
)
def test_shots_that_do_not_fit_are_refused(words, limit, advice):
    own = settings("likelihood", checkpoint="toy", context_tokens=limit)
    encoder = LikelihoodEncoder([tiny_causal(Path("causal"))], own, [long_story("shot", words, 2)])
    with pytest.raises(EnsueError, match=advice):
        encoder([Pair(("one",), "good", "after")])


def test_backward_the_shots_do_not_push_out_the_context():
    own = settings("likelihood", checkpoint="toy")
    encoder = LikelihoodEncoder([tiny_causal(Path("causal"))], own, [long_story("shot", 20, 2)])
    with pytest.raises(EnsueError, match="Lower `shots`"):
        encoder([Pair(("one " * (encoder.room - 10),), "good", "before")])


def test_backward_the_context_gives_way_to_the_candidate_too(caplog):
    encoder = LikelihoodEncoder([tiny_causal(Path("causal"))], settings("likelihood", checkpoint="toy"))
    good, bad = encoder([Pair(("one " * 3000,), word + " day" * 30, "before") for word in ("good", "bad")])
    assert good[0] != bad[0]
    assert caplog.messages == ["1 of 1 contexts were cut to fit the model."]


def test_a_generator_counts_its_cut_premises_and_endings(caplog):
    writer, texts = (
        Writer(tiny_mbart(Path("model")), generator()),
        [" ".join(["day"] * n) for n in range(2, 10)],
    )
    writer.inputs(texts, 8)
    writer.outputs(texts, 10)
    assert caplog.messages == [
        "3 of 8 premises were cut to 8 tokens (input_tokens).",
        "1 of 8 endings were cut to 10 tokens (output_tokens).",
    ]
