import json
from pathlib import Path

import pytest

from ensue.records.files import read_json, write_json
from ensue.sources.checkpoints import base_folder, checkpoint_folder, fetch_checkpoint, model_identity
from hub_server import serving_hub

RECORD = Path("resources/models/model.json")
VOCABULARIES = ["source.spm", "target.spm", "bpe.codes", "vocab.txt", "qwen.tiktoken"]
LOADED = ["config.json", "model.safetensors", *VOCABULARIES]
OTHERS = ["pytorch_model.bin", "tf_model.h5", "onnx/vocab.txt", "tokenizer.py", "README.md"]


@pytest.fixture
def hub(elsewhere):
    with serving_hub(elsewhere / "cache") as hub:
        yield hub


def names_in(folder):
    return sorted(file.name for file in folder.iterdir())


def test_a_model_arrives_with_any_vocabulary_and_one_form_of_its_weights(hub):
    hub.publish("lab/model", {name: name for name in [*LOADED, *OTHERS]})
    fetch_checkpoint("lab/model", {}, None, RECORD)
    assert names_in(checkpoint_folder(RECORD)) == sorted(LOADED)


@pytest.mark.parametrize("lists_files", [True, False])
def test_a_copy_that_lacks_files_is_completed_from_its_own_revision(hub, lists_files):
    hub.publish("lab/model", {name: name for name in LOADED})
    fetch_checkpoint("lab/model", {}, None, RECORD)
    (checkpoint_folder(RECORD) / "source.spm").unlink()
    if not lists_files:
        write_json(RECORD, {key: value for key, value in read_json(RECORD).items() if key != "files"})
    hub.publish("lab/model", dict.fromkeys(LOADED, "newer"))
    assert (checkpoint_folder(RECORD) / "source.spm").read_text() == "source.spm"


def test_an_adapter_arrives_with_its_base_which_stays_pinned(hub):
    first = hub.publish("lab/base", {"config.json": "{}", "model.safetensors": "first"})
    config = json.dumps({"base_model_name_or_path": "lab/base"})
    own = hub.publish("lab/tuned", {"adapter_config.json": config, "adapter_model.safetensors": "ranks"})
    fetch_checkpoint("lab/tuned", {}, None, RECORD)
    hub.publish("lab/base", {"config.json": "{}", "model.safetensors": "second"})
    fetch_checkpoint("lab/base", {}, None, Path("newer.json"))

    folder = checkpoint_folder(RECORD)
    assert names_in(folder) == ["adapter_config.json", "adapter_model.safetensors"]
    assert (base_folder(folder) / "model.safetensors").read_text() == "first"
    assert model_identity(RECORD) == f"revision:{own} on revision:{first}"
