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
    arguments = ["--profile", "slurm", "--profile", "profiles/mine", "--config", "a=b c", "--", "--help"]
    assert handed_over(monkeypatch, *arguments) == ["--logger=ensue", *arguments]
    assert handed_over(monkeypatch, "--full-output", "-c2", "--help") == ["-c2", "--help"]


@pytest.mark.parametrize(
    ("arguments", "is_added"),
    [(["t", "--config", "a=b"], True), (["-c", "2"], False), (["-pn"], False), (["--cores=1"], False)],
)
def test_all_cores_are_used_unless_something_else_decides(elsewhere, monkeypatch, arguments, is_added):
    assert ("--cores=all" in handed_over(monkeypatch, *arguments)) == is_added


def test_the_help_fits_a_screen(capsys):
    with pytest.raises(SystemExit):
        launcher.run(["--help"])
    assert "study.zip" in (text := capsys.readouterr().out)
    assert len(text.splitlines()) <= 24


def test_a_bundled_profile_is_found_unless_the_folder_has_its_own(elsewhere, monkeypatch):
    (elsewhere / "profiles/gpu").mkdir(parents=True)
    arguments = ["--profile=profiles/slurm", "--profile", "profiles/slurm/", "--profile", "profiles/gpu"]
    bundled = str(ROOT / "profiles/slurm")
    assert handed_over(monkeypatch, *arguments) == [
        "--logger=ensue",
        f"--profile={bundled}",
        "--profile",
        bundled,
        *arguments[3:],
    ]
