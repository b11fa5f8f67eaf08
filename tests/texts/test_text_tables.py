import json
import re
import zipfile
from pathlib import Path

import pandas as pd
import pytest
from scipy.stats import spearmanr

import ensue
import in_process
import rated_texts
from ensue.cli import main
from ensue.errors import EnsueError
from ensue.reporting.text_cells import ONE_RATER, SYSTEM_MEAN
from rated_texts import COLUMNS
from toys import plan

pytestmark = pytest.mark.usefixtures("elsewhere")
SPEARMAN = {"metrics": ["spearman"]}
LEARNER = """
from ensue import Scorer

KIND = {"setup": "a toy that trains", "trains": True}


class SCORER(Scorer):
    reads_texts = True

    def score(self, items):
        return [(len(item.candidates[0]),) for item in items]
"""


def values(cells, metric="spearman"):
    return {
        row: float(cell["value"])
        for (row, _, name), cell in cells.items()
        if name == metric and cell["value"]
    }


def test_a_table_has_the_baseline_and_both_references():
    frame = pd.DataFrame(rows := rated_texts.rows())
    rating = (frame.R1 + frame.R2) / 2
    cells = in_process.table(rated_texts.config(rows), "essays/table")
    expected = {
        "theirs": spearmanr(frame.theirs, rating).statistic,
        "words": spearmanr(frame.Essay.str.split().str.len(), rating).statistic,
        SYSTEM_MEAN: spearmanr(rating.groupby(frame.Author).transform("mean"), rating).statistic,
        ONE_RATER: spearmanr(frame.R1, frame.R2).statistic,
    }
    assert values(cells) == pytest.approx(expected, abs=1e-4)
    constant = cells[SYSTEM_MEAN, "essays", "spearman_by_system"]
    assert (constant["status"], constant["value"]) == ("missing", "")
    assert "same score" in constant["note"]
    # A reference is never marked as the best.
    latex = Path("results/essays/table.tex").read_text()
    assert not [line for line in latex.splitlines() if "uses the ratings" in line and "textbf" in line]


def test_blank_ratings_are_counted_in_every_form_of_the_table():
    rows = rated_texts.rows()
    rows[0]["R1"], rows[1]["R1"], rows[1]["R2"] = "NA", "", "NaN"
    cells = in_process.table(rated_texts.config(rows, **SPEARMAN), "essays/table")
    assert cells["theirs", "essays", "spearman"]["n"] == "31"
    for ending in ("csv", "cells.csv", "md", "tex"):
        text = Path(f"results/essays/table.{ending}").read_text()
        assert "blank ratings, left out: 1" in text and "texts with no rating, left out: 1" in text


def test_tests_groups_frames_plot_report_and_bundle():
    rows = [{**row, "flat": 1} for row in rated_texts.rows()]
    models = {name: {"kind": "predictions", "column": name} for name in ("theirs", "flat", "absent")}
    config = rated_texts.config(rows, models, columns={**COLUMNS, "keep": ["part"]}, **SPEARMAN)
    config["tables"] = {"scores": {"test": ["essays"], "models": [*models, "ngram"], "by": ["part"]}}
    targets = ["table.csv", "table-significance.csv", "table-groups.csv", "table-plot.png"]
    in_process.build(config, *(f"results/scores/{name}" for name in targets))

    cells = ensue.load_table("scores").set_index("row")
    assert list(cells.status[["flat", "absent"]]) == ["missing", "missing"]
    assert "same score" in cells.note["flat"] and "column 'absent'" in cells.note["absent"]
    groups = ensue.load_table("scores/table-groups").query("row == 'theirs'").set_index("group")
    dev = pd.DataFrame(rows).query("part == 'dev'")
    assert groups.value["part=dev"] == pytest.approx(
        spearmanr(dev.theirs, dev.R1 + dev.R2).statistic, abs=1e-4
    )

    theirs, words = (
        ensue.load_predictions(next(Path("results/runs").glob(f"{name}-*/*/*")))
        for name in ("theirs", "words")
    )
    assert {"rating", "source", "system", "words", "part"} <= set(theirs) and "label" not in theirs
    tests = pd.read_csv("results/scores/table-significance.csv").set_index(["first", "second"])
    test, found = tests.loc["theirs / essays", "words / essays"], ensue.paired_test(theirs, words)
    assert [found.value, found.low] == pytest.approx([test.difference, test.ci_low], abs=1e-4)

    in_process.build(config, "results/report.html")
    page = Path("results/report.html").read_text()
    assert "are gone" not in page
    assert page.count("against the mean ratings") == 3
    assert re.search(r'<p dir="auto">[^<]+<mark>W\d+ [w\d ]+\.</mark>', page)


def test_a_bundle_holds_the_texts_and_their_scores():
    in_process.build(rated_texts.config(rated_texts.rows(), **SPEARMAN), "results/study.zip")
    names = zipfile.ZipFile("results/study.zip").namelist()
    assert all(
        any(name.endswith(end) for name in names) for end in ("essays.csv", "predictions/essays.jsonl")
    )


def test_scores_from_a_file_are_matched_by_id_and_must_be_whole(capsys):
    rows = rated_texts.rows()
    scores = [{"id": row["Key"], "score": str(row["R1"] + row["R2"]) + ",5"} for row in reversed(rows)]
    model = {"kind": "predictions", "files": {"essays": rated_texts.write("scores.csv", scores)}}
    config = rated_texts.config(rows, {"theirs": model}, **SPEARMAN)
    assert values(in_process.table(config, "essays/table"))["theirs"] == 1
    rated_texts.write("scores.csv", scores[1:])
    with pytest.raises(SystemExit):
        in_process.table(config, "essays/table")
    assert "no score for 1 of the 32 texts: 7-3" in capsys.readouterr().err


@pytest.mark.parametrize(("shared", "left"), [("nothing", 16), ("Essay", 15), ("Prompt", 15), ("all", None)])
def test_a_text_or_a_source_of_training_is_left_out_and_many_are_refused(shared, left, capsys):
    Path("scorers").mkdir()
    Path("scorers/learner.py").write_text(LEARNER)
    rows = rated_texts.rows()
    if shared == "all":
        rows = [{**row, "Prompt": "the same"} for row in rows]
    elif shared in rows[0]:
        rows[4][shared] = rows[0][shared]
    entry = {"path": "essays.csv", "train": "dev", "test": "test", "columns": {**COLUMNS, "split": "part"}}
    config = rated_texts.config(rows, {"ours": {"kind": "learner"}}, **entry, **SPEARMAN)
    if left:
        assert in_process.table(config, "essays/table")["ours", "essays", "spearman"]["n"] == str(left)
    else:
        with pytest.raises(SystemExit):
            in_process.table(config, "essays/table")
        assert "16 have the source of a training text" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("table", "refusal"),
    [
        ({"test": ["discotex"], "metrics": ["accuracy"]}, "accuracy is for stories and pairs"),
        ({"test": ["id"], "metrics": ["spearman"]}, "spearman is for texts"),
        ({"test": ["discotex", "id"]}, "holds stories, and one rated texts"),
    ],
)
def test_what_makes_no_sense_is_refused(table, refusal):
    with pytest.raises(EnsueError, match=refusal):
        plan(tables={"scores": table})


def test_a_name_that_a_user_has_already_stays_theirs():
    Path("mine.csv").write_text("context,candidate,label\nA.,B.,1\n")
    corpus = {"format": "pairs", "test": "mine.csv", "language": "it"}
    planned = plan(corpora={"discotex": corpus}, tables={"cohesentia": {"test": ["id"]}})
    assert "discotex" not in planned.catalogue.texts.by_name


def test_a_study_file_with_models_in_columns_gets_the_baseline_as_a_column():
    config = rated_texts.config(rated_texts.rows())
    table = {
        "title": "T",
        "metrics": ["kendall"],
        "rows": {"A": {"test": "essays"}},
        "columns": {"B": {"model": "theirs"}},
    }
    Path("config/studies").mkdir(parents=True)
    Path("config/studies/mine.yaml").write_text(json.dumps({"task": "texts", "tables": {"table": table}}))
    assert [column for _, column, _ in in_process.table(config, "mine/table")] == [
        "B",
        "words",
        SYSTEM_MEAN,
        ONE_RATER,
    ]


def test_evaluate_takes_rows_under_the_usual_headers():
    frame = pd.DataFrame(rated_texts.rows()).rename(
        columns={"Essay": "text", "R1": "rating", "Prompt": "source"}
    )
    result = ensue.evaluate("column:theirs", frame, metrics=["kendall"])
    assert list(result.cells.row) == ["theirs", "words"]
    assert result.tests.metric[0] == "kendall_difference"
    assert list(result.predictions.score) == pytest.approx(list(frame.theirs))
    assert result.predictions.group.nunique() == 8


def test_inspect_prints_what_it_can_read_again(capsys):
    main(["inspect", rated_texts.write("essays.csv", rated_texts.rows(1)), "--columns", json.dumps(COLUMNS)])
    Path("again.jsonl").write_text(printed := capsys.readouterr().out)
    main(["inspect", "again.jsonl", "--format", "texts"])
    assert capsys.readouterr().out == printed
    assert [json.loads(line)["system"] for line in printed.splitlines()] == ["m0", "m1", "m2", "m3"]
