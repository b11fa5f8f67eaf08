import os
from types import SimpleNamespace

import pytest

from ensue.execution.cores import usable_cores
from ensue.execution.gpus import gpu_count
from ensue.execution.resources import FITTED, fitted
from ensue.studies.resources import DownloadSizes, job_size
from toys import plan

SITE = {"slurm_partition": "cpus", "gpu_partition": "fast", "gpu_model": "a100", "gpu_qos": "long"}


def asked(attempt=1, **declared):
    values = {name: fitted(name, declared.get, attempt) for name in FITTED}
    return {name: value for name, value in values.items() if value}


def test_memory_and_time_grow_up_to_the_sites_limits():
    declared = {"mem_mb": 10, "runtime": 100, "max_runtime": 250}
    assert [asked(attempt, **declared) for attempt in (1, 2, 3)] == [
        {"mem_mb": 10, "runtime": 100},
        {"mem_mb": 20, "runtime": 200},
        {"mem_mb": 30, "runtime": 250},
    ]


def test_only_gpu_jobs_get_the_gpu_settings():
    assert asked(**SITE) == asked(gpu=0, gpu_gres="gpu", **SITE) == {"slurm_partition": "cpus"}
    assert asked(gpu=1, **SITE) == {"slurm_partition": "fast", "qos": "long", "gpu": 1, "gpu_model": "a100"}


def test_several_cards_lie_on_one_node():
    assert asked(gpu=3) == {"gpu": 3, "nodes": 1}


def test_gres_takes_the_place_of_gpus():
    assert asked(gpu=1, gpu_gres="gpu:v100", gpu_model="v100") == {"gres": "gpu:v100:1"}


@pytest.mark.parametrize(
    ("site", "flags"),
    [
        ({"gpu_model": "a100"}, "--gpus=a100:2"),
        ({"gpu_model": "a100-80gb"}, "--gpus-per-node=a100-80gb:2"),
        ({"gpu_gres": "gpu:a100-80gb", "slurm_extra": "--nice"}, "--nice --gpus-per-node=a100-80gb:2"),
        ({"gpu_gres": "gpu", "gres": "scratch:10G"}, "--gpus-per-node=2 --gres=scratch:10G"),
        ({"gpu_gres": "gpu:1g.10gb"}, "--gres=gpu:1g.10gb:2"),
    ],
)
def test_the_slurm_plugin_takes_every_way_to_ask_for_gpus(site, flags):
    from snakemake.iocontainers import ResourceList
    from snakemake_executor_plugin_slurm.utils import set_gres_string
    from snakemake_executor_plugin_slurm.validation import validate_slurm_extra

    resources = asked(gpu=2, **site)
    job = SimpleNamespace(resources=ResourceList(fromdict=resources))
    validate_slurm_extra(job)
    assert (resources.get("slurm_extra", "") + set_gres_string(job)).strip() == flags
    assert gpu_count(resources) == 2


def test_more_data_gets_more_time():
    paper = plan(preset="paper")
    sizes = {
        (run.model.name, len(run.train)): job_size(run, DownloadSizes(paper.bundle))
        for run in paper.request.runs.values()
    }
    assert sizes["xlmr", 1]["runtime"] < sizes["xlmr", 5]["runtime"]


@pytest.mark.parametrize(
    ("files", "cores"),
    [
        ({}, 16),
        ({"cpu.max": "max 100000\n"}, 16),
        ({"cpu.max": "250000 100000\n"}, 3),
        ({"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, 16),
        ({"cpu/cpu.cfs_quota_us": "200000\n", "cpu/cpu.cfs_period_us": "100000\n"}, 2),
    ],
)
def test_a_containers_quota_limits_the_cores(tmp_path, monkeypatch, files, cores):
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: range(16), raising=False)
    (tmp_path / "cpu").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert usable_cores(tmp_path) == cores
