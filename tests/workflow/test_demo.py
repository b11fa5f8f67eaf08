"""The demo's default target through Snakemake, with tiny models in the place of its downloads."""

import re

import pytest
import transformers

from tiny_models import lively_encoder
from tiny_writers import tiny_mbart

pytestmark = pytest.mark.slow

# More of the same jobs.
SKIP = ["en-to-id", "id-to-en", "en", "indobert", "lstm", "baseline", "wiki", "FW_OUT", "BW_OUT"]
SKIP += ["FW-10", "FW-5", "FW+5", "BW-10", "BW-5", "BW+5", "BW+10", "ted-es"]


def test_the_default_target_runs_every_rule_of_the_demo(project):
    whole = project.jobs("--config", "preset=demo")
    lively_encoder(project / "encoder", "bert", head=transformers.AutoModelForNextSentencePrediction)
    tiny_mbart(project / "writer")
    encoder = {"checkpoint": "./encoder"}
    project.configure(
        preset="demo",
        skip=SKIP,
        models={"mbert": {**encoder, "layers": 2}, "xlmr": encoder},
        audit={"encoder": "./encoder", "other_encoders": []},
        taggers={task: {"layer": 2, "epochs": 1} for task in ("pos", "ner")},
        generation={
            "generator": {"checkpoint": "./writer", "output_tokens": 8, "check_tokenizer": False},
            "decoding": {"max_tokens": 8},
            "bertscore": {**encoder, "layer": 2},
        },
    )
    # Only a second language, which is skipped here, needs a sample to calibrate on.
    assert project.count(project.run()).keys() == whole.keys() - {"sample_training"}

    assert "Nothing to be done" in project.run()
    page = (project / "results/report.html").read_text("utf-8")
    assert len(re.findall("<table", page)) > 20
    for table in ("table1", "verbs", "table4", "table6", "coherence/table7"):
        assert any(cell["value"] for cell in project.cells(table).values()), table
    assert project.cells("table4")["s1-s4", "fasttext", "accuracy"]["value"]
