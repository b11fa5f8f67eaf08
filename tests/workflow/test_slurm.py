import json
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

import in_process
import pretended_gpu
from hub_server import serving_hub
from toys import ROOT

pytestmark = pytest.mark.slow

CLUSTER = ROOT / "profiles/slurm/local-cluster"
PROFILES = ["--profile", "profiles/slurm", "--profile", "profiles/slurm/local-site.yaml"]
# Its first line says where the cluster's commands are, and it lasts until its input is closed.
HOLD = "dirname $(command -v sbatch); cat"


@pytest.fixture
def cluster():
    """The folder of the commands of a running one-node SLURM."""
    if not shutil.which("sbatch"):
        pytest.skip("SLURM is not installed")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([CLUSTER, "bash", "-c", HOLD], text=True, **pipes) as daemons:
        if not (folder := daemons.stdout.readline().strip()):
            reason = daemons.stderr.read()
            assert daemons.wait() == 3, reason
            pytest.skip(reason)
        yield Path(folder)
    assert not Path(folder).exists()


def test_the_test_cluster_keeps_off_a_machine_with_a_slurm_of_its_own(project):
    variables = {"SLURM_CONF": str(project / "slurm.conf")}
    output = project.run("touch", "ran", program=[CLUSTER], variables=variables, fails=True)
    assert "already has a SLURM" in output
    assert not (project / "ran").exists()


@pytest.fixture
def hub(tiny_bert, tmp_path):
    """The variables with which jobs find `lab/tiny` on a stand-in for the Hub."""
    with serving_hub(tmp_path / "cache") as server:
        server.publish("lab/tiny", {file.name: file.read_bytes() for file in tiny_bert.iterdir()})
        yield {"HF_ENDPOINT": server.url, "HF_HUB_CACHE": str(tmp_path / "cache"), "no_proxy": "127.0.0.1"}


@pytest.fixture
def study(project, monkeypatch):
    """One model and two test sets. Their checks for leaks are done here, which spares two cluster jobs."""
    splits = {split: f"resources/demo/stories/id/{split}.csv" for split in ("train", "dev", "test")}
    stories = {
        "mine": {**splits, "language": "id"},
        "more": {"test": "resources/demo/stories/en/dev-translate.csv", "language": "id"},
    }
    epochs = {"epochs": 8, "patience": 8, "batch_size": 8, "context_tokens": 60, "seeds": [1]}
    config = {
        "stories": stories,
        "models": {"mbert": {"checkpoint": "lab/tiny", "check_tokenizer": False, **epochs}},
        "tables": {"two": {"train": ["mine"], "test": ["mine", "more"], "models": ["mbert"]}},
    }
    project.configure(**config)
    monkeypatch.chdir(project.folder)
    config["preset"] = "paper"
    jobs = in_process.jobs_of(config).behind(["results/two/table.csv"])
    in_process.build(config, *(job.outputs[0] for job in jobs if job.stage == "check_apart"))


@pytest.mark.usefixtures("study")
def test_a_papers_fine_tuning_outlives_preemption_and_failure_on_a_gpu(project, cluster, hub, tmp_path):
    card = pretended_gpu.variables(tmp_path / "card")
    environment = project.environment(ENSUE_CHECKPOINT_SECONDS="0", **card, **hub)
    environment["PATH"] = f"{cluster}:{environment['PATH']}"
    # The login node reaches the Hub. Ensue itself takes submitted jobs offline.
    del environment["HF_HUB_OFFLINE"]
    # A training and its two predictions share one job and one GPU. Twice their time passes the site's limit.
    site = ["--default-resources", "slurm_partition=main", "gpu_partition=gpu", "max_runtime=800"]
    command = [sys.executable, "-m", "snakemake", "results/two/table.csv", *PROFILES, *site, "--retries", "1"]
    urgent = [cluster / "sbatch", "--partition=urgent", "--gpus=1", "--output=/dev/null", "--wrap=true"]
    # It is pre-empted in the midst of training, and then cancelled between the predictions.
    interruptions = {
        "results/progress/*/*/training-*.pt": urgent,
        "results/runs/*/*/*/predictions/[!.]*": [cluster / "scancel", "--partition", "gpu"],
    }
    log, training = project / "snakemake.log", []
    with (
        log.open("w") as file,
        subprocess.Popen(command, cwd=project.folder, env=environment, stdout=file, stderr=file) as snakemake,
    ):
        for sign, interruption in interruptions.items():
            while snakemake.poll() is None and not any(project.folder.glob(sign)):
                time.sleep(0.02)
            training += [each.read_text() for each in project.folder.glob("logs/train/**/*.log")]
            subprocess.run(interruption, check=True)
    assert snakemake.returncode == 0, log.read_text()
    assert "Ensue, preset paper" in log.read_text()
    assert log.read_text().count("was pre-empted") == 1

    listing = subprocess.check_output([cluster / "scontrol", "show", "jobs", "--oneliner"], text=True)
    lines = [line for line in listing.splitlines() if "Partition=urgent" not in line]
    fields = ("JobState", "Partition", "TresPerJob", "MinMemoryNode", "TimeLimit")
    jobs = [[re.search(f" {name}=(\\S+)", line)[1] for name in fields] for line in lines]
    assert all(re.fullmatch("gres[:/]gpu:1", job.pop(2)) for job in jobs)
    # The model is measured once it is downloaded. A model of unknown size would ask for 44,000 MB.
    assert jobs == [
        ["PREEMPTED", "gpu", "8000M", "07:00:00"],
        ["CANCELLED", "gpu", "8000M", "07:00:00"],
        ["COMPLETED", "gpu", "16000M", "13:20:00"],
    ]
    assert "Resuming at epoch" in training[1]
    assert "an earlier attempt finished" in next(project.folder.glob("logs/train/**/*.log")).read_text()
    assert not list((project / "results/progress").iterdir())
    assert not project.jobs("results/two/table.csv", "--config", "preset=paper")
    assert [bool(cell["value"]) for cell in project.cells("two/table").values()] == [True, True]
    provenance = json.loads((project / "results/two/table.provenance.json").read_text())
    assert provenance["seeds"] == [1]
    assert "cuda: Pretended H100" in provenance["devices"]
