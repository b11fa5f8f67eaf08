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


def paper_job(stage):
    return next(job for job in plan(preset="paper").jobs.of_stage(stage) if job.kind == "finetune")


@pytest.mark.parametrize(
    ("configuration", "is_trained_again"),
    [
        ({"model_type": "xlm-roberta"}, False),
        ({"model_type": "longformer", "architectures": ["LongformerForMaskedLM"]}, False),
        ({"model_type": "qwen2", "architectures": ["Qwen2ForCausalLM"]}, True),
    ],
)
def test_only_a_causal_model_is_fine_tuned_again(elsewhere, configuration, is_trained_again):
    job = paper_job("train")
    job.settings["settings"]["checkpoint"] = "./base"
    write_json(Path("base/config.json"), configuration)
    write_json(job.path("checkpoint"), {"name": "./base", "revision": None, "folder": "/moved/base"})
    assert bool(cause_after_upgrade(job)) == is_trained_again


def test_the_papers_encoders_are_not_fine_tuned_again_if_their_files_are_gone(elsewhere):
    trainings = [job for job in plan(preset="paper").jobs.of_stage("train") if job.kind == "finetune"]
    assert trainings and not any(map(cause_after_upgrade, trainings))


def test_a_deleted_model_is_not_trained_again_to_count_cuts(elsewhere):
    job = paper_job("predict")
    assert cause_after_upgrade(job) is None
    Path(job.inputs["model"]).mkdir(parents=True)
    assert cause_after_upgrade(job).kind == "corrected"
    assert cause_after_upgrade(replace(job, kind="frozen")).kind == "corrected"
