"""The seeds that one cell is the mean of are trained in one precision, whichever machines they land on."""

import in_process
from ensue.execution.adoption import Records
from ensue.models import hardware
from small_study import TABLE, write_study


def test_a_later_seed_follows_the_first(elsewhere, monkeypatch):
    config = write_study(elsewhere, ["tuned"])
    config["models"]["tuned"] |= {"seeds": [1, 2], "epochs": 1}
    trainings = [job for job in in_process.jobs_of(config).behind([TABLE]) if job.stage == "train"]
    for job, native in zip(trainings, ("fp32", "bf16"), strict=True):
        monkeypatch.setattr(hardware, "_native", lambda *_, native=native: native)
        in_process.build(config, *job.outputs)
    assert [Records().of(job.outputs[0]).environment["auto_precision"] for job in trainings] == ["fp32"] * 2
