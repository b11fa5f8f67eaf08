from pathlib import Path

import pytest

from ensue.studies.plan import Plan

ROOT = Path(__file__).parents[2]


@pytest.fixture
def describe(tmp_path, monkeypatch):
    """Plan the description in an empty folder, with no mirror."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("ENSUE_MIRROR", raising=False)
    return lambda **config: Plan(config, ROOT).description
