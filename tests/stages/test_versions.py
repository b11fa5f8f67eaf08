import json
from pathlib import Path

import pytest

import stage_study
from ensue.records.stages import VERSIONS
from in_process import jobs_of
from stage_outputs import STORED, changed_files, is_alike, signature, snapshot, unversioned_changes

UNVERSIONED = {
    "copy",
    "download",
    "take_supplied",
    "find_dump",
    "fetch_model",
    "fetch_stanza",
    "fetch_stanza_tagger",
}


@pytest.mark.usefixtures("one_thread")
def test_no_stage_changes_its_output_and_keeps_its_version(elsewhere):
    pytest.importorskip(
        "fasttext", reason="the stored outputs are fastText's, and Gensim trains other vectors"
    )
    then, now = json.loads(STORED.read_text()), snapshot(stage_study.build())
    assert not unversioned_changes(then, now), "Raise their versions in ensue/records/stages.py."
    advice = "If that is meant, run tests/stage_outputs.py."
    assert not changed_files(then, now), advice
    assert now["jobs"] == then["jobs"], advice
    assert {job["stage"] for job in now["jobs"].values()} == VERSIONS.keys() - stage_study.UNCOVERED


@pytest.mark.parametrize("config", [{"preset": "demo"}, {"preset": "paper", "origin": "raw"}, {}])
def test_every_stage_has_a_version_unless_it_fetches_or_copies(elsewhere, config):
    assert {job.stage for job in jobs_of(config) if not job.version} <= UNVERSIONED


def test_a_raised_version_says_why():
    assert all(bool(correction) == (number > 1) for number, correction in VERSIONS.values())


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
