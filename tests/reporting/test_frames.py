import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import ensue
from audited import STORIES, build, by_length
from ensue.records.cells import Cell
from ensue.records.items import write_items
from ensue.records.predictions import write_predictions
from ensue.reporting.grids import Grid
from ensue.reporting.score_tables import write_score_table
from ensue.reporting.table_files import write_table
from toys import ROOT, stories

pytestmark = pytest.mark.usefixtures("elsewhere")

TEXTS = ["NA", "007", "None", "null", "nan", "1e3", "True", "=1+1", "-5", ' a, b\n"c" ', "año"]
RUN = "ngram-overlap-1a2b/untrained/seed-0"
PAGE = (ROOT / "docs/reference/api.md").read_text("utf-8")


def table(name, texts=("a",)):
    cells = [Cell(row=text, column="007", metric="NA", status="missing", note=text) for text in texts]
    cells[0] = replace(cells[0], value=0.1234, n=7, status="faithful")
    grid = Grid("T", ["a"], [])
    write_table(Path(f"results/{name}.csv"), grid, grid, cells)


def predict(test, texts=TEXTS):
    """The first item is tied, the second wrong, and the others are right."""
    story = replace(stories(1)[0], labels=(0, 1))
    items = [
        replace(story, id=text, document=text, context=(text,), candidates=("x", text)) for text in texts
    ]
    write_items(Path(f"results/datasets/{test}/test.jsonl"), items)
    file = Path(f"results/runs/{RUN}/predictions/{test}.jsonl")
    write_predictions(file, items, [(0.0, 0.0), (1.0, 0.0), *[(0.0, 0.1)] * (len(items) - 2)])
    return file


def test_a_tables_text_stays_text_and_its_numbers_are_numbers():
    table("mine/table", TEXTS)
    cells = ensue.load_table("mine/table")
    assert cells["row"].tolist() == cells["note"].tolist() == TEXTS
    assert cells.loc[0, ["column", "metric", "value", "n", "setup"]].tolist() == ["007", "NA", 0.1234, 7, ""]
    assert cells.loc[1:, ["value", "n"]].isna().all(axis=None)
    assert (cells["std"].dtype, cells["n"].dtype) == ("float64", "Int64")


@pytest.mark.parametrize("ending", ["", ".csv", ".cells.csv", ".md", ".tex", ".provenance.json"])
def test_a_table_is_found_by_its_name_or_any_of_its_files(ending):
    for name in ("demo/cloze/table2", "coherence/table2", "v1.2/table"):
        table(name, [name])
    asked = {
        "table2": "demo/cloze/table2",
        "cloze/table2": "demo/cloze/table2",
        "coherence/table2": "coherence/table2",
        "results/coherence/table2": "coherence/table2",
        Path("results/v1.2/table").absolute(): "v1.2/table",
    }
    assert {name: ensue.load_table(f"{name}{ending}")["row"][0] for name in asked} == asked


def test_the_copy_decides_between_presets():
    for name in ("demo/cloze/table5", "paper/cloze/table5"):
        table(name)
    with pytest.raises(ensue.EnsueError, match="Name one: demo/cloze/table5, paper/cloze/table5"):
        ensue.load_table("table5")
    table("cloze/table5", ["copy"])
    assert ensue.load_table("table5")["row"][0] == "copy"


def test_an_unknown_table_is_answered_with_those_that_are_built():
    with pytest.raises(ensue.EnsueError, match=r"no table table2\. There is none in /.*results"):
        ensue.load_table("table2")
    table("coherence/table2")
    with pytest.raises(ensue.EnsueError, match=r"These are in results:\n  coherence/table2$"):
        ensue.load_table("table2")


@pytest.mark.parametrize(("old", "new"), [(",", ";"), ("0.1234", "high"), (",7,", ",7.5,"), ("faithful", "")])
def test_edited_cells_are_refused(old, new):
    table("table5")
    file = Path("results/table5.cells.csv")
    file.write_text(file.read_text().replace(old, new))
    with pytest.raises(ensue.EnsueError, match="was changed after Ensue wrote it"):
        ensue.load_table("table5")


def test_predictions_keep_their_text_and_gain_the_context():
    frame = ensue.load_predictions(predict("007"))
    assert " ".join(frame) == "test item document group context candidate label score correct"
    right = frame.query("label == 1")
    assert [right[name].tolist() for name in ("item", "document", "context", "candidate")] == [TEXTS] * 4
    assert right["test"].tolist() == ["007"] * len(TEXTS)
    assert right["score"].tolist()[:3] == [0, 0, 0.1]
    assert frame["correct"].tolist() == [False] * 4 + [True] * (len(frame) - 4)


@pytest.mark.parametrize(
    "run", [RUN, f"results/runs/{RUN}", f"results/runs/{RUN}/predictions", f"{RUN}/model"]
)
def test_a_run_gives_all_its_test_sets_or_one(run):
    predict("id"), predict("en.context1", ["a", "b"])
    assert ensue.load_predictions(run)["test"].value_counts().to_dict() == {"id": 22, "en.context1": 4}
    assert ensue.load_predictions(run, "en.context1")["item"].tolist() == ["a", "a", "b", "b"]


def test_the_context_is_missing_where_the_dataset_is_away_or_has_changed():
    file = predict("id")
    shutil.copy(file, "id.jsonl")
    assert ensue.load_predictions("id.jsonl")["context"].isna().all()
    write_items(Path("results/datasets/id/test.jsonl"), [replace(stories(1)[0], id="007")])
    assert ensue.load_predictions(file)["context"].isna().all()


def test_another_programs_predictions_need_no_texts():
    Path("mine.jsonl").write_text('{"item": 7, "document": "d", "label": 0, "score": -1}\n\n')
    (row,) = ensue.load_predictions("mine.jsonl").itertuples()
    assert (row.item, row.score, row.correct) == ("7", -1, True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["ngram"], f"no run that has any. These are in results/runs:\n  {RUN}$"),
        ([RUN, "en"], "has no predictions for en. .*\n  id$"),
        (["results/datasets/id/test.jsonl"], "line 1: this is no prediction"),
    ],
)
def test_wrong_predictions_are_named(arguments, message):
    predict("id")
    with pytest.raises(ensue.EnsueError, match=message):
        ensue.load_predictions(*arguments)


@pytest.mark.parametrize("name", ensue.__all__)
def test_every_public_name_resolves_and_is_documented(name):
    assert callable(getattr(ensue, name))
    assert re.search(rf"`{name}[`(]", PAGE)


def test_the_pages_example_runs_and_agrees_with_the_table():
    planned = build("cloze/table5", STORIES)
    run = next(each for each in planned.audit.of_runs["cloze/table5"]["runs"] if each["predictions"])
    items = ensue.read_items(Path(run["test"]))
    for file in run["predictions"]:
        write_predictions(Path(file), items, list(map(by_length, items)))
    write_score_table(Path("results/demo/cloze/table5.csv"), planned.score_tables["cloze/table5"])
    names = {"run": Path(run["predictions"][0]).parents[1]}
    exec(re.search(r"```python\n(.*?)```", PAGE, re.S)[1], names)
    accuracy = 100 * (1 - len(names["mistakes"]) / names["predictions"]["item"].nunique())
    assert 0 < accuracy < 100
    assert names["scores"].loc[run["row"], run["column"]] == pytest.approx(accuracy, abs=1e-4)
    assert names["mistakes"]["context"].notna().all()
