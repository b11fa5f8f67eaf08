import csv
import json
import os
import re
import shutil
import subprocess
import sys
from collections import Counter

import pytest

from ensue.records.stages import Version, declared
from toys import ROOT

SNAKEMAKE = (sys.executable, "-m", "snakemake", "--cores", "64")


class Project:
    """A copy of the workflow, in a folder with a space in its name, that a test may edit."""

    def __init__(self, folder):
        self.folder = folder / "my study"
        for part in ("config", "envs", "profiles", "rules", "workflow", "resources/demo"):
            shutil.copytree(ROOT / part, self.folder / part)
        for part in ("Snakefile", "pyproject.toml", "resources/english_split.csv"):
            shutil.copy(ROOT / part, self.folder / part)

    def __truediv__(self, name):
        return self.folder / name

    def configure(self, **config):
        (self / "config/config.yaml").write_text(json.dumps(config))

    def environment(self, **variables):
        inherited = {key: value for key, value in os.environ.items() if key != "ENSUE_MIRROR"}
        # Whatever a test forgets to provide must fail, not download.
        return {**inherited, "HF_HUB_OFFLINE": "1", **variables}

    def run(self, *arguments, fails=False, program=SNAKEMAKE, variables=(), **options):
        # A job of one thread is forked, and one of more would import PyTorch anew for its tiny model.
        if program is SNAKEMAKE and {"-n", "--dry-run"}.isdisjoint(arguments):
            program = [*SNAKEMAKE, "--max-threads=1"]
        done = subprocess.run(
            [*program, *arguments],
            env=self.environment(**dict(variables)),
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            **{"cwd": self.folder, **options},
        )
        assert bool(done.returncode) == fails, done.stdout
        return done.stdout

    def jobs(self, *arguments):
        """Count the jobs that a call would run, by rule."""
        return self.count(self.run("--dry-run", *arguments))

    def count(self, output):
        return Counter(re.findall(r"^(?:local)?rule (\w+):", output, re.M))

    def raise_version(self, stage, correction="a test says so"):
        name, _, kind = stage.partition("/")
        raised = Version(declared(name).version_of(kind).number + 1, correction)
        change = f"kinds={{**{name}.kinds, {kind!r}: {raised!r}}}" if kind else f"version={raised!r}"
        with self.module_of(name).open("a") as file:
            file.write(f"from dataclasses import replace\n{name} = replace({name}, {change})\n")

    def module_of(self, stage):
        """The file that declares a stage."""
        return self / f"workflow/scripts/{declared(stage).function.__module__.replace('.', '/')}.py"

    def cells(self, table):
        with (self / f"results/{table}.cells.csv").open(encoding="utf-8") as file:
            return {(row["row"], row["column"], row["metric"]): row for row in csv.DictReader(file)}

    def edit(self, name, old, new):
        text = (self / name).read_text("utf-8")
        assert old in text
        (self / name).write_text(text.replace(old, new, 1), "utf-8")


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)
