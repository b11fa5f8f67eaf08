import hashlib
from pathlib import Path

import pytest
import yaml

from ensue.execution import provenance
from ensue.models import hardware
from ensue.records.files import read_json, write_json, write_text
from ensue.records.jobs import Job

pytestmark = pytest.mark.usefixtures("elsewhere")

MODEL = {"name": "lab/model", "revision": "abc", "checksums": {"model.safetensors": "sha256:0"}}
TABLE = ["results/t.csv", "results/t.cells.csv"]
RECORD = Path("results/t.provenance.json")


def run(rule, inputs, outputs, **params):
    for output in outputs:
        write_text(Path(output), rule)
    job = Job("score_table", {}, {"files": inputs}, outputs, params)
    provenance.complete(provenance.begin(job, rule))


def test_a_table_names_all_that_lies_behind_it_and_nothing_else():
    write_text(Path("stories.csv"), "once")
    write_text(Path("results/older.jsonl"), "")
    write_json(Path("resources/models/m.json"), {**MODEL, "folder": "/cache"})
    run("split", ["stories.csv"], ["results/train", "results/test"])
    for seed in (1, 10, 100):
        inputs = ["results/train", "resources/models/m.json"]
        run("train", inputs, [f"results/{seed}"], seed=seed, settings={"epochs": 2})
    run("score", ["results/1", "results/10", "results/test", "results/older.jsonl"], TABLE)

    record = read_json(RECORD)
    assert record["inputs"] == {"stories.csv": f"sha256:{hashlib.sha256(b'once').hexdigest()}"}
    assert (record["models"], record["seeds"]) == ([MODEL], [1, 10])
    assert record["unrecorded"] == ["results/older.jsonl"]
    assert [job["rule"] for job in record["jobs"]] == ["score", "train", "train", "split"]
    assert record["jobs"][1]["params"] == {"seed": 1, "settings": {"epochs": 2}}
    assert record["jobs"][3]["params"] == {}
    assert record["libraries"]["yaml"] == [yaml.__version__]
    assert record["devices"][0].startswith(("cpu: ", "cuda: "))


def test_each_job_keeps_the_device_that_it_ran_on(monkeypatch):
    for device, outputs in (("cuda: A100", ["results/1"]), ("cpu: EPYC", TABLE)):
        monkeypatch.setattr("ensue.execution.environment.device", lambda device=device: device)
        run("any", ["results/1"] if outputs == TABLE else [], outputs)
    record = read_json(RECORD)
    devices = [record["environments"][job["environment"]]["device"] for job in record["jobs"]]
    assert devices == record["devices"] == ["cpu: EPYC", "cuda: A100"]


def test_two_tables_of_one_job_have_a_record_each():
    outputs = [*TABLE, "results/t-cues.csv", "results/t-cues.cells.csv"]
    run("audit", [], outputs)
    assert list(read_json(RECORD)["files"]) == ["t.csv", "t.cells.csv"]
    assert len(list(Path("results").glob("*.provenance.json"))) == 2


@pytest.mark.parametrize(("exact", "precision"), [("", "bf16"), ("1", "fp32")])
def test_a_job_notes_what_automatic_precision_came_to(monkeypatch, exact, precision):
    monkeypatch.setattr("ensue.models.hardware.torch.cuda.is_available", lambda: False)
    monkeypatch.setattr("ensue.models.hardware.torch.cpu.get_capabilities", lambda: {"amx_bf16": True})
    monkeypatch.setenv("ENSUE_EXACT_CPU", exact)
    hardware.choose_precision("auto")
    run("encode", [], TABLE)
    assert read_json(RECORD)["environments"][0]["auto_precision"] == precision
