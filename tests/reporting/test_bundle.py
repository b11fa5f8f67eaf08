import shutil
import zipfile
from contextlib import chdir
from pathlib import Path

import pytest

import in_process
from ensue.reporting.bundle import _relocated
from ensue.studies.bundle import bundle_job
from ensue.studies.settings.configuration import CONFIG_FILE, read_configuration
from ensue.studies.status import statuses
from ensue.studies.targets import BUNDLE
from toys import ROOT, plan

STORIES = ROOT / "resources/demo/stories"
GATED = "cloze_test_test__spring2016 - cloze_test_ALL_test.csv"
TABLE = "results/scores/table.csv"
SCORER = """from ensue import Scorer
KIND = {"setup": "the longest"}
class SCORER(Scorer):
    def score(self, items):
        return [[len(text) for text in item.candidates] for item in items]
"""


def bundled(config, to):
    in_process.build(config, BUNDLE)
    zipfile.ZipFile(BUNDLE).extractall(to)
    return {
        str(file.relative_to(to / "study")): file.read_bytes() for file in to.rglob("*.*") if file.is_file()
    }


def own(split, path):
    return {
        "language": "en",
        split: str(path),
        "models": ["ngram"],
        "columns": {
            "context": ["InputSentence4"],
            "endings": ["RandomFifthSentenceQuiz1", "RandomFifthSentenceQuiz2"],
            "answer": "AnswerRightEnding",
        },
    }


@pytest.fixture
def study(elsewhere, monkeypatch):
    (elsewhere / "a study/scorers").mkdir(parents=True)
    monkeypatch.chdir("a study")
    return elsewhere


def test_a_bundle_rebuilds_its_tables_elsewhere_and_names_no_place_or_person(study):
    (study / "my writers").mkdir()
    for name in ("train", "test"):
        shutil.copy(STORIES / f"en/{name}.csv", study / "my writers")
    Path("scorers/long.py").write_text(SCORER)
    config = {
        "contact": "ani@example.org",
        "stories": {"mine": own("path", study / "my writers")},
        "models": {"long": {"kind": "long"}},
        "tables": {"scores": {"test": ["mine"], "models": ["ngram", "long"]}},
    }
    files = bundled(config, study / "out")
    assert [name for name, data in files.items() if str(study).encode() in data or b"ani@" in data] == []
    shutil.rmtree(study / "my writers")
    with chdir(study / "out/study"):
        config = read_configuration(CONFIG_FILE)
        assert config["stories"]["mine"]["path"] == "data/outside-1/my writers"
        assert set(statuses(config).values()) == {""}
        shutil.rmtree("results")
        in_process.build(config, TABLE)
        assert Path(TABLE).read_bytes() == files[TABLE]


def test_gated_stories_stay_out_under_any_name(study):
    Path("resources/supplied").mkdir(parents=True)
    for copy in (f"resources/supplied/{GATED}", "renamed.csv"):
        shutil.copy(STORIES / "en/test.csv", copy)
    shutil.copy(STORIES / "en/dev.csv", "open.csv")
    files = bundled(
        {"stories": {"shut": own("test", "renamed.csv"), "open": own("test", "open.csv")}}, study / "out"
    )
    everything = b"".join(files.values()).decode("utf-8", "replace")
    for name, is_in in (("test", False), ("dev", True)):
        ending = (STORIES / f"en/{name}.csv").read_text().splitlines()[1].split(",")[-2].strip('"')
        assert (ending in everything) == is_in
    assert "results/shut/table.csv" in files
    assert b"left out: `renamed.csv`" in files["README.md"]


def test_a_studys_language_files_go_with_it(study):
    Path("languages").mkdir()
    Path("languages/en.yaml").write_text("abbreviations: [Gde]")
    shutil.copytree(STORIES.parent / "corpora/talks-en", "talks")
    corpus = {"format": "subtitles", "path": "talks", "language": "en", "models": ["long"]}
    Path("scorers/long.py").write_text(SCORER)
    config = {"corpora": {"talks": corpus}, "models": {"long": {"kind": "long"}}}
    assert "languages/en.yaml" in bundle_job(plan(**config), in_process.jobs_of(config)).input_files


def test_an_address_loses_its_key():
    assert _relocated({"a": ["https://me:secret@example.org/v1?key=secret"]}, {}) == {
        "a": ["https://example.org/v1"]
    }
