import json
from pathlib import Path

import pytest

import stage_study
from ensue.records.stages import declared_stages
from stage_outputs import STORED, changed_files, is_alike, signature, snapshot, unversioned_changes

pytestmark = pytest.mark.slow


def versions():
    """By the name that records use, for each stage or each of its kinds."""
    found = {}
    for name, stage in declared_stages().items():
        if stage.kinds:
            found |= {f"{name}/{kind}": version for kind, version in stage.kinds.items()}
        elif stage.version_of():
            found[name] = stage.version
    return found


@pytest.mark.usefixtures("one_thread")
def test_no_stage_changes_its_output_and_keeps_its_version(elsewhere):
    then, now = json.loads(STORED.read_text()), snapshot(stage_study.build())
    assert not unversioned_changes(then, now), "Raise their versions in ensue/stages/."
    advice = "If that is meant, run tests/stage_outputs.py."
    assert not changed_files(then, now), advice
    assert now["jobs"] == then["jobs"], advice
    assert {job["stage"] for job in now["jobs"].values()} == versions().keys() - stage_study.UNCOVERED


def test_the_stored_vectors_are_those_of_the_stored_outputs():
    stored = json.loads(STORED.read_text())
    [name] = (name for name, job in stored["jobs"].items() if job["stage"] == "train_vectors")
    assert is_alike(signature(str(stage_study.STORED_VECTORS)), stored["files"][name])


def test_a_raised_version_says_why():
    assert all(bool(correction) == (number > 1) for number, correction in versions().values())


def test_a_change_counts_against_the_stage_that_made_it_until_its_version_is_raised():
    def study(data, scores, version=1):
        read = {"stage": "read", "version": version, "inputs": [], "outputs": ["data"]}
        score = {"stage": "score", "version": 1, "inputs": ["data"], "outputs": ["scores"]}
        return {"jobs": {"data": read, "scores": score}, "files": {"data": [data, 0], "scores": [scores, 0]}}

    assert unversioned_changes(study("a", "b"), study("a", "c")) == ["score (scores)"]
    assert unversioned_changes(study("a", "b"), study("x", "c")) == ["read (data)"]
    assert unversioned_changes(study("a", "b"), study("x", "c", version=2)) == []


@pytest.mark.parametrize(
    ("text", "alike"),
    [("a 0.512346 1.7e-05 75.0", True), ("a 0.522345 2e-05 75.0", False), ("a 0.512345 2e-05 75.1", False)],
)
def test_rounding_is_no_change(elsewhere, text, alike):
    Path("scores").write_text("a 0.512345 2e-05 75.0")
    before = signature("scores")
    Path("scores").write_text(text)
    assert is_alike(signature("scores"), before) == alike
