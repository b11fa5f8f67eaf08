import logging

import pytest

from rating_sheets import Study


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("ENSUE_MIRROR", raising=False)
    monkeypatch.setattr(logging.getLogger("ensue"), "propagate", True)


@pytest.fixture
def study(empty_folder):
    return Study()
