import json
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from toys import ROOT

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


def test_a_cancelled_training_is_submitted_again_with_more_and_resumes(project, cluster, tiny_bert):
    epochs = {"epochs": 8, "patience": 8, "batch_size": 8, "context_tokens": 60, "seeds": [1]}
    model = {"kind": "finetune", "checkpoint": str(tiny_bert), "check_tokenizer": False, **epochs}
    table = {"train": ["id"], "test": ["id", "en"], "models": ["mbert"]}
    project.configure(models={"mbert": model}, tables={"two": table}, gpu_fallback=True)
    environment = project.environment(ENSUE_CHECKPOINT_SECONDS="0")
    environment["PATH"] = f"{cluster}:{environment['PATH']}"
    # A training and its two predictions share one job and one GPU. Twice their time passes the site's limit.
    site = ["--default-resources", "slurm_partition=main", "gpu_partition=gpu", "max_runtime=800"]
    settings = [*site, "--retries", "2", "--config", "preset=demo"]
    command = [sys.executable, "-m", "snakemake", "results/two/table.csv", *PROFILES, *settings]
    log, training = project / "snakemake.log", []
    with (
        log.open("w") as file,
        subprocess.Popen(command, cwd=project.folder, env=environment, stdout=file, stderr=file) as snakemake,
    ):
        # Once in the midst of training, and once between the predictions.
        for sign in ("results/progress/*/*/training-*.pt", "results/runs/*/*/*/predictions/[!.]*"):
            while snakemake.poll() is None and not any(project.folder.glob(sign)):
                time.sleep(0.02)
            training += [each.read_text() for each in project.folder.glob("logs/train/**/*.log")]
            subprocess.run([cluster / "scancel", "--partition", "gpu"], check=True)
    assert snakemake.returncode == 0, log.read_text()

    listing = subprocess.check_output([cluster / "scontrol", "show", "jobs", "--oneliner"], text=True)
    fields = ("JobState", "Partition", "TresPerJob", "MinMemoryNode", "TimeLimit")
    jobs = [[re.search(f" {name}=(\\S+)", line)[1] for name in fields] for line in listing.splitlines()]
    assert all(re.fullmatch("gres[:/]gpu:1", job.pop(2)) for job in jobs)
    assert jobs == [
        ["CANCELLED", "gpu", "16000M", "07:00:00"],
        ["CANCELLED", "gpu", "32000M", "13:20:00"],
        ["COMPLETED", "gpu", "48000M", "13:20:00"],
    ]
    assert "Resuming at epoch" in training[1]
    assert "as `gpu_fallback` allows" in training[1]
    assert "an earlier attempt finished" in next(project.folder.glob("logs/train/**/*.log")).read_text()
    assert not list((project / "results/progress").iterdir())
    assert not project.jobs("results/two/table.csv", "--config", "preset=demo")
    assert [bool(cell["value"]) for cell in project.cells("two/table").values()] == [True, True]
    assert json.loads((project / "results/two/table.provenance.json").read_text())["seeds"] == [1]
