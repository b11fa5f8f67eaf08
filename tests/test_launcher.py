import os
import sys

import pytest

from ensue.cli import run as launcher
from toys import ROOT


def handed_over(monkeypatch, *arguments):
    monkeypatch.setattr(os, "execv", lambda program, command: sys.exit(command))
    with pytest.raises(SystemExit) as exit:
        launcher.run(arguments)
    assert exit.value.code[:5] == [sys.executable, "-m", "snakemake", "--snakefile", str(ROOT / "Snakefile")]
    return exit.value.code[5:]


def test_arguments_reach_snakemake_as_they_are(elsewhere, monkeypatch):
    arguments = ["--help", "--profile", "slurm", "--profile", "profiles/mine", "--config", "a=b c", "--", "t"]
    assert handed_over(monkeypatch, *arguments) == arguments


def test_a_bundled_profile_is_found_unless_the_folder_has_its_own(elsewhere, monkeypatch):
    (elsewhere / "profiles/gpu").mkdir(parents=True)
    arguments = ["--profile=profiles/slurm", "--profile", "profiles/slurm/", "--profile", "profiles/gpu"]
    bundled = str(ROOT / "profiles/slurm")
    assert handed_over(monkeypatch, *arguments) == [
        f"--profile={bundled}",
        "--profile",
        bundled,
        *arguments[3:],
    ]
