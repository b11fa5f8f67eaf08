import random
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import pytest

import in_process
import planted
from ensue.audit import findings
from ensue.audit.datasets import audit_items
from ensue.audit.neutral import cue_neutral, keep_neutral
from ensue.records.items import read_items, write_items
from ensue.studies.report import ReportPlan
from small_study import write_study
from toys import plan

pytestmark = pytest.mark.slow

CUES = ["length", "punctuation", "candidate alone"]


def kept_of(folder, splits):
    for name, items in splits.items():
        write_items(folder / name, items)
    keep_neutral(folder / "train", folder / "test", CUES, None, folder / "kept", folder / "card")
    return read_items(folder / "kept")


def with_rivals(items, count):
    rng = random.Random(items[0].id)
    return [
        replace(
            item,
            candidates=(*item.candidates, *(planted.sentence(rng) for _ in range(count))),
            labels=(*item.labels, *[0] * count),
        )
        for item in items
    ]


@pytest.mark.parametrize("candidates", [1, 2, 4])
def test_a_planted_cue_is_left_at_chance(tmp_path, candidates):
    splits = {
        name: planted.items(900, seed, lambda text: f"{text} zuzu", share=0.5, pairs=candidates == 1)
        for seed, name in enumerate(["train", "test"])
    }
    splits = {name: with_rivals(items, max(0, candidates - 2)) for name, items in splits.items()}
    kept = kept_of(tmp_path, splits)
    before, after = (audit_items(splits | {"test": items}) for items in (splits["test"], kept))
    assert findings.cues_with(before, "found") and not findings.cues_with(after, "found")
    assert after["cues"]["stack"]["guessing_ties"][0] == pytest.approx(after["chance"], abs=4)
    assert f"{len(kept):,} of 900 items are kept" in (tmp_path / "card").read_text()


@pytest.mark.parametrize("pairs", [False, True])
def test_a_clean_dataset_keeps_nearly_all(tmp_path, pairs):
    splits = {name: planted.items(800, seed, pairs=pairs) for seed, name in enumerate(["train", "test"])}
    assert len(kept_of(tmp_path, splits)) > 0.9 * 800


@pytest.mark.parametrize("pairs", [False, True])
def test_a_cue_that_the_stack_misses_is_taken_out_too(pairs):
    items, rng = planted.items(400, 0, pairs=pairs), random.Random(0)
    stack = [tuple(rng.gauss(0, 1) for _ in item.labels) for item in items]
    cue = [tuple(rng.gauss(label - 0.5, 0.6) for label in item.labels) for item in items]

    def accuracy(scores, kept):
        return fmean(items[at].task.is_right(items[at].labels, scores[at]) for at in kept)

    assert accuracy(cue, cue_neutral(items, stack)) > 0.75
    kept = cue_neutral(items, stack, [cue])
    assert len(kept) > 50 and accuracy(cue, kept) == pytest.approx(0.5, abs=0.03)
    assert cue_neutral(items, cue, [cue, stack]) == cue_neutral(items, cue)


def test_word_overlap_is_a_cue_of_its_own():
    def echoing(item):
        texts = zip(item.candidates, item.labels, strict=True)
        return replace(item, candidates=tuple(item.context[0] if label else text for text, label in texts))

    audit = audit_items({name: list(map(echoing, items)) for name, items in planted.splits().items()})
    assert findings.cues_with(audit, "found") == ["word overlap"]
    assert "words shared with the context" in findings.headline(audit)


def test_the_kept_items_are_a_dataset_to_train_on_test_on_and_export(elsewhere, one_thread):
    config = write_study(elsewhere, ["frozen"]) | {"audit": {"encoder": "./tiny"}}
    config["stories"]["hard"] = {"from": "mine", "keep": "cue_neutral", "cues": ["punctuation"]}
    config["tables"]["scores"]["test"] = ["hard"]
    cell = in_process.table(config)["frozen", "hard", "accuracy"]
    assert "neutral to punctuation" in cell["setup"] and 0 < int(cell["n"]) <= 20
    in_process.build(config, "results/hard/export/README.md")
    assert "of 20 items are kept" in Path("results/hard/export/README.md").read_text()


@pytest.mark.parametrize(
    ("audit", "chosen", "note"),
    [
        ({"encoder": "other/model"}, "model-", ""),
        ({"encoder": "./tiny"}, "xlm-roberta-base-", "encoded with xlm-roberta-base, because"),
        ({"encoder": "./tiny", "other_encoders": ["hub/Tiny", "hub/second"]}, "second-", "with second"),
        ({"encoder": "./tiny", "other_encoders": []}, "tiny-", "may therefore be too low"),
    ],
)
def test_the_encoded_cue_always_counts_and_avoids_the_models_under_test(elsewhere, audit, chosen, note):
    planned = plan(**write_study(elsewhere, ["frozen"]), audit=audit)
    layout = planned.audit.of_runs["scores/table"]
    (dataset,) = layout["datasets"].values()
    assert "candidate encoded" in layout["settings"]["cues"]
    assert planned.audit.of_datasets["mine/audit"]["datasets"] == [dataset]
    assert note in dataset.get("encoder_note", "")
    record = planned.audit.dataset_inputs("mine/audit")[-1]
    assert record.startswith(f"resources/models/{chosen}") and planned.jobs.making(record)
    assert record in planned.audit.run_inputs("scores/table")
    assert record in ReportPlan(planned, ["results/scores/table.csv"]).inputs()


@pytest.mark.parametrize(
    ("tested_on", "others", "chosen"),
    [("mine", ["hub/second"], "tiny-"), ("hard", ["hub/second"], "second-"), ("hard", [], None)],
)
def test_a_model_never_chooses_the_items_of_a_dataset_that_tests_it(elsewhere, tested_on, others, chosen):
    config = write_study(elsewhere, ["frozen"]) | {"audit": {"encoder": "./tiny", "other_encoders": others}}
    config["stories"]["hard"] = {"from": "mine", "keep": "cue_neutral", "models": ["ngram"]}
    config["tables"]["scores"]["test"] = [tested_on]
    jobs = plan(**config).jobs
    job = jobs.making("results/datasets/hard/test.jsonl")
    if chosen is None:
        assert "audit.other_encoders" in job.refusal
    else:
        (record,) = job.inputs["checkpoint"]
        assert record.startswith(f"resources/models/{chosen}") and jobs.making(record) and not job.refusal


def test_the_pairs_that_laptop_tests_minilm_on_are_chosen_by_another_encoder(elsewhere):
    planned = plan(corpora={"hard": {"from": "ted-en", "keep": "cue_neutral"}})
    records = {record for job in planned.jobs.of_stage("keep_neutral") for record in job.inputs["checkpoint"]}
    assert [record.rpartition("-")[0] for record in records] == ["resources/models/xlm-roberta-base"]


@pytest.mark.parametrize("preset", ["demo", "laptop", "best", "paper"])
def test_no_preset_lets_a_model_choose_its_own_items(elsewhere, preset):
    planned = plan(preset=preset)
    for table in planned.audit.of_runs.values():
        for run in (run for run in table["runs"] if run["predictions"]):
            (record,) = planned.audit.encoders_of([table["datasets"][run["dataset"]]])
            assert record not in [each.file for each in planned.scores.checkpoints[run["predictions"][0]]]
