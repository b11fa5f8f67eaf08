"""Batches, and what is left out of the graph, as Snakemake runs them."""

from pathlib import Path

import pytest

import in_process
from ensue.cli import main

pytestmark = pytest.mark.slow

TABLE = "results/mine/table.csv"
STORIES = "resources/demo/stories/en/test.csv"


def test_a_step_of_a_batch_can_be_asked_for_and_is_made_again_by_itself(project, monkeypatch):
    config = {"stories": {"mine": {"test": STORIES, "language": "en", "models": ["ngram"]}}}
    project.configure(**config)
    monkeypatch.chdir(project.folder)
    planned = in_process.jobs_of(config).behind([TABLE])
    [model] = (job.outputs[0] for job in planned if job.stage == "train")
    # Another call that is making the model holds this lock.
    lock = Path(".snakemake/locks/0.output.lock")
    lock.parent.mkdir(parents=True)
    lock.write_text(f"{model}\n")
    assert "cannot be locked" in project.run(TABLE, fails=True)
    lock.unlink()

    estimate = project.run("--dry-run", "estimate", TABLE, model)
    jobs = project.count(project.run(TABLE, model))
    assert "train" not in jobs
    assert f"jobs:        {jobs.total()} to run" in estimate
    assert Path(model, "run.json").is_file()
    assert main(["status"]) == 0

    lost = next(job.output for job in planned if job.stage == "predict")
    lost.unlink()
    Path("results/laptop/mine/table.csv").unlink()
    again = project.count(project.run("results/laptop/mine/table.csv"))
    assert again == {"predict": 1, "score_table": 1}
    assert lost.is_file()
