"""A run is known by what it was made from, and not by its model's name."""

from pathlib import Path

import pytest

from ensue.execution.invocation import Invocation
from ensue.scoring import load_run
from in_process import build, jobs_of, table
from small_study import TABLE, write_stories, write_study

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("one_thread")]


@pytest.fixture
def config(project, monkeypatch):
    monkeypatch.chdir(project.folder)
    monkeypatch.delenv("ENSUE_MIRROR", raising=False)
    return write_study(project.folder, ["tuned"])


def rename(config):
    config["models"]["renamed"] = config["models"].pop("tuned")
    config["tables"]["scores"]["models"] = ["renamed"]


def stages_run(config):
    Invocation(jobs_of(config)).take_over_results()
    return {job.stage for job in build(config, TABLE)}


def test_renaming_a_fine_tuned_model_trains_nothing(project, config):
    before = [cell["value"] for cell in table(config).values()]
    rename(config)
    project.configure(**config)
    assert set(project.jobs(TABLE)) == {"score_table", "copy_table"}
    assert not list(Path("results/runs").glob("renamed-*"))

    assert stages_run(config) == {"score_table", "copy"}
    assert [cell["value"] for cell in table(config).values()] == before
    for name in ("tuned", "renamed"):
        [folder] = Path("results/runs").glob(f"{name}-finetune-*/mine/seed-1")
        assert load_run(folder)


def test_the_predictions_of_a_deleted_model_are_taken_over(config):
    jobs = build(config, TABLE)
    [training] = (job for job in jobs if job.stage == "train")
    training.output.rename("deleted")
    rename(config)
    invocation = Invocation(jobs := jobs_of(config))
    invocation.take_over_results()
    assert {job.stage for job in invocation.due(jobs.behind([TABLE]), [TABLE], [])} == {"score_table", "copy"}


@pytest.mark.parametrize("change", ["data", "setting"])
def test_a_run_that_was_made_from_something_else_is_not_taken_over(config, change):
    build(config, TABLE)
    rename(config)
    if change == "data":
        write_stories("train.csv", 24, 9)
    else:
        config["models"]["renamed"]["epochs"] = 2
    assert {"train", "predict"} <= stages_run(config)


SERVED_SCORER = """
from ensue import Scorer

KIND = {"setup": "served", "access": ["port"], "settings": {"port": {"type": "integer"}}}


class Served(Scorer):
    def score(self, items):
        sign = 1 if self.access["port"] == 8001 else -1
        return [[sign * label for label in item.labels] for item in items]


SCORER = Served
"""


def test_a_model_at_another_address_does_not_get_the_scores_of_the_first(config):
    Path("scorers").mkdir()
    Path("scorers/served.py").write_text(SERVED_SCORER)
    config["models"] = {"right": {"kind": "served", "port": 8001}, "wrong": {"kind": "served", "port": 8002}}
    config["tables"]["scores"]["models"] = ["right"]
    build(config, TABLE)
    config["tables"]["scores"]["models"] = ["right", "wrong"]
    stages_run(config)
    scores = {row: float(cell["value"]) for (row, _, _), cell in table(config).items()}
    assert (scores["right"], scores["wrong"]) == (100, 0)
