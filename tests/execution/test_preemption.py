import pytest

from ensue.execution.preemption import Endings


@pytest.fixture
def squeue(tmp_path, monkeypatch):
    """Give `squeue` these lines of shell."""

    def script(lines):
        (tmp_path / "squeue").write_text(f"#!/bin/sh\n{lines}\n")
        (tmp_path / "squeue").chmod(0o755)

    monkeypatch.setenv("PATH", str(tmp_path))
    return script


def test_an_interrupted_job_has_ended_unless_slurm_has_queued_it_again(squeue):
    squeue("echo 2; echo 4; echo 6")
    endings = Endings()
    states = ["PREEMPTED", "PREEMPTED", "NODE_FAIL", "NODE_FAIL", "CANCELLED by 0", "RUNNING"]
    settled = endings.settled(dict(zip("123456", states, strict=True)), "run")
    assert list(settled.values()) == [
        "CANCELLED",
        "PREEMPTED",
        "CANCELLED",
        "NODE_FAIL",
        "CANCELLED",
        "RUNNING",
    ]
    assert endings.preempted == {"1"}


def test_no_job_is_given_up_while_slurm_does_not_answer(squeue):
    squeue("exit 1")
    assert Endings().settled({"1": "PREEMPTED"}, "run") == {"1": "PREEMPTED"}
