import json
import os
import shutil
from dataclasses import replace

import pytest

from ensue.cli import main
from ensue.corpora.released_pairs import write_pairs
from ensue.errors import EnsueError
from ensue.models.calibration import store_threshold
from ensue.models.encoders.jobs import encode_items
from ensue.models.run_folders import predict, train_run
from ensue.models.scorer import Assets
from ensue.records.items import write_items
from ensue.records.predictions import read_predictions
from ensue.scoring import load_run
from ensue.sources.checkpoints import fetch_checkpoint
from ensue.studies.models import Checkpoint
from tiny_models import tiny_encoder
from toys import pairs, record_of, settings, stories


def trained(folder, encoder, items, kind="frozen", **changes):
    """Train as the rules do, and return the run's folder and what it predicts for `items`."""
    chosen = settings(kind, checkpoint=str(encoder), precision="fp32", **changes)
    data, run, record = folder / "items.jsonl", folder / "results/runs/toy/data/seed-0", record_of(encoder)
    write_items(data, items)
    assets = Assets(checkpoint=[record], features=[folder / "features.npz"] * (kind == "frozen"))
    for file in assets.features:
        encode_items([data], "ensue.models.encoders.frozen", [record], chosen, file)
    train_run(run / "model", chosen, 0, [data], [], assets)
    predict(run / "model", data, assets, run / "predictions/data.jsonl")
    return run, [each.scores for each in read_predictions(run / "predictions/data.jsonl")]


def printed(capsys, *arguments):
    capsys.readouterr()
    assert main(["score", *map(str, arguments)]) == 0
    return list(map(json.loads, capsys.readouterr().out.splitlines()))


@pytest.mark.parametrize("changes", [{"kind": "frozen"}, {"kind": "finetune", "epochs": 1}])
def test_a_run_scores_as_it_did_in_the_pipeline_wherever_it_lies(elsewhere, tiny_bert, changes):
    items = stories(20)
    folder, expected = trained(elsewhere, tiny_bert, items, **changes)
    run = load_run(shutil.move(folder, elsewhere / "kept"))
    for item, scores in zip(items[:3], expected, strict=False):
        assert run.score(item.context, item.candidates) == pytest.approx(scores, abs=5e-3)
    with pytest.raises(EnsueError, match="lists of sentences"):
        run.score("the day was one", ["good"])


def test_stories_need_no_answers(elsewhere, tiny_bert, capsys):
    trained(elsewhere, tiny_bert, stories(40))
    (elsewhere / "new.csv").write_text(
        "A;B;C\nshe went home;he went home bad;he went home good\nhe;good;good\n"
    )
    lines = printed(capsys, "toy/data/seed-0", "new.csv", "--columns", "{context: A, endings: [B, C]}")
    assert [line["choice"] for line in lines] == [1, None]


def test_passages_stand_on_the_side_that_the_run_learnt(elsewhere, tiny_bert, capsys):
    items = pairs(20, side="before")
    folder, expected = trained(elsewhere, tiny_bert, items)
    write_pairs(elsewhere / "new.tsv", items)
    rows = [
        {"context": item.context, "candidates": item.candidates, "label": item.labels[0]} for item in items
    ]
    (elsewhere / "new.jsonl").write_text("\n".join(map(json.dumps, rows)))
    for file in ("new.tsv", "new.jsonl"):
        lines = printed(capsys, folder, file)
        assert [line["scores"][0] for line in lines] == pytest.approx([s for (s,) in expected], abs=5e-3)
        assert [line["belongs"] for line in lines] == [score > 0 for (score,) in expected]


def test_pairs_get_the_threshold_that_was_calibrated_for_their_language(elsewhere, tiny_bert):
    items = pairs(20)
    folder, ((trained_score,), *_) = trained(elsewhere, tiny_bert, items)
    store_threshold(folder / "model", folder / "predictions/talks.jsonl", "it", 2.0)
    english, italian = items[0], replace(items[0], language="it")
    found = load_run(folder).score_items([english, italian])
    found.append(load_run(folder, language="it").score(english.context, english.candidates))
    assert [trained_score - score for (score,) in found] == pytest.approx([0, 2, 2], abs=5e-3)
    store_threshold(folder / "model", folder / "predictions/wiki.jsonl", "it", 3.0)
    with pytest.raises(EnsueError, match=r"several thresholds for 'it'.*talks, wiki"):
        load_run(folder).score_items([italian])
    assert load_run(folder, test="wiki").score_items([italian]) == [
        pytest.approx((trained_score - 3,), abs=5e-3)
    ]


def test_a_run_that_is_not_there_is_explained(elsewhere, tiny_bert):
    folder, _ = trained(elsewhere, tiny_bert, stories(8))
    with pytest.raises(EnsueError, match=r"These are:\s+results/runs/toy/data/seed-0"):
        load_run("toy")
    shutil.rmtree(folder / "model")
    with pytest.raises(EnsueError, match="keep_models"):
        load_run(folder)


def test_a_head_is_not_applied_to_other_weights_than_it_learnt_from(elsewhere):
    encoder = tiny_encoder(elsewhere / "encoder")
    folder, _ = trained(elsewhere, encoder, stories(8))
    fetch_checkpoint(str(encoder), {}, None, elsewhere / Checkpoint(str(encoder)).file)
    assert len(load_run(folder).score(["he"], ["good", "bad"])) == 2
    with (encoder / "model.safetensors").open("r+b") as weights:
        weights.seek(-4, os.SEEK_END)
        weights.write(b"1234")
    with pytest.raises(EnsueError, match="has changed since"):
        load_run(folder).score(["he"], ["good", "bad"])
