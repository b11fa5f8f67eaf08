import csv
from dataclasses import replace

import pytest

from ensue.errors import EnsueError
from ensue.records.predictions import predictions_of, save_predictions, write_predictions
from ensue.reporting.grids import Grid, to_csv, to_latex, to_markdown
from ensue.reporting.score_tables import write_score_table
from toys import stories


@pytest.fixture
def table(tmp_path):
    items = stories(10)
    for seed, right in ((1, 6), (2, 8)):
        scores = [tuple(float(label * (n < right)) for label in item.labels) for n, item in enumerate(items)]
        write_predictions(tmp_path / f"{seed}.jsonl", items, scores)
    place = {"row": "ID", "metric": "accuracy", "paper": 78.2}
    cells = [
        {
            "cell": {**place, "column": "ID", "status": "substitute", "setup": "toy"},
            "predictions": [str(tmp_path / "1.jsonl"), str(tmp_path / "2.jsonl")],
        },
        {"cell": {**place, "column": "EN", "status": "missing", "note": "Bring it."}, "predictions": []},
    ]
    layout = {"title": "Toy", "corner": "train", "rows": ["ID"], "columns": ["EN", "ID"], "cells": cells}
    write_score_table(tmp_path / "table.csv", layout)
    return tmp_path / "table.csv"


def test_cells_hold_the_mean_and_population_spread_and_never_the_papers_value(table):
    measured, missing = csv.DictReader(table.with_suffix(".cells.csv").read_text().splitlines())
    assert (
        ",".join(measured)
        == "row,column,metric,value,std,runs,n,ci_low,ci_high,paper,status,setup,note,model"
    )
    assert [measured[key] for key in ("value", "std", "runs", "n")] == ["70.0", "10.0", "2", "10"]
    assert measured["note"].startswith("ties, counted wrong: 3")
    assert float(measured["ci_low"]) < 70 < float(measured["ci_high"])
    assert [missing[key] for key in ("value", "paper", "note")] == ["", "78.2", "Bring it."]


def test_the_table_has_the_papers_shape(table):
    assert table.read_text() == 'train,EN,ID,setup\nID,,70.0,"ID: toy; ties, counted wrong: 3. EN: missing"\n'
    assert "| ID | missing (78.2) | 70.0 ± 10.0† (78.2) |" in table.with_suffix(".md").read_text("utf-8")


@pytest.mark.parametrize("ending", [".md", ".tex"])
def test_ties_show_in_every_form(table, ending):
    assert "Ties, counted wrong: 3 of 10 in ID." in table.with_suffix(ending).read_text("utf-8")


def test_cut_items_are_counted_in_every_form(tmp_path):
    items, file = stories(10), tmp_path / "cut.jsonl"
    found = predictions_of(items, [item.labels for item in items])
    save_predictions(file, items, [replace(each, is_cut=at < 4) for at, each in enumerate(found)])
    cell = {"row": "a", "column": "b", "metric": "accuracy", "paper": None, "status": "faithful"}
    cells = [{"cell": cell, "predictions": [str(file)]}]
    layout = {"title": "Toy", "corner": "", "rows": ["a"], "columns": ["b"], "cells": cells}
    write_score_table(tmp_path / "table.csv", layout)
    assert file.read_text("utf-8").count("is_cut") == 8
    for ending in (".csv", ".cells.csv", ".md", ".tex"):
        assert "tems cut to fit the model: 4" in (tmp_path / f"table{ending}").read_text("utf-8")


def test_a_score_that_is_no_number_is_an_error(tmp_path):
    with pytest.raises(EnsueError, match="item odd is not a number"):
        write_predictions(tmp_path / "p.jsonl", [replace(stories(1)[0], id="odd")], [(float("nan"), 0.0)])
    assert list(tmp_path.iterdir()) == []


def test_text_stays_text():
    grid = Grid("T", ["a"], [["[x] 5% & $y_1$ | <b>\n\\input{z}"]])
    assert to_csv([["=1+1", "@a", -1.5, "a=b"]]) == "'=1+1,'@a,-1.5,a=b\n"
    assert r"| \[x\] 5% \& \$y\_1\$ \| \<b\> \\input{z} |" in to_markdown(grid)
    escaped = r"{[}x{]} 5\% \& \$y\_1\$ \textbar{} \textless{}b\textgreater{} \textbackslash{}input\{z\} \\"
    assert escaped in to_latex(grid)
