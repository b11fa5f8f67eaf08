import shutil

import pytest

from ensue.errors import EnsueError
from ensue.sources.checkpoints import checkpoint_folder, fetch_checkpoint
from ensue.sources.checksums import checksum


@pytest.fixture
def model(tmp_path):
    folder = tmp_path / "models/lab/model"
    folder.mkdir(parents=True)
    (folder / "model.safetensors").write_text("weights")
    return folder


def test_a_model_in_the_mirror_is_found_and_checked(model, tmp_path):
    pin = {"checksums": {"model.safetensors": checksum(model / "model.safetensors")}}
    fetch_checkpoint("lab/model", pin, tmp_path, tmp_path / "record.json")
    assert checkpoint_folder(tmp_path / "record.json") == model
    (model / "model.safetensors").write_text("others")
    with pytest.raises(EnsueError, match="not the pinned file"):
        fetch_checkpoint("lab/model", pin, tmp_path, tmp_path / "record.json")


def test_a_folder_that_has_gone_is_named(model, tmp_path):
    fetch_checkpoint(str(model), {}, None, tmp_path / "record.json")
    shutil.rmtree(model)
    with pytest.raises(EnsueError, match="is gone"):
        checkpoint_folder(tmp_path / "record.json")


def test_a_mirror_may_move(model, tmp_path, monkeypatch):
    fetch_checkpoint("lab/model", {}, tmp_path, tmp_path / "record.json")
    shutil.move(tmp_path / "models", tmp_path / "moved/models")
    monkeypatch.setenv("ENSUE_MIRROR", str(tmp_path / "moved"))
    assert checkpoint_folder(tmp_path / "record.json") == tmp_path / "moved/models/lab/model"


def test_a_mistyped_folder_is_not_taken_for_a_name_on_the_hub(tmp_path):
    with pytest.raises(EnsueError, match=r"no model folder \./tinybert"):
        fetch_checkpoint("./tinybert", {}, None, tmp_path / "record.json")
