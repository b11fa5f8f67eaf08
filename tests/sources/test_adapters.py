import json
from pathlib import Path

import pytest

from ensue.errors import EnsueError
from ensue.execution.staleness import Staleness
from ensue.records.files import read_json, write_json, write_text
from ensue.records.jobs import Jobs
from ensue.sources.checkpoints import (
    base_folder,
    checkpoint_folder,
    expected_identity,
    fetch_checkpoint,
    model_identity,
)
from ensue.studies.models import Checkpoint

TUNED = Checkpoint("./tuned")
RECORD = Path(TUNED.file)


def name_base(name):
    write_text(Path("tuned/adapter_config.json"), json.dumps({"base_model_name_or_path": name}))


def why_stale():
    job = TUNED.job({"models": {}})
    cause = Staleness(Jobs([job])).cause(job)
    return cause and cause.text


@pytest.fixture(autouse=True)
def adapter(elsewhere):
    write_text(Path("base/model.safetensors"), "weights")
    write_text(Path("tuned/adapter_model.safetensors"), "ranks")
    name_base("base")
    fetch_checkpoint("./tuned", {}, None, RECORD)


def test_a_change_to_the_base_is_a_change_to_the_adapter():
    before = model_identity(RECORD)
    assert (why_stale(), expected_identity("./tuned", {}, None)) == (None, before)
    Path("base/model.safetensors").write_text("others")
    assert model_identity(RECORD) != before
    assert why_stale() == "the model ./tuned has changed"
    with pytest.raises(EnsueError, match=r"base/model\.safetensors has changed"):
        checkpoint_folder(RECORD)


def test_an_adapter_that_was_recorded_without_its_base_still_opens_and_is_recorded_again():
    write_json(RECORD, {key: value for key, value in read_json(RECORD).items() if key != "base"})
    assert base_folder(checkpoint_folder(RECORD)) == Path("base")
    assert "was not recorded" in why_stale()


def test_a_whole_model_with_an_adapter_beside_it_has_no_base():
    Path("tuned/model.safetensors").write_text("merged")
    fetch_checkpoint("./tuned", {}, None, RECORD)
    assert base_folder(checkpoint_folder(RECORD)) is None


@pytest.mark.parametrize(
    ("base", "message"),
    [("./gone", "names the base model ./gone. There is no"), (None, "no base"), ("tuned", "an adapter too")],
)
def test_a_base_that_cannot_be_had_is_named(base, message):
    name_base(base)
    with pytest.raises(EnsueError, match=message):
        fetch_checkpoint("./tuned", {}, None, RECORD)
