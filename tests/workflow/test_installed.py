"""The workflow outside its checkout: from a wheel, and as a module of another workflow."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
import zipfile
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement

from toys import ROOT

pytestmark = pytest.mark.slow

TABLE = "results/counts.csv"


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    return subprocess.check_output(["git", "-C", folder, *identity, *arguments], text=True).strip()


@pytest.fixture
def commit(project):
    """Make the project a git repository with the tag v1."""
    for name in ("README.md", "hatch_build.py", ".gitignore"):
        shutil.copy(ROOT / name, project / name)
    for command in ("init -q", "add .", "commit -q -m Start", "tag v1"):
        git(project.folder, *command.split())
    return git(project.folder, "rev-parse", "HEAD")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "other place").mkdir()
    return tmp_path / "other place"


def test_a_wheel_runs_in_any_folder_from_an_environment_with_a_space_in_its_path(project, commit, folder):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel"], cwd=project.folder, check=True
    )
    venv.create(folder / "my env", symlinks=True)
    packages = next((folder / "my env/lib").glob("*/site-packages"))
    zipfile.ZipFile(next((project / "dist").glob("*.whl"))).extractall(packages)
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    shutil.rmtree(project.folder)

    command = [folder / "my env/bin/python", "-c", "import sys, ensue.cli; sys.exit(ensue.cli.main())"]
    before, stories = set(folder.iterdir()), packages / "ensue/bundle/resources/demo/stories/en/test.csv"
    scored = subprocess.check_output(
        [*command, "eval", stories, "ngram", "--json"], cwd=folder, env=os.environ | {"PYTHONPATH": ""}
    )
    cell = json.loads(scored)
    assert (cell["row"], cell["n"]) == ("ngram", 20)
    assert cell["ci_low"] <= cell["value"] < cell["ci_high"]
    assert set(folder.iterdir()) == before

    ensue = [*command, "run"]
    arguments = [TABLE, "--profile", "profiles/gpu", "--config", "preset=demo"]
    output = project.run(*arguments, program=ensue, cwd=folder, variables={"PYTHONPATH": ""})
    assert "ensue/bundle/profiles/gpu" in output
    record = json.loads((folder / "results/counts.provenance.json").read_text())
    assert record["ensue"]["commit"] == commit
    assert all(name.startswith("my env/") for name in record["inputs"])
    assert re.fullmatch("[0-9a-f]{12}", record["jobs"][-1]["params"]["code"])
    # Another installation takes the study over.
    ensue, moved = [Path(sys.executable).with_name("ensue"), "run"], folder.rename(folder.with_name("moved"))
    assert "Nothing to be done" in project.run(*arguments, program=ensue, cwd=moved)


def write_module(folder, snakefile, more=""):
    (folder / "config").mkdir(exist_ok=True)
    (folder / "config/config.yaml").write_text("samples: [a]\nensue: {preset: demo}\n")
    (folder / "Snakefile").write_text(f"""
configfile: "config/config.yaml"

rule all:
    input: "{TABLE}"

module ensue:
    snakefile: {snakefile}
    config: config["ensue"]
    {more}

use rule * from ensue as ensue_*
""")


def test_a_module_from_github_builds_a_table(project, commit, folder):
    write_module(folder, 'github("lab/ensue", path="workflow/Snakefile", tag="v1")')
    variables = {
        "XDG_CACHE_HOME": str(folder / "cache"),
        "GITHUB_TOKEN": "",
        "GIT_ALLOW_PROTOCOL": "file",
        "GIT_CONFIG_COUNT": "1",
        "GIT_CONFIG_KEY_0": f"url.{project.folder}.insteadOf",
        "GIT_CONFIG_VALUE_0": "https://github.com/lab/ensue",
    }
    # Jobs that start together must find their script in the cache, as git cannot be read in two threads.
    project.run("--dry-run", cwd=folder, variables=variables)
    assert list((folder / "cache").rglob("run_stage.py*"))
    assert "rule ensue_story_split" in project.run(cwd=folder, variables=variables)
    assert json.loads((folder / "results/counts.provenance.json").read_text())["ensue"]["commit"] == commit
    assert "Nothing to be done" in project.run(cwd=folder, variables=variables)


def test_a_module_from_a_path_keeps_its_targets_and_refuses_a_prefix(project, folder):
    write_module(folder, repr(str(project / "Snakefile")))
    assert re.search(r"jobs: +7 to run", project.run("ensue_estimate", TABLE, cwd=folder))
    write_module(folder, repr(str(project / "Snakefile")), 'prefix: "ensue"')
    assert "Take the prefix out" in project.run(cwd=folder, fails=True)


def test_a_host_never_takes_a_failed_rebuild_for_finished(project, folder):
    write_module(folder, repr(str(project / "Snakefile")))
    with (folder / "Snakefile").open("a") as file:
        file.write(f"rule mine:\n    input: '{TABLE}'\n    output: 'mine.csv'\n")
        file.write("    shell: 'cp {input} {output}'\n")
    project.run("mine.csv", cwd=folder)
    before, stories = (folder / "mine.csv").read_text(), "resources/demo/stories/id/dev.csv"
    project.edit(stories, "Correct Ending", "Judul")
    for _ in range(2):
        output = project.run("mine.csv", cwd=folder, fails=True)
        assert "rule ensue_story_split" in output
    project.edit(stories, "Judul", "Correct Ending")
    with (project / stories).open("a") as file:
        file.write("Satu,Dua,Tiga,Empat,Lima,Enam\n")
    project.run("mine.csv", cwd=folder)
    assert before != (folder / "mine.csv").read_text() == (folder / TABLE).read_text()


def locked():
    lines = (ROOT / "requirements.lock").read_text().splitlines()
    return {pin.name: pin for pin in (Requirement(line) for line in lines if not line.startswith("#"))}


def declared(extra=False):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = [need for needs in project["optional-dependencies"].values() for need in needs]
    return [
        need
        for need in map(Requirement, extras if extra else project["dependencies"])
        if need.name != "ensue"
    ]


def test_the_lock_has_a_public_version_within_each_range():
    pins = locked()
    assert [pin for pin in pins.values() if not re.fullmatch(r"==[\w.]+", str(pin.specifier))] == []
    for need in declared() + declared(extra=True):
        assert str(pins[need.name].specifier)[2:] in need.specifier, need


def test_the_conda_environments_have_the_locks_versions():
    lock, names = locked(), {}
    for file in (ROOT / "envs").glob("*.yaml"):
        pins = list(map(Requirement, yaml.safe_load(file.read_text())["dependencies"][-1]["pip"]))
        assert [pin for pin in pins if pin.specifier != lock[pin.name].specifier] == [], "Run `make lock`."
        names[file.stem] = {pin.name for pin in pins}
    assert names["ensue"] >= {need.name for need in declared()} > names["planning"]


@pytest.mark.parametrize(
    ("python", "machine", "library"),
    [
        *(("3.11", machine, "fasttext-wheel") for machine in ("x86_64", "aarch64", "arm64")),
        *(("3.12", machine, "fasttext-wheel") for machine in ("x86_64", "aarch64")),
        ("3.12", "arm64", "gensim"),
        *(("3.13", machine, "gensim") for machine in ("x86_64", "aarch64", "arm64")),
    ],
)
def test_each_platform_gets_the_vector_library_that_has_a_wheel(python, machine, library):
    platform = {"python_version": python, "platform_machine": machine}
    choices = [need for need in declared() if need.name in ("fasttext-wheel", "gensim")]
    assert [need.name for need in choices if need.marker.evaluate(platform)] == [library]


BARE = """
import importlib.metadata as metadata, runpy, sys
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

allowed, pending = set(), sys.argv.pop(1).split()
for name in map(canonicalize_name, pending):
    if name not in allowed:
        allowed.add(name)
        needs = map(Requirement, metadata.requires(name) or [])
        pending += [need.name for need in needs if not need.marker or need.marker.evaluate({"extra": ""})]
for module, names in metadata.packages_distributions().items():
    is_absent = allowed.isdisjoint(map(canonicalize_name, names))
    if is_absent and module not in {"ensue", *sys.stdlib_module_names}:
        sys.modules.setdefault(module, None)
runpy.run_module("snakemake", run_name="__main__")
"""


@pytest.mark.parametrize("settings", [["preset=demo"], ["preset=paper", "origin=raw"]])
def test_planning_needs_only_snakemake_and_the_planning_environment(project, settings):
    pins = yaml.safe_load((ROOT / "envs/planning.yaml").read_text())["dependencies"][-1]["pip"]
    names = " ".join(["snakemake", "snakemake-executor-plugin-slurm", *(pin.split("==")[0] for pin in pins)])
    output = project.run("-n", "estimate", "--config", *settings, program=[sys.executable, "-c", BARE, names])
    assert re.search(r"jobs: +\d{3,} to run", output)
