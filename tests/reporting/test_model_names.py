"""A table says which model really ran, and whether that is the paper's setup."""

import re
from pathlib import Path

import pytest

import ensue
from in_process import build, table
from small_study import write_study
from toys import cells, plan

pytestmark = pytest.mark.slow

XLMR = "FacebookAI/xlm-roberta-base@e73636d4f797dec63c3081bb6ed5c7b0bb3f2089"


def headings(name, **config):
    return plan(**config).score_tables[name].get("headings", {})


def test_a_presets_stand_in_is_named_in_its_heading_or_else_in_the_title():
    assert headings("cloze/table4", preset="best") == {
        "mbert": "frozen mDeBERTa",
        "indobert": "frozen IndoBERT",
    }
    (title,) = headings("coherence/table7", preset="laptop").values()
    assert title.endswith("on TED: cues from MiniLM + mBERT")
    assert headings("cloze/table4", preset="demo")["indobert"] == "frozen MiniLM (for indobert)"
    assert headings("cloze/table4", preset="paper") == headings("coherence/table7", preset="paper") == {}


def test_a_name_that_the_user_chose_stays():
    tables = {"t": {"train": ["id"], "test": ["id"], "models": ["mbert", "mine"]}}
    found = headings("t/table", preset="best", models={"mine": "some/model"}, tables=tables)
    assert found == {"mbert on id": "frozen mDeBERTa on id"}


@pytest.mark.parametrize(
    ("model", "test", "status"),
    [
        ({}, "ted-fr", "faithful"),
        ({}, "wiki-en", "faithful"),
        ({"epochs": 1}, "ted-fr", "substitute"),
        ({}, "wiki-sw", "substitute"),
    ],
)
def test_the_papers_setup_is_faithful_in_a_users_table(model, test, status):
    tables = {"t": {"train": ["ted-en"], "test": [test], "models": ["xlmr"]}}
    config = {"preset": "paper", "models": {"xlmr": model}, "corpora": {"wiki-sw": {}}, "tables": tables}
    (cell,) = cells("t/table", **config).values()
    assert (cell["status"], cell["model"]) == (status, XLMR)


def test_a_papers_model_on_other_data_is_a_substitute():
    tables = {"t": {"train": ["id"], "test": ["id", "xcopa-id"], "models": ["mbert", "xlmr"]}}
    found = cells("t/table", preset="paper", tables=tables)
    assert [place[:2] for place, cell in found.items() if cell["status"] == "faithful"] == [
        ("mbert on id", "id")
    ]


def test_a_likelihood_table_names_its_measure():
    models = {"lm": {"kind": "likelihood", "checkpoint": "some/model"}}
    (cell,) = cells("t/table", models=models, tables={"t": {"test": ["id"], "models": ["lm"]}}).values()
    assert cell["setup"] == "zero-shot likelihood (per_token) under some/model"


@pytest.mark.usefixtures("one_thread")
def test_readers_get_the_real_name_and_programs_keep_the_key(elsewhere):
    config = write_study(elsewhere, ["ngram", "mbert"])
    config |= {"models": {"mbert": {"checkpoint": "./tiny", "layers": 2}}, "skip": ["audit-encoder"]}
    found = table(config)
    assert found["ngram", "mine", "accuracy"]["model"] == "overlap"
    assert re.fullmatch(r"\./tiny@sha256:\w{64}", found["mbert", "mine", "accuracy"]["model"])
    stem = "results/laptop/scores/table"
    build(config, f"{stem}-cues.csv", f"{stem}-plot.png", f"{stem}.csv", "results/laptop/report.html")
    for end in (".md", ".tex", "-cues.md", "-significance.md", "-significance.tex"):
        text = Path(stem + end).read_text()
        assert "frozen tiny" in text and "mbert" not in text
    for end in (".csv", "-cues.cells.csv", "-significance.csv"):
        assert "mbert" in Path(stem + end).read_text()
    page = Path("results/laptop/report.html").read_text().partition('<h2 id="provenance">')[0]
    assert "frozen tiny / mine" in page and "mbert / mine" not in page

    # A table of an earlier release has no such column, and still opens.
    ensue.load_table(stem).drop(columns="model").to_csv(f"{stem}.cells.csv", index=False)
    assert list(ensue.load_table(stem)["model"]) == ["", ""]
