import os
import subprocess
import sys
from contextlib import ExitStack

import pytest
import torch

from ensue.errors import EnsueError
from ensue.execution import gpus
from ensue.execution.gpus import given_gpu, gpu_variables

pytestmark = pytest.mark.usefixtures("elsewhere")

HOLDER = """
import os
from ensue.execution.gpus import own_device
with own_device(2):
    print(os.environ["CUDA_VISIBLE_DEVICES"], flush=True)
    input()
"""


@pytest.fixture
def handed_out(monkeypatch):
    monkeypatch.setattr(os, "environ", {"CUDA_VISIBLE_DEVICES": "3"})
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    return lambda *arguments: os.environ.update(gpu_variables(*arguments))


@pytest.mark.parametrize(("listed", "devices"), [(None, ["0", "1"]), ("5, GPU-a1,7", ["5", "GPU-a1"])])
def test_jobs_get_different_devices_and_a_killed_job_frees_its_own(monkeypatch, listed, devices):
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    if listed:
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", listed)
    jobs, found = [], []
    for number in range(3):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        jobs.append(subprocess.Popen([sys.executable, "-c", HOLDER], text=True, **pipes))
        if number == 2:
            jobs[1].kill()
        found.append(jobs[-1].stdout.readline().strip())
    for job in jobs:
        job.kill()
        job.communicate()
    assert found == [*devices, devices[1]]


@pytest.mark.parametrize(
    ("machine", "submitted", "resources"),
    [(1, False, {"gpu": 1}), (None, True, {"gpu": 1}), (None, True, {"gres": "gpu:a100:1"})],
)
def test_a_job_that_was_given_a_gpu_and_finds_none_never_starts(handed_out, machine, submitted, resources):
    handed_out(machine, submitted, False)
    with pytest.raises(EnsueError, match="gpu_fallback=true"), given_gpu(resources):
        pytest.fail("The work began.")
    handed_out(machine, submitted, True)
    with given_gpu(resources):
        assert os.environ["CUDA_VISIBLE_DEVICES"] == "3"


@pytest.mark.parametrize(
    ("machine", "submitted", "gpus", "visible"),
    [(None, False, 1, "3"), (2, False, 0, ""), (None, True, 0, "3")],
)
def test_other_jobs_start_and_keep_off_the_devices_of_a_shared_machine(
    handed_out, machine, submitted, gpus, visible
):
    handed_out(machine, submitted, False)
    with given_gpu({"gpu": gpus}):
        assert os.environ["CUDA_VISIBLE_DEVICES"] == visible


@pytest.mark.parametrize(
    ("resources", "count"),
    [
        ({"gpu": 2}, 2),
        ({"gres": "gpu:2"}, 2),
        ({"gres": "tmp:9,gpu:a100:4"}, 4),
        ({"gres": "gpu:v100"}, 1),
        ({}, 0),
    ],
)
def test_gpus_are_counted_however_the_site_asks_for_them(resources, count):
    assert gpus.gpu_count(resources) == count


def test_a_job_gets_as_many_free_devices_as_it_asks_for(elsewhere, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "4,5,6")
    with gpus.own_device(3):
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "4,5,6")
        with gpus.own_device(3, wanted=2):
            assert gpus.os.environ["CUDA_VISIBLE_DEVICES"] == "5,6"


def test_small_jobs_spread_over_the_devices_and_then_share_them(monkeypatch):
    found = []
    with ExitStack() as running:
        for _ in range(4):
            monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "5,7")
            running.enter_context(gpus.own_device(2, shares=2, is_small=True))
            found.append(os.environ["CUDA_VISIBLE_DEVICES"])
    assert found == ["5", "7", "5", "7"]
