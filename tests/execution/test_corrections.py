from dataclasses import replace
from pathlib import Path

import pytest

from ensue.execution.job_records import JobRecord
from ensue.execution.staleness import change_since
from ensue.records.files import write_json
from toys import plan


def cause_after_upgrade(job):
    inputs = dict.fromkeys(job.input_files)
    record = JobRecord(
        job.stage, list(job.outputs), inputs, dict(job.settings), {}, job.stage_with_kind, version=1
    )
    return change_since(record, job, inputs)


def paper_job(script):
    return next(job for job in plan(preset="paper").jobs.of_stage(script) if job.kind == "finetune")


@pytest.mark.parametrize(("model_type", "is_trained_again"), [("xlm-roberta", False), ("qwen2", True)])
def test_only_a_causal_model_is_fine_tuned_again(elsewhere, model_type, is_trained_again):
    job = paper_job("train")
    write_json(Path("base/config.json"), {"model_type": model_type})
    write_json(Path(job.inputs["checkpoint"][0]), {"folder": "base"})
    assert bool(cause_after_upgrade(job)) == is_trained_again


def test_a_deleted_model_is_not_trained_again_to_count_cuts(elsewhere):
    job = paper_job("predict")
    assert cause_after_upgrade(job) is None
    Path(job.inputs["model"]).mkdir(parents=True)
    assert cause_after_upgrade(job).kind == "corrected"
    assert cause_after_upgrade(replace(job, kind="frozen")).kind == "corrected"
