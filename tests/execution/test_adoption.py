"""Records of format 1 that must not be taken for current. `workflow/test_upgrade.py` has those that must."""

import hashlib
import os
from pathlib import Path

import pytest

from ensue.execution import adoption
from ensue.execution.adoption import OTHER, Records
from ensue.execution.job_records import record_file
from ensue.records.files import write_json, write_text
from ensue.sources.checksums import checksum

pytestmark = pytest.mark.usefixtures("elsewhere")

MODEL, PREDICTIONS = "results/runs/a/model", "results/runs/a/predictions/b.jsonl"
PRETRAINED = "resources/models/tiny.json"


def note(output, inputs, at=0, precision=None):
    job = {"rule": "any", "outputs": [output], "inputs": inputs, "params": {"code": str(at)}}
    job["environment"] = {"auto_precision": precision}
    write_json(record_file(output), {"format": 1, "job": job})
    os.utime(record_file(output), (at, at))
    return job


def is_from_the_model():
    return Records().of(PREDICTIONS).inputs[MODEL] == Records().of(MODEL).recipe


@pytest.mark.parametrize(("data", "expected"), [("sha256:1", True), ("sha256:2", False)])
def test_a_tables_provenance_tells_whether_a_prediction_is_of_the_present_training(data, expected):
    jobs = [note(PREDICTIONS, {MODEL: None}, at=50), note(MODEL, {"train.jsonl": "sha256:1"})]
    write_json(Path("results/paper/cloze/table5.provenance.json"), {"jobs": jobs})
    # A copy may date them in any order.
    note(MODEL, {"train.jsonl": data}, at=100 * expected)
    assert is_from_the_model() == expected
    assert Records().adopt_all() == 2
    assert is_from_the_model() == expected
    assert Records().adopt_all() == 0


@pytest.mark.parametrize(("trained", "expected"), [(0, True), (100, False)])
def test_without_a_table_the_records_dates_tell(trained, expected):
    note(PREDICTIONS, {MODEL: None}, at=50)
    note(MODEL, {}, at=trained)
    assert is_from_the_model() == expected


@pytest.mark.parametrize(
    ("edited", "expected"), [("README.md", True), ("vocab.txt", False), ("model.safetensors", False)]
)
def test_a_model_that_was_edited_before_the_upgrade_is_noticed(edited, expected):
    for name in ("model.safetensors", "vocab.txt"):
        write_text(Path("tiny", name), name)
        os.utime(f"tiny/{name}", (0, 0))
    checksums = {"model.safetensors": checksum(Path("tiny/model.safetensors"))}
    write_json(
        Path(PRETRAINED), {"name": "./tiny", "revision": None, "folder": "/gone", "checksums": checksums}
    )
    os.utime(PRETRAINED, (50, 50))
    note(MODEL, {PRETRAINED: checksum(Path(PRETRAINED))})
    write_text(Path("tiny", edited), "new")
    assert (Records().of(MODEL).inputs[PRETRAINED] != OTHER) == expected


@pytest.mark.parametrize(("text", "expected"), [("ab......yz", True), ("ab......yy", False)])
def test_a_huge_file_is_matched_by_its_ends_and_then_known_whole(monkeypatch, text, expected):
    monkeypatch.setattr(adoption, "END_BYTES", 2)
    write_text(Path("dump"), text)
    note("results/documents", {"dump": f"sha256-ends:10:{hashlib.sha256(b'abyz').hexdigest()}"})
    assert (Records().of("results/documents").inputs["dump"] == checksum(Path("dump"))) == expected


def test_of_mixed_precisions_one_that_any_machine_has_prevails():
    for part, precision in (("fit", "int8"), ("test", "bf16"), ("more", "int8")):
        note(f"results/features/tiny/mine/{part}.npz", {}, precision=precision)
    Records().adopt_all()
    assert Path("results/provenance/precisions/tiny").read_text() == "bf16\n"
