import shutil
import zipfile
from contextlib import chdir
from pathlib import Path

import pandas as pd
import pytest

import in_process
from ensue.records.files import read_json, write_json
from ensue.studies.bundle import bundle_job
from ensue.studies.settings.configuration import CONFIG_FILE, read_configuration
from ensue.studies.status import statuses
from ensue.studies.targets import BUNDLE, REPORT
from toys import ROOT, plan

pytestmark = pytest.mark.slow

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
    in_process.build({"skip": ["audit-encoder"]} | config, BUNDLE)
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


def quoted(frame, text):
    """The rows of which `text` has a sentence."""
    sentences = frame.filter(like="Sentence")
    return {at for at, row in sentences.iterrows() if any(each in text for each in row if len(each) > 25)}


def test_real_gated_stories_are_known_by_their_text_and_shown_by_their_ids(mirror, study):
    gated = pd.read_csv(mirror / "storycloze" / GATED, nrows=12)
    others = pd.read_csv(STORIES / "en/test.csv")
    # The repeated story is quoted by the audit.
    mixed = pd.concat([gated, gated[:1].assign(InputStoryid="again"), others])
    mixed.iloc[:, ::-1].to_excel("mixed.xlsx", index=False)
    entry = {"language": "en", "test": "mixed.xlsx", "models": ["ngram"]}
    config = {"stories": {"mixed": entry}, "skip": ["audit-encoder"]}
    files = bundled(config, study / "out")
    assert not quoted(gated, b"".join(files.values()).decode("utf-8", "replace"))
    assert "mixed.xlsx" not in files and "results/mixed/table.csv" in files
    in_process.build(config, REPORT)
    page = Path(REPORT).read_text()
    assert not quoted(gated, page) and quoted(others, page)
    assert any(f"{id} (gated text)" in page for id in gated["InputStoryid"])


def test_the_report_does_not_quote_a_supplied_file(study):
    Path("resources/supplied").mkdir(parents=True)
    shutil.copy(STORIES / "en/test.csv", f"resources/supplied/{GATED}")
    stories = pd.read_csv(STORIES / "en/test.csv")
    pd.concat([stories, stories[:1].assign(InputStoryid="again")]).to_json("a.json", orient="records")
    config = {"stories": {"mine": own("test", "a.json")}, "skip": ["audit-encoder"]}
    in_process.build(config, "results/mine/table.csv", REPORT)
    page = Path(REPORT).read_text()
    assert '<q dir="auto">(gated text)' in page and not quoted(stories, page)


def with_scorer(body, top=""):
    shutil.copy(STORIES / "en/test.csv", "test.csv")
    Path("scorers/long.py").write_text(top + SCORER.replace("len(text)", body))
    return {
        "stories": {"mine": own("test", "test.csv")},
        "models": {"long": {"kind": "long"}},
        "tables": {"scores": {"test": ["mine"], "models": ["long"]}},
        "skip": ["audit-encoder"],
    }


def test_a_bundle_has_the_modules_and_files_that_its_scorer_used(study):
    config = with_scorer("sign() * len(text)", "from scorers.tools import sign\n")
    tools = "def sign():\n    return int(open('sign' + '.txt').read())\n"
    Path("scorers/tools.py").write_text(tools)
    Path("sign.txt").write_text("-1")
    Path("notes.txt").write_text("Not for others.")
    in_process.build(config, BUNDLE)
    Path("scorers/tools.py").write_text(tools + "# An edit that changes no result.")
    files = bundled(config, study / "out")
    assert b"An edit" in files["scorers/tools.py"] and "notes.txt" not in files
    assert in_process.build(config, BUNDLE) == []
    Path("sign.txt").unlink()
    with chdir(study / "out/study"):
        config = read_configuration(CONFIG_FILE)
        assert set(statuses(config).values()) == {""}
        shutil.rmtree("results")
        in_process.build(config, TABLE)
        assert Path(TABLE).read_bytes() == files[TABLE]


def test_a_bundle_measures_its_tables_again_although_a_key_was_a_scorers_setting(study):
    config, key = with_scorer("len(text)") | {"limit": 10}, "0f8e7d6c5b4a3928"
    Path("scorers/long.py").write_text(
        SCORER.replace('longest"', 'longest", "settings": {"api_key": {"type": "string"}}')
    )
    config["models"]["long"]["api_key"] = key
    files = bundled(config, study / "out")
    assert [name for name, data in files.items() if key.encode() in data] == []
    with chdir(study / "out/study"):
        config = read_configuration(CONFIG_FILE)
        assert set(statuses(config).values()) == {""}
        [job] = (each for each in in_process.jobs_of(config).behind([TABLE]) if each.stage == "score_table")
        Path(job.outputs[0]).unlink()
        in_process.run(job.resolved(), config)
        assert Path(job.outputs[0]).read_bytes() == files[TABLE]


def test_an_export_of_gated_stories_says_that_it_may_not_be_published(mirror, study):
    pd.read_csv(mirror / "storycloze" / GATED, nrows=3).to_csv("shut.csv", index=False)
    shutil.copy(STORIES / "en/test.csv", "open.csv")
    for name in ("shut", "open"):
        card = f"results/{name}/export/README.md"
        in_process.build({"stories": {name: {"language": "en", "test": f"{name}.csv"}}}, card)
        assert ("Do not publish" in Path(card).read_text()) == (name == "shut")


def test_no_key_reaches_a_bundle_or_a_provenance_file(study):
    keys = [f"{number}f8e7d6c5b4a3928" for number in range(6)]
    reads = "[open(name).read() for name in ('.env', 'my_token.txt', 'service.json')]\n"
    config = with_scorer("len(text)", f"API_KEY = '{keys[0]}'\n{reads}")
    Path(".env").write_text(f"SERVICE={keys[1]}")
    Path("my_token.txt").write_text(keys[2])
    Path("service.json").write_text(f'{{"weight": 2, "apiKey": "{keys[3]}"}}')
    Path("config/datasets").mkdir(parents=True)
    Path("config/datasets/more.yaml").write_text(f"task: stories  # {keys[4]}")
    in_process.build(config, TABLE)
    # A stored record holds one too. Under `code`, it does not make the job run again.
    for file in Path("results/provenance").glob("*.json"):
        stored = read_json(file)
        stored["job"]["params"]["code"] = {"parameters": {"api_key": keys[5]}}
        write_json(file, stored)
    Path("results/laptop/scores/table.csv").unlink()
    files = bundled(config, study / "out")
    files["provenance"] = Path("results/laptop/scores/table.provenance.json").read_bytes()
    assert [(name, key) for name, data in files.items() for key in keys if key.encode() in data] == []
    assert files["service.json"] == b'{"weight": 2, "apiKey": "REMOVED"}'
    assert b"may hold keys: `.env`, `my_token.txt`" in files["README.md"]
    with chdir(study / "out/study"):
        assert set(statuses(read_configuration(CONFIG_FILE)).values()) == {""}
