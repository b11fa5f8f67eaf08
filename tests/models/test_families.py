"""Telling a model's family from its configuration."""

import json
from pathlib import Path

import pytest

from ensue.errors import EnsueError
from ensue.models.families import check_kind, family_of
from ensue.models.language.seq2seq import Seq2SeqModel
from ensue.records.files import read_json, write_json
from ensue.sources.checkpoints import checkpoint_folder, fetch_checkpoint, is_outdated, model_identity
from ensue.sources.embedder_files import read_recipe
from ensue.sources.model_folders import model_files
from hub_server import serving_hub
from tiny_families import tiny_embedder
from tiny_writers import tiny_mbart

pytestmark = pytest.mark.usefixtures("elsewhere")


def configured(model_type, saved_as, **more):
    Path("model").mkdir()
    write_json(Path("model/config.json"), {"model_type": model_type, "architectures": [saved_as], **more})
    return "./model"


@pytest.mark.parametrize(
    ("model_type", "saved_as", "family"),
    [
        ("llama", "LlamaForCausalLM", "causal"),
        ("gpt2", "GPT2Model", "causal"),
        ("t5", "T5ForConditionalGeneration", "seq2seq"),
        ("bart", "BartModel", "seq2seq"),
        ("marian", "MarianMTModel", "seq2seq"),
        ("bert", "BertForPreTraining", "masked"),
        ("xlm-roberta", "XLMRobertaForMaskedLM", "masked"),
    ],
)
def test_a_family_follows_from_the_configuration(model_type, saved_as, family):
    assert family_of(configured(model_type, saved_as)) == family


@pytest.mark.parametrize(
    ("model_type", "saved_as", "message"),
    [
        ("bert", "BertModel", "without the head"),
        ("llama", "LlamaModel", "without the head"),
        ("bart", "BartForSequenceClassification", "without the head"),
        ("electra", "ElectraForPreTraining", "without the head"),
        ("vit", "ViTModel", "is a vit model"),
        ("whisper", "WhisperForConditionalGeneration", "is a whisper model"),
        ("home-made", "Mine", "cannot read the configuration"),
    ],
)
def test_a_model_that_cannot_work_is_refused(model_type, saved_as, message):
    with pytest.raises(EnsueError, match=message):
        family_of(configured(model_type, saved_as))


@pytest.mark.parametrize("tokenizer", ["MBart50TokenizerFast", "MBartTokenizer", "NllbTokenizer"])
def test_a_model_with_language_tokens_is_refused_by_its_configuration(tokenizer):
    folder = configured("mbart", "MBartForConditionalGeneration")
    write_json(Path(folder, "tokenizer_config.json"), {"tokenizer_class": "BarthezTokenizer"})
    assert family_of(folder) == "seq2seq"
    write_json(Path(folder, "tokenizer_config.json"), {"tokenizer_class": tokenizer})
    with pytest.raises(EnsueError, match="names each text's language"):
        family_of(folder)


def test_a_model_with_language_tokens_is_refused_where_a_study_loads_it(elsewhere):
    with pytest.raises(EnsueError, match="names each text's language"):
        Seq2SeqModel(tiny_mbart(elsewhere / "model"), "fp32")


def test_a_kind_of_another_family_is_refused():
    check_kind("t5", "seq2seq", "prompt")
    with pytest.raises(EnsueError, match="Use `kind: pseudo_likelihood`"):
        check_kind("bert", "masked", "prompt")


def test_an_embedder_with_an_unknown_step_is_refused(elsewhere):
    modules = read_json(tiny_embedder(elsewhere / "model") / "modules.json")
    write_json(Path("model/modules.json"), [*modules, {"path": "2", "type": "mine.Normalize"}])
    with pytest.raises(EnsueError, match=r"Pooling, mine\.Normalize"):
        family_of("./model")


def test_the_hub_is_asked_for_weights_only_by_the_fetch(elsewhere):
    folder = tiny_embedder(elsewhere / "model", dense=True)
    files = {file.relative_to(folder).as_posix(): file.read_bytes() for file in folder.rglob("*.*")}
    with serving_hub(elsewhere / "cache") as hub:
        hub.publish("some/embedder", files | {"onnx/config.json": "{}"})
        assert family_of("some/embedder") == "embedder"
        assert not list(Path("cache").rglob("*.safetensors"))
        with pytest.raises(EnsueError, match="some/other is no folder, and no model"):
            family_of("some/other")
        fetch_checkpoint("some/embedder", {}, None, Path("record.json"))
    fetched = checkpoint_folder(Path("record.json"))
    assert (read_recipe(fetched, "").layers[0].folder / "model.safetensors").is_file()
    assert not (fetched / "onnx").exists()


def test_a_change_of_pooling_is_a_change_of_model_but_not_for_an_earlier_record(elsewhere):
    folder, record, earlier = tiny_embedder(elsewhere / "model"), Path("record.json"), Path("earlier.json")
    fetch_checkpoint("./model", {}, None, record)
    write_json(earlier, read_json(record) | {"checksums": model_files(folder, with_embedder=False)})
    identities = model_identity(record), model_identity(earlier)
    (folder / "1_Pooling/config.json").write_text(json.dumps({"pooling_mode": "cls"}))
    assert is_outdated(record, {}) and model_identity(record) != identities[0]
    assert not is_outdated(earlier, {}) and model_identity(earlier) == identities[1]
