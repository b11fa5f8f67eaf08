"""A result that was edited by hand is kept before its job replaces it."""

import shutil
from pathlib import Path

import pytest

import in_process
from ensue.execution.invocation import Invocation
from toys import ROOT

pytestmark = pytest.mark.slow

CONFIG = {"stories": {"mine": {"language": "en", "test": "test.csv", "models": ["ngram"]}}}
TABLE = "results/mine/table.csv"


@pytest.fixture(autouse=True)
def built(elsewhere):
    shutil.copy(ROOT / "resources/demo/stories/en/test.csv", "test.csv")
    in_process.build(CONFIG, TABLE)


def rerun(config=CONFIG, target=TABLE):
    """As --forceall does. Return the text of each kept file."""
    jobs = in_process.jobs_of(config)
    for job in jobs.behind([target]):
        Invocation(jobs).prepare(job)
        in_process.run(job.resolved(), config)
    return sorted(file.read_text() for file in Path("edited").rglob("*") if file.is_file())


@pytest.mark.parametrize("name", ["mine/table.tex", "laptop/mine/table.md", "datasets/mine/test.jsonl"])
def test_each_edit_is_kept_and_its_place_is_told(name, capsys):
    for text in ("first", "second", "second"):
        Path("results", name).write_text(text)
        kept = rerun()
    assert kept == ["first", "second"]
    assert Path(capsys.readouterr().err.split()[-1].removesuffix(".")).read_text() == "second"


def test_a_copy_of_an_earlier_table_or_of_another_presets_is_no_edit():
    shutil.copy(ROOT / "resources/demo/stories/en/dev.csv", "test.csv")
    assert rerun(target="results/laptop/mine/table.csv") == []
    assert rerun() == []
    shutil.copy(ROOT / "resources/demo/stories/en/train.csv", "test.csv")
    assert rerun(CONFIG | {"preset": "best"}) == []


def test_the_papers_tables_change_with_the_preset_and_only_an_edit_is_kept():
    """Their short names are copies of copies."""
    config, table = {"skip": ["ngram", "fasttext", "lstm", "mbert", "indobert"]}, "results/table4.csv"
    for preset in ("laptop", "best", "laptop"):
        assert rerun(config | {"preset": preset}, table) == []
    Path("results/table4.tex").write_text("mine")
    assert rerun(config | {"preset": "best"}, table) == ["mine"]


def test_a_result_whose_record_is_lost_is_kept():
    Path("results/mine/table.tex").write_text("mine")
    shutil.rmtree("results/provenance")
    assert "mine" in rerun()
