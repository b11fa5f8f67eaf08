import json
import re
import shutil
import signal
from functools import partial

import pytest
import yaml

from ensue.sources.checksums import checksum

pytestmark = pytest.mark.slow

TABLE = "results/table5.csv"


def test_the_estimate_counts_what_a_dry_run_would_do_and_builds_nothing(project):
    project.configure(preset="paper")
    output = project.run("estimate", TABLE, variables={"HF_HUB_CACHE": str(project / "cache")})
    jobs = project.jobs(TABLE)
    on_gpu = jobs["train"] + jobs["predict"]
    assert f"jobs:        {jobs.total()} to run, {on_gpu} of them on a GPU" in output
    assert f"downloads:   {jobs['download'] + 1}, about 0.7 GB" in output
    assert f"kept models: {jobs['train']}, about {jobs['train'] * 0.675:.1f} GB" in output
    assert "temporary:   up to 3.4 GB for each training" in output
    assert not (project / "results").exists()
    on_cluster = project.run("estimate", TABLE, "--dry-run", "--profile", "profiles/slurm")
    assert f"GPU queue:   {jobs['train']} submissions" in on_cluster


def test_after_fetch_nothing_is_left_to_download(project, tiny_bert):
    mirror = project / "mirror"
    shutil.copytree(project / "resources/demo/stories/id", mirror / "indocloze/data_id")
    shutil.copytree(tiny_bert, mirror / "models/lab/tiny")
    manifest = yaml.safe_load((project / "config/sources.yaml").read_text())
    files = (mirror / "indocloze/data_id").iterdir()
    manifest["files"]["indocloze"]["checksums"] |= {f"data_id/{file.name}": checksum(file) for file in files}
    manifest["files"]["indocloze"]["url"] = "nowhere://"
    pin = {"revision": "abc", "checksums": {"model.safetensors": checksum(tiny_bert / "model.safetensors")}}
    manifest["models"]["lab/tiny"] = pin
    (project / "config/sources.yaml").write_text(yaml.safe_dump(manifest))
    project.configure(
        mirror="mirror", skip=["id-to-en", "en-to-id"], models={"mbert": {"checkpoint": "lab/tiny"}}
    )

    assert "downloads:   0, 0 GB" in project.run("fetch", "estimate", TABLE)
    assert not (project / "results/datasets").exists()
    [record] = (project / "resources/models").iterdir()
    assert json.loads(record.read_text()).items() >= pin.items()
    left = project.jobs(TABLE)
    assert left["train"]
    assert not left["download"] + left["fetch_model"]

    shutil.rmtree(mirror / "models")
    assert "Could not get the model lab/tiny" in project.run("fetch", TABLE, fails=True)


def test_fetch_reads_a_corpus_that_lies_on_a_server_on_the_login_node(project):
    project.configure(origin="raw")
    output = project.run("-n", "fetch", "estimate", "results/wiki-it/dataset/README.md")
    assert set(re.findall(r"^(?:local)?rule (\w+):", output, re.M)) == {
        *("fetch", "estimate", "find_dump", "read_corpus")
    }
    assert "of unknown size: part of Wikipedia (it)" in output
    output = project.run("-n", "fetch", "results/wiki-it/dataset/README.md", "--profile", "profiles/slurm")
    assert re.search(r"rule read_corpus:(\n .*)+local_jobs=1", output)


def test_after_a_kill_and_an_unlock_the_same_command_goes_on(project):
    project.configure(preset="demo")
    target = "results/datasets/demo-id/dev.jsonl"
    script = "workflow/scripts/run_stage.py"
    whole = (project / script).read_text()
    project.edit(script, "run_job(", "import os\nopen(snakemake.output[0], 'w')\nos.killpg(0, 9)\nrun_job(")
    project.run(target, fails=True, start_new_session=True)
    (project / script).write_text(whole)
    assert "--unlock" in project.run(target, fails=True)
    project.run("--unlock")
    project.run(target)
    assert (project / target).stat().st_size


def test_after_ctrl_c_the_same_command_goes_on(project):
    project.configure(preset="demo")
    target = "results/datasets/demo-id/dev.jsonl"
    script = "workflow/scripts/run_stage.py"
    whole = (project / script).read_text()
    interrupt = "import os, time\nopen(snakemake.output[0], 'w')\nos.killpg(0, 2)\ntime.sleep(60)"
    project.edit(script, "run_job(", f"{interrupt}\nrun_job(")
    # A background shell ignores the signal, and so would its children.
    as_in_a_terminal = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    project.run(target, fails=True, start_new_session=True, preexec_fn=as_in_a_terminal)
    (project / script).write_text(whole)
    project.run(target)
    assert (project / target).stat().st_size
