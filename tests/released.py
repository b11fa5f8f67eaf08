"""The released commit, which later code must stay compatible with."""

import subprocess

import pytest

from toys import ROOT

RELEASED = "097f51b0ebed4f95460da1bda3d3c759d31937b7"


def unpack(folder, commit=RELEASED):
    archive = subprocess.run(["git", "-C", ROOT, "archive", commit], capture_output=True)
    if archive.returncode:
        pytest.skip(f"this checkout lacks the commit {commit}")
    folder.mkdir()
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    return folder
