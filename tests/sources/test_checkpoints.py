import re
import shutil
from fnmatch import fnmatch
from pathlib import Path

import pytest
import transformers

from ensue.errors import EnsueError
from ensue.sources.checkpoints import (
    checkpoint_folder,
    fetch_checkpoint,
    is_outdated,
    model_identity,
)
from ensue.sources.checksums import checksum
from ensue.sources.model_folders import LOADED_FILES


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


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        *((name, True) for name in ("model.safetensors", "config.json", "vocab.txt", "added_tokens.json")),
        *((name, False) for name in ("README.md", "notes.txt", "trainer_state.json", "training_args.bin")),
        *((name, False) for name in ("._config.json", "checkpoint-5/model.safetensors", "pytorch_model.bin")),
    ],
)
def test_a_folder_is_known_by_the_files_that_are_loaded(model, tmp_path, name, counts):
    record = tmp_path / "record.json"
    (model / "config.json").write_text("{}")
    fetch_checkpoint(str(model), {}, None, record)
    before = model_identity(record)
    (model / name).parent.mkdir(exist_ok=True)
    (model / name).write_text("Weights")
    assert (model_identity(record) != before, is_outdated(record, {})) == (counts, counts)


def test_every_file_that_a_tokenizer_names_counts():
    sources = (Path(transformers.__file__).parent / "models").glob("*/tokenization_*.py")
    tables = (
        table
        for file in sources
        for table in re.findall(r"VOCAB_FILES_NAMES = \{.*?\}", file.read_text(), re.S)
    )
    names = {name for table in tables for name in re.findall(r': "([^"]+)"', table)}
    assert len(names) > 15
    assert [name for name in names if not any(fnmatch(name, pattern) for pattern in LOADED_FILES)] == []


def test_a_copy_of_a_study_uses_its_own_model_and_never_one_that_has_changed(model, elsewhere):
    record = Path("resources/models/tiny.json")
    shutil.copytree(model, "tiny")
    fetch_checkpoint("./tiny", {}, None, record)
    for name in ("tiny", "resources"):
        shutil.copytree(name, f"copy/{name}")
    Path("tiny/model.safetensors").write_text("Weights")
    assert checkpoint_folder("copy" / record) == Path("copy/tiny")
    with pytest.raises(EnsueError, match="has changed since"):
        checkpoint_folder(record)
