"""`ensue.evaluate`: models and data in memory, and a caller whose state stays as it was."""

import logging
import os
import random
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch
import transformers

import datasets
import ensue
import in_process
from ensue.corpora.sheets import tidy
from ensue.errors import EnsueError
from ensue.models.scorer import Assets
from ensue.models.scorers._in_memory import FunctionScorer
from ensue.records.items import read_items
from tiny_families import tiny_masked
from tiny_models import tiny_causal
from toys import stories

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("elsewhere", "one_thread")]


def rows(count=12, seed=0):
    return [
        {"id": s.id, "context": list(s.context), "candidates": list(s.candidates), "label": s.labels.index(1)}
        for s in stories(count, seed)
    ]


def knows(context, candidates):
    return [float("good" in candidate) for candidate in candidates]


def scores_of(function, items):
    scorer = FunctionScorer({"name": "judge"}, Assets())
    scorer.access = {"given": function}
    return scorer.score(items)


def accuracy(model, data=None, **options):
    return ensue.evaluate(model, rows() if data is None else data, **options).cells["value"][0]


@pytest.fixture(scope="module")
def checkpoint(tmp_path_factory):
    return tiny_causal(tmp_path_factory.mktemp("causal"))


def test_a_function_gets_sentences_and_candidates_and_its_result_shows_as_a_table():
    seen = []

    def judge(context, candidates):
        seen.append((context, sorted(candidates), Path.cwd()))
        return knows(context, candidates)

    result = ensue.evaluate(judge, rows())
    assert seen == [(row["context"], sorted(row["candidates"]), Path.cwd()) for row in rows()]
    assert result.cells[["row", "value", "n"]].to_numpy().tolist() == [["judge", 100, 12]]
    assert result.cells["model"][0] == "judge in memory"
    assert len(result.predictions) == 24
    assert result.predictions["correct"].all()
    assert result.predictions["context"][0] == " ".join(rows()[0]["context"])
    assert "<td>100.0</td>" in result._repr_html_()
    assert "to 100.0" in repr(result)
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    "convert",
    [
        np.array,
        lambda scores: torch.tensor(scores, requires_grad=True).bfloat16()[:, None],
        lambda scores: [torch.tensor(score) for score in scores],
        lambda scores: (np.bool_(score) for score in scores),
    ],
)
def test_a_function_may_return_the_numbers_of_numpy_or_torch(convert):
    assert scores_of(lambda context, candidates: convert([0.0, 1.0]), stories(1)) == [(0.0, 1.0)]


def test_a_tie_is_wrong_and_is_counted():
    cell = ensue.evaluate(lambda context, candidates: [1, 1], rows()).cells.iloc[0]
    assert cell["value"] == 0
    assert "ties, counted wrong: 12" in cell["note"]


@pytest.mark.parametrize("answer", [[0.5, float("nan")], 1, [1, 2, 3], {0: 0.9, 1: 0.1}, ["0", "1"], None])
def test_what_is_no_finite_score_for_each_candidate_is_refused(answer):
    with pytest.raises(EnsueError, match="item 0-0"):
        scores_of(lambda context, candidates: answer, stories(1))


def test_a_function_reads_the_text_after_a_gap_and_a_scorer_that_would_not_is_refused():
    data = [{"A": "It was dry.", "B": "It was wet.", "Yes": "It rained.", "No": "The sun shone."}]
    columns, seen = {"context": "A", "following": "B", "right": "Yes", "wrong": "No"}, []
    accuracy(lambda context, candidates: seen.extend(candidates) or [0, 1], data, columns=columns)
    assert sorted(seen) == ["It rained. It was wet.", "The sun shone. It was wet."]
    with pytest.raises(EnsueError, match="following"):
        accuracy(LastWord, data, columns=columns, fit=False)


def test_rows_that_need_no_columns_keep_their_following_text():
    data = [{**row, "following": ["It was wet."]} for row in rows(2)]
    assert set(ensue.evaluate(knows, data).predictions["following"]) == {"It was wet."}


def test_a_trained_encoder_learns_from_stories_with_a_gap_and_reads_what_follows():
    def with_gap(seed, following):
        return [{**row, "following": following} for row in rows(80, seed)]

    options = {"kind": "frozen", "layers": 1, "precision": "fp32"}
    folder = str(tiny_masked(Path("masked")))
    results = [
        ensue.evaluate(folder, {"train": with_gap(1, "one"), "test": with_gap(2, following)}, **options)
        for following in ("one", "two")
    ]
    assert results[0].cells["value"][0] > 75
    assert set(results[0].predictions["score"]).isdisjoint(results[1].predictions["score"])


def test_a_functions_threshold_for_pairs_is_learnt_whatever_its_sign():
    def pair_rows(seed):
        endings = [("bad", 0), ("good", 1)] * 6
        return [
            {"C": f"c{seed}x{n}", "T": f"t{seed}x{n} {word}", "L": label}
            for n, (word, label) in enumerate(endings)
        ]

    def below_zero(context, candidates):
        return [score - 10 for score in knows(context, candidates)]

    columns = {"context": "C", "candidate": "T", "label": "L"}
    assert accuracy(below_zero, {"train": pair_rows(1), "test": pair_rows(2)}, columns=columns) == 1
    with pytest.raises(EnsueError, match="needs training items"):
        accuracy(below_zero, pair_rows(2), columns=columns)


class LastWord(ensue.Scorer):
    word = None

    def fit(self, train, dev):
        self.word = train[0].candidates[train[0].labels.index(1)].split()[-1]
        return {}

    def score(self, items):
        return [[text.split()[-1] == self.word for text in item.candidates] for item in items]


def test_a_scorer_that_learns_is_fitted_as_a_copy_or_else_refused():
    scorer, splits = LastWord(), {"train": rows(seed=1), "test": rows()}
    assert accuracy(scorer, splits) == accuracy(LastWord, splits) == 100
    assert scorer.word is None
    with pytest.raises(EnsueError, match="LastWord needs training items, and data has only a test set"):
        accuracy(scorer)
    scorer.word = "good"
    assert accuracy(scorer, fit=False) == 100


def test_every_form_of_data_gives_the_same_predictions():
    frame = pd.DataFrame(rows())
    frame.to_json("id.jsonl", orient="records", lines=True)
    expected = ensue.evaluate(knows, rows()).predictions.drop(columns="test")
    with_arrays = frame.assign(candidates=frame["candidates"].map(np.array), note=pd.NA)
    for data in (with_arrays, datasets.Dataset.from_list(rows()), Path("id.jsonl")):
        pd.testing.assert_frame_equal(ensue.evaluate(knows, data).predictions.drop(columns="test"), expected)


def test_a_fault_in_rows_is_named_without_a_temporary_path():
    data = rows()
    data[2]["label"] = float("nan")
    with pytest.raises(EnsueError, match=r"^The data, record 3: 'label' must be 0 or 1"):
        accuracy(knows, data)


def global_state():
    return (
        dict(os.environ),
        random.getstate(),
        np.random.get_state()[1].tolist(),
        torch.get_rng_state().tolist(),
        list(logging.getLogger().handlers),
        transformers.logging.get_verbosity(),
        transformers.logging.is_progress_bar_enabled(),
        torch.backends.cuda.cudnn_sdp_enabled(),
    )


def test_a_model_in_training_scores_as_its_folder_does_and_stays_as_it_was(checkpoint):
    model = transformers.AutoModelForCausalLM.from_pretrained(checkpoint).train()
    tokenizer = transformers.AutoTokenizer.from_pretrained(checkpoint, padding_side="left")
    model.transformer.h[0].eval().requires_grad_(False)
    batch = torch.tensor([[5, 6, 7]])
    model(batch, labels=batch).loss.backward()
    transformers.logging.set_verbosity_warning()
    transformers.logging.enable_progress_bar()

    def state():
        return (
            [(module, module.training) for module in model.modules()],
            [(p.requires_grad, p.dtype, p.tolist(), p.grad is None) for p in model.parameters()],
            model.config.to_dict(),
            (tokenizer.padding_side, tokenizer.backend_tokenizer.to_str()),
            global_state(),
        )

    before = state()
    found = ensue.evaluate(model, rows(), tokenizer=tokenizer, measure="plain")
    saved = ensue.evaluate(checkpoint, rows(), measure="plain")
    assert state() == before
    pd.testing.assert_frame_equal(found.predictions, saved.predictions)
    assert found.cells["model"][0] == f"{checkpoint} in memory"
    assert saved.cells["model"][0].startswith(f"{checkpoint}@sha256:")
    assert not list(Path().iterdir())

    model(batch, labels=batch).loss.backward()
    torch.optim.SGD(model.parameters(), lr=1).step()
    later = ensue.evaluate(model, rows(), tokenizer=tokenizer, measure="plain")
    assert not np.allclose(later.predictions["score"], found.predictions["score"])


def test_a_model_whose_forward_was_wrapped_is_scored_without_dropout(checkpoint):
    model = transformers.AutoModelForCausalLM.from_pretrained(checkpoint).train()
    options = {"tokenizer": transformers.AutoTokenizer.from_pretrained(checkpoint), "measure": "plain"}
    expected = ensue.evaluate(model, rows(4), **options).predictions
    model.forward = torch.no_grad()(model.forward)
    pd.testing.assert_frame_equal(ensue.evaluate(model, rows(4), **options).predictions, expected)
    assert all(module.training for module in model.modules())
    with pytest.raises(EnsueError, match="as AutoTokenizer loads it, not as str"):
        ensue.evaluate(model, rows(4), tokenizer=str(checkpoint))


def test_the_callers_autocast_block_does_not_round_the_scores(checkpoint):
    model = transformers.AutoModelForCausalLM.from_pretrained(checkpoint)
    options = {"tokenizer": transformers.AutoTokenizer.from_pretrained(checkpoint), "measure": "plain"}
    expected = ensue.evaluate(model, rows(4), **options).predictions
    with torch.autocast("cpu", torch.bfloat16):
        pd.testing.assert_frame_equal(ensue.evaluate(model, rows(4), **options).predictions, expected)
        assert torch.is_autocast_enabled("cpu")
    with pytest.raises(EnsueError, match="Give the `model` of this TextGenerationPipeline"):
        ensue.evaluate(transformers.TextGenerationPipeline(model, options["tokenizer"]), rows(4))


def test_a_module_with_its_own_forward_is_a_function_without_dropout():
    class Judge(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.dropout = torch.nn.Dropout(1.0)

        def forward(self, context, candidates):
            return self.dropout(torch.tensor(knows(context, candidates)))

    judge = Judge()
    assert accuracy(judge) == 100
    assert judge.dropout.training


@pytest.mark.parametrize("language", ["ar", "en", "id", "sw", "zh"])
def test_the_published_xstorycloze_goes_through_the_built_in_dataset(samples, monkeypatch, language):
    file = samples / f"benchmarks/xstorycloze/spring2016.val.{language}.tsv.split_20_80_eval.tsv"
    table = pd.read_csv(file, sep="\t", keep_default_na=False)
    # These are its headers on Hugging Face.
    sentences = [f"input_sentence_{number}" for number in range(1, 5)]
    table.columns = ["story_id", *sentences, "sentence_quiz1", "sentence_quiz2", "answer_right_ending"]
    folder = Path("mirror/datasets/juletxara/xstory_cloze", language)
    folder.mkdir(parents=True)
    table.to_parquet(folder / "eval.parquet")
    monkeypatch.setenv("ENSUE_MIRROR", str(Path("mirror").resolve()))
    items = f"results/datasets/xstorycloze-{language}/test.jsonl"
    in_process.build({}, items)
    found = {story.id: story.candidates[story.labels.index(1)] for story in read_items(Path(items))}
    right = table["sentence_quiz1"].where(table["answer_right_ending"] == 1, table["sentence_quiz2"])
    assert len(found) == 1511
    assert found == dict(zip(table["story_id"], map(tidy, right), strict=True))


def test_a_built_in_dataset_is_broken_down_by_a_column_of_its_files(mirror, monkeypatch):
    monkeypatch.setenv("ENSUE_MIRROR", str(mirror))
    items = pd.read_json(mirror / "xcopa/id/test.id.jsonl", lines=True)

    def knows_causes(context, candidates):
        item = items[items["premise"].str[:-1] == context[0].rpartition(" ")[0]]
        right = set(item["choice1"].where(item["label"] == 0, item["choice2"]).str.lower())
        return [context[0].endswith("karena") and text.lower() in right for text in candidates]

    cells = ensue.evaluate(knows_causes, "xcopa-id", by="question", limit=40).cells
    assert cells.set_index("group")["value"][["question=cause", "question=effect"]].tolist() == [100, 0]
