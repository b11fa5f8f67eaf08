import json
from pathlib import Path

import pytest

import in_process
from ensue import load_run
from small_study import write_study
from tiny_models import tiny_causal
from toys import stories

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("one_thread")]


def test_a_list_is_a_sweep_whose_choice_is_made_on_dev(elsewhere):
    config = write_study(elsewhere, ["tuned"])
    config["models"]["tuned"] |= {"learning_rate": [1e-9, 3e-3], "epochs": 12, "batch_size": 8}
    cell = in_process.table(config)["tuned", "mine", "accuracy"]
    points = in_process.table(config, "scores/table-sweep")
    in_process.build(config, "results/scores/table-sweep-plot.png")
    choice = json.loads(next(Path("results/runs").rglob("*.choice.json")).read_text())
    assert "chosen on dev" in cell["setup"] and "0.003" in json.dumps(choice)
    tested = [float(each["value"]) for (_, column, _), each in points.items() if column == "mine test"]
    assert len(tested) == 2 and float(cell["value"]) == max(tested)
    assert all(each["ci_low"] for each in points.values())


def test_a_head_in_a_sweep_never_learns_from_the_dev_that_chooses(elsewhere):
    config = write_study(elsewhere, ["frozen"])
    config["models"]["frozen"]["train_items"] = [8, 24]
    done = in_process.build(config, "results/scores/table-sweep.csv")
    assert [job.inputs["dev"] for job in done if job.stage == "train"] == [[], []]


def test_shots_are_swept(elsewhere):
    config = write_study(elsewhere, ["causal"])
    config["models"] = {"causal": {"kind": "likelihood", "checkpoint": "./causal", "shots": [0, 2]}}
    tiny_causal(elsewhere / "causal")
    assert len({row for row, *_ in in_process.table(config, "scores/table-sweep")}) == 2
    predictions = Path("results/runs").glob("causal-*/*/seed-0/predictions/mine.jsonl")
    assert len({file.read_text() for file in predictions}) == 2


@pytest.mark.parametrize("checkpoint", ["./tiny", "./causal"])
def test_lora_learns_and_its_run_reopens(elsewhere, checkpoint):
    config = write_study(elsewhere, ["tuned"])
    tiny_causal(elsewhere / "causal")
    config["models"]["tuned"] |= {"checkpoint": checkpoint, "lora": 4, "learning_rate": 0.02, "dropout": 0}
    config["models"]["tuned"] |= {"epochs": 40, "patience": 40, "batch_size": 8, "objective": "ranking"}
    cell = in_process.table(config)["tuned", "mine", "accuracy"]
    assert float(cell["value"]) >= 80 and "lora=4" in cell["setup"]
    run = load_run(next(Path("results/runs").glob("tuned-*/*/*")))
    story = stories(1)[0]
    assert len(set(run.score(story.context, story.candidates))) == 2
