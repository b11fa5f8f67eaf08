"""A result is stale when a module or a file that a study's own code used has changed."""

import json
import os
import py_compile
import shutil
from functools import cache
from pathlib import Path

import pyarrow.parquet
import pytest

import in_process
from ensue.execution import provenance
from ensue.execution.staleness import Staleness
from ensue.execution.used_files import resumed_code
from ensue.records.files import read_json, write_json
from ensue.records.predictions import read_predictions
from toys import ROOT

pytestmark = pytest.mark.slow

TABLE = "results/scores/table.csv"
CONFIG = {
    "stories": {"mine": {"language": "en", "train": "train.csv", "test": "test.csv"}},
    "models": {"own": {"kind": "own"}},
    "tables": {"scores": {"train": ["mine"], "test": ["mine"], "models": ["own"]}},
}
SCORER = """from pathlib import Path
from ensue import Scorer
KIND = {{"setup": "by length", "trains": True}}
LOG, SIGN = "calls.log", "sign.txt"
{top}
class SCORER(Scorer):
    def fit(self, train, dev):
        self.sign = {fit}
        return {{}}
    def save(self, folder):
        (folder / "fitted").write_text(str(self.sign))
    def load(self, folder):
        self.sign = int((folder / "fitted").read_text()) * {load}
    def score(self, items):
        with open(LOG, "a") as log:
            log.write("called")
        return [[self.sign * ({score}) * len(text) for text in item.candidates] for item in items]
"""
READ = "int(Path(SIGN).read_text())"


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


def write_scorer(top="", fit="1", load="1", score="1"):
    write("scorers/own.py", SCORER.format(top=top, fit=fit, load=load, score=score))


@cache
def target():
    return next(
        job.outputs[0]
        for job in in_process.jobs_of(CONFIG).behind([TABLE])
        if job.kind == "own" and job.stage == "predict"
    )


def build():
    """The scripts that ran."""
    return {job.stage for job in in_process.build(CONFIG, target())}


def assert_seen(change, reason):
    """Each change turns the scores round."""
    build()
    jobs, file = in_process.jobs_of(CONFIG), target()
    before = read_predictions(Path(file))[0].scores
    assert Staleness(jobs).of_file(file) is None
    change()
    assert Staleness(jobs).of_file(file).text == reason
    done = build()
    assert read_predictions(Path(file))[0].scores == tuple(-score for score in before)
    assert Staleness(jobs).of_file(file) is None
    return done


@pytest.fixture(autouse=True)
def study(elsewhere, monkeypatch):
    (elsewhere / "study").mkdir()
    monkeypatch.chdir("study")
    for split in ("train", "test"):
        shutil.copy(ROOT / f"resources/demo/stories/en/{split}.csv", f"{split}.csv")


@pytest.mark.parametrize(("method", "retrains"), [("fit", True), ("load", False), ("score", False)])
def test_a_file_read_in_any_method_counts_for_that_job_alone(method, retrains):
    write("sign.txt", "1")
    write_scorer(**{method: READ})
    assert ("train" in assert_seen(lambda: write("sign.txt", "-1"), "sign.txt has changed")) == retrains


@pytest.mark.parametrize(
    "parts",
    [
        {"top": "from tools import outer", "fit": "outer.sign()"},
        {"top": "import importlib", "score": "importlib.import_module('tools.' + 'outer').sign()"},
    ],
)
def test_a_module_imported_late_by_another_counts_despite_its_old_bytecode(parts):
    write("tools/outer.py", "def sign():\n    import inner\n    return inner.SIGN")
    write("scorers/inner.py", "SIGN = +1")
    py_compile.compile("scorers/inner.py")
    write_scorer(**parts)

    def edit():
        date = Path("scorers/inner.py").stat().st_mtime_ns
        write("scorers/inner.py", "SIGN = -1")
        os.utime("scorers/inner.py", ns=(date, date))

    assert_seen(edit, "scorers/inner.py has changed")


def test_a_file_that_compiled_code_reads_counts():
    def save(sign):
        pyarrow.parquet.write_table(pyarrow.table({"sign": [sign]}), "scorers/sign.parquet")

    file = "str(Path(__file__).parent / 'sign.parquet')"
    write_scorer("import pyarrow.parquet as pq", fit=f"pq.ParquetFile({file}).read()[0][0].as_py()")
    save(1)
    assert_seen(lambda: save(-1), "scorers/sign.parquet has changed")


def test_a_file_that_appears_counts():
    write_scorer(score="-1 if Path(SIGN).exists() else 1")
    assert_seen(lambda: write("sign.txt", ""), "sign.txt is new")


def test_a_new_file_in_a_listed_folder_counts():
    write("signs/a", "1")
    write_scorer(score="sum(int(file.read_text()) for file in Path('signs').glob('*'))")
    assert_seen(lambda: write("signs/b", "-2"), "signs/ has changed")


def test_a_file_outside_the_study_counts(elsewhere):
    write("../sign.txt", "1")
    write_scorer(score="int((Path.cwd().parent / SIGN).read_text())")
    assert_seen(lambda: write("../sign.txt", "-1"), f"{elsewhere}/sign.txt has changed")


def test_other_files_and_a_move_change_nothing(monkeypatch):
    write("sign.txt", "1")
    write_scorer(score=READ)
    in_process.build(CONFIG, TABLE)
    assert "sign.txt" in read_json(Path("results/scores/table.provenance.json"))["inputs"]
    write("scorers/unused.py", "")
    write("calls.log", "")
    monkeypatch.chdir(shutil.copytree(".", "../copy"))
    assert build() == set()


def test_a_samplers_module_counts():
    write("samplers/steps.py", "STEP = 1")
    write(
        "samplers/near.py",
        "from dataclasses import replace\nfrom steps import STEP\nSAMPLES = ['stories']\n"
        "def wrong_endings(stories):\n"
        "    right = [each.candidates[each.labels.index(1)] for each in stories]\n"
        "    return [replace(each, candidates=(right[at], right[at - STEP]), labels=(1, 0))\n"
        "            for at, each in enumerate(stories)]",
    )
    config = {"stories": {"mine": {"language": "en", "test": "test.csv", "negatives": "near"}}}
    file = Path("results/datasets/mine/test.jsonl")
    in_process.build(config, str(file))
    before = file.read_text()
    write("samplers/steps.py", "STEP = 2")
    in_process.build(config, str(file))
    assert file.read_text() != before


@pytest.mark.parametrize("reads", [True, False])
def test_an_unwatched_run_of_the_release_stands_only_if_its_code_names_no_other_file(reads):
    write_scorer(score=READ if reads else "1")
    if reads:
        write("sign.txt", "1")
    build()
    Path("calls.log").unlink()
    for file in Path("results/provenance").glob("*.json"):
        stored = json.loads(file.read_text())
        del stored["job"]["opened"], stored["job"]["named"]
        write_json(file, stored)
    assert ("predict" in build()) == reads
    assert build() == set()


def test_an_edited_module_does_not_resume_from_the_checkpoint_of_the_old_one():
    write_scorer("import outer")
    write("scorers/outer.py", "from tools import inner")
    job = next(job for job in in_process.jobs_of(CONFIG).of_stage("train") if job.kind == "own")
    codes = []
    for text in ("SIGN = 1", "SIGN = -1", "SIGN = 1"):
        write("tools/inner.py", text)
        codes.append(resumed_code(job))
    assert codes[0] == codes[2] != codes[1]


def test_touch_accepts_a_changed_file_and_goes_on_watching_it():
    write("sign.txt", "1")
    write_scorer(fit=READ)
    build()
    write("sign.txt", "1\n")
    for job in in_process.jobs_of(CONFIG).behind([target()]):
        provenance.accept(job.resolved())
    assert_seen(lambda: write("sign.txt", "-1"), "sign.txt has changed")
