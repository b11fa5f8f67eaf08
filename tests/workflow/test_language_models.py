"""The rules behind prompts, imported answers, limits, sweeps and cue-neutral data, under Snakemake itself."""

import json

import pytest

from chat_server import serving
from ensue.corpora.stories import read_stories
from small_study import write_study

pytestmark = pytest.mark.slow


def test_one_table_has_a_server_imported_answers_and_a_sweep(project):
    config = write_study(project.folder, ["served", "imported", "frozen"]) | {"skip": ["audit-encoder"]}
    stories = read_stories(project / "test.csv", "en", config["stories"]["mine"]["columns"])
    answers = (json.dumps({"id": story.id, "choice": 0}) for story in stories)
    (project / "answers.jsonl").write_text("\n".join(answers))
    config["models"]["frozen"]["train_items"] = [8, 24]
    config["models"]["imported"] = {"kind": "predictions", "files": {"mine": "answers.jsonl"}}
    config["stories"]["hard"] = {"from": "mine", "keep": "cue_neutral", "cues": ["punctuation"]}
    config["tables"]["scores"]["limit"] = 10
    targets = "results/scores/table.csv", "results/scores/table-sweep.csv", "results/datasets/hard/test.jsonl"
    with serving() as server:
        config["models"]["served"] = {"kind": "prompt", "endpoint": server.address, "model": "toy"}
        project.configure(**config)
        assert "20 to served" in project.run("estimate", *targets) and not server.requests
        project.run(*targets)
    cells = project.cells("scores/table")
    for model in ("served", "imported"):
        cell = cells[model, "mine", "accuracy"]
        assert (float(cell["value"]), cell["n"]) == (100, "10")
    assert "chosen on dev" in cells["frozen", "mine", "accuracy"]["setup"]
