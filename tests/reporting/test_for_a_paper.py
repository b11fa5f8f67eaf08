import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
import yaml

import planted
from audited import PAIRS, STORIES, build, by_length, perfect
from ensue.datasets.grouped_runs import RunReader
from ensue.metrics.metric import metric_named
from ensue.records.cells import Cell
from ensue.records.predictions import write_predictions
from ensue.reporting.grids import Grid
from ensue.reporting.score_plots import panels_of, write_score_plot
from ensue.reporting.score_tables import write_score_table
from ensue.reporting.table_files import read_table, write_table
from ensue.reporting.table_notes import setup_notes
from ensue.reporting.typeset_scores import ranking
from toys import ROOT

AWKWARD = r"[a] *b* 5% & $x_1^2$ #{~} \input{z} <é|ñ> `c` --d"


def own_table(scorers, items):
    cells = []
    for name, scorer in scorers.items():
        write_predictions(Path(f"{name}.jsonl"), items, list(map(scorer, items)))
        labels = {"status": "substitute", "setup": f"method {name}; own stories (mine)", "paper": None}
        cells.append(
            {
                "cell": {"row": name, "column": "mine", "metric": "accuracy", **labels},
                "predictions": [f"{name}.jsonl"],
            }
        )
    layout = {"title": "Mine", "corner": "model", "rows": list(scorers), "columns": ["mine"], "cells": cells}
    write_score_table(Path("results/mine/table.csv"), layout)
    return Path("results/mine/table.tex").read_text("utf-8")


def test_the_best_is_bold_and_only_a_clear_loser_has_a_star(elsewhere):
    items = planted.splits(planted.longer)["test"]

    def nearly(item):
        return perfect(item)[:: -1 if item in items[:2] else 1]

    latex = own_table({"a": nearly, "b": perfect, "c": by_length}, items)
    a, b, c = (line for line in latex.splitlines() if re.match("[abc] & ", line))
    assert [("*" in row, "textbf" in row) for row in (a, b, c)] == [
        (False, False),
        (False, True),
        (True, False),
    ]
    assert re.search(r"99\.3.*\[97\.6, 99\.9\]", a)
    assert "\\caption{Mine.}\n\\label{tab:mine-table}" in latex
    for text in (latex, Path("results/mine/table.md").read_text("utf-8")):
        assert "Setup: own stories (mine). a: method a. b: method b. c: method c." in text
        assert not re.search("†|dag|paper's", text)


def test_runs_on_other_items_are_not_compared(elsewhere):
    planned = {}
    for seed, scorer in enumerate((perfect, by_length)):
        items = [replace(item, id=str(at)) for at, item in enumerate(planted.items(40, seed))]
        write_predictions(Path(f"{seed}.jsonl"), items, list(map(scorer, items)))
        cell = Cell(row=str(seed), column="", metric="accuracy", value=100 - seed, status="faithful")
        planned[cell] = {"predictions": [f"{seed}.jsonl"]}
    runs = {cell: RunReader().runs(own["predictions"], None) for cell, own in planned.items()}
    assert ranking(planned, runs, [metric_named("accuracy")]) == (set(), set())


def test_each_part_of_a_setup_is_named_once_with_its_place():
    cells = [
        Cell(
            row=row,
            column=column,
            metric=metric,
            paper=1,
            status="substitute",
            setup=f"{model}; toy {column}",
        )
        for row in "ab"
        for column in "XY"
        for metric, model in (("f1", "frozen"), ("baseline_f1", "random"))
    ]
    assert setup_notes(cells) == [
        "† Not the paper's setup: all but the baseline: frozen. X: toy X. baseline: random. Y: toy Y."
    ]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed")
@pytest.mark.parametrize("packages", ["booktabs", "booktabs, graphicx"])
def test_tables_and_references_compile(elsewhere, packages):
    build("cloze/table5", STORIES, {"test": planted.items(8, 0)})
    build(
        "coherence/table7",
        {**PAIRS, "skip": ["wiki", "ted-es", "FW-10", "BW-10", "FW-5", "BW-5"]},
        {"test": planted.items(8, 0, pairs=True)},
    )
    grid = Grid(AWKWARD, ["a", "b"], [["[first]", "-1"], ["*", f"{AWKWARD} " * 3]], [AWKWARD])
    write_table(Path("results/my_study/a b.csv"), grid, grid, [])
    tables = [rf'\input{{"{file}"}}\clearpage' for file in Path("results").rglob("*.tex")]
    entries = yaml.safe_load((ROOT / "config/references.yaml").read_text())
    Path("all.bib").write_text("\n".join(entry["bibtex"] for entry in entries))
    opening = rf"\documentclass{{article}}\usepackage{{{packages}}}\begin{{document}}\ref{{tab:cloze-table5}}"
    ending = r"\nocite{*}\bibliographystyle{plain}\bibliography{all}\end{document}"
    Path("paper.tex").write_text("\n".join([opening, *tables, ending]))
    for program in ("pdflatex", "bibtex", "pdflatex"):
        done = subprocess.run([program, "paper"], stdin=subprocess.DEVNULL, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout
        assert "Warning--" not in done.stdout
    assert "undefined" not in done.stdout
    assert Path("paper.bbl").read_text().count(r"\bibitem") == len(entries)
    assert "graphicx" not in packages or not re.search(r"Overfull \\hbox \(\d\d", done.stdout)


def test_a_plot_has_each_measured_cell_and_no_empty_panel(elsewhere):
    build("cloze/table5", STORIES, {"test": planted.items(8, 0)})
    _, cells = read_table("results/demo/cloze/table5")
    assert {name: list(lines) for name, lines in panels_of(cells).items()} == {"ID": ["ID", "EN'"]}
    write_score_plot(Path("plot.png"), "$ & $", cells)
    assert [Path(f"plot.{end}").read_bytes()[1:4] for end in ("png", "pdf")] == [b"PNG", b"PDF"]
