"""Ensue's likelihoods beside those of lm-evaluation-harness."""

import json
from pathlib import Path

import pytest

import in_process
from ensue.records.items import read_items
from ensue.records.predictions import read_predictions
from harness import xcopa_samples

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
ITEMS = 12


def test_xcopa_has_the_harnesss_likelihoods_and_its_samples_are_read(mirror, elsewhere):
    samples = xcopa_samples(MODEL, mirror / "xcopa", "et", ITEMS)
    Path("samples.jsonl").write_text("".join(json.dumps(each) + "\n" for each in samples))
    lines = (mirror / "xcopa/et/test.et.jsonl").read_text().splitlines()[:ITEMS]
    Path("few.jsonl").write_text("\n".join(lines))
    columns = in_process.plan().catalogue.files.stories["xcopa-et"]["columns"]
    config = {
        "stories": {"few": {"language": "et", "test": "few.jsonl", "columns": columns}},
        "models": {
            "ours": {"kind": "likelihood", "checkpoint": MODEL, "measure": "plain"},
            "theirs": {"kind": "predictions", "files": {"few": "samples.jsonl"}},
        },
        "tables": {"scores": {"test": ["few"], "models": ["ours", "theirs"]}},
    }
    in_process.table(config)
    ours, theirs = (
        read_predictions(next(Path("results/runs").glob(f"{name}-*/*/*/predictions/few.jsonl")))
        for name in config["models"]
    )
    assert len(read_items(Path("results/datasets/few/test.jsonl"))) == len(ours) == ITEMS
    for one, other in zip(ours, theirs, strict=True):
        assert one.scores == pytest.approx(other.scores, abs=0.01)
