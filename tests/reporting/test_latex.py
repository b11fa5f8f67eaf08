import re
import shutil
import subprocess
from pathlib import Path

import pytest

from ensue.reporting.latex import Score, Typeset, latex_table

SCORE = Score("100.0 ± 10.5", "*†", True, ["[88.8, 100.0]", "(81.9)"])
SENTENCE = "Sari ingin membuat nasi goreng untuk sarapan, and WOMEN MEMORISE 100% of it. "
NOTE = "Not the paper's setup: frozen sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2. "


def scores(rows, columns, notes=(NOTE,), label="model {}"):
    header = ["train", *(f"L{at // 3} length-balanced" for at in range(columns))]
    return Typeset("Scores", header, [[label.format(at), *[SCORE] * columns] for at in range(rows)], notes)


TABLES = {
    "small": scores(3, 1),
    "two": scores(7, 2),
    "wide": scores(2, 15),
    "long": scores(60, 2),
    "both": scores(20, 9, [NOTE * 8] * 3),
    "names": scores(3, 6, label="{} " + "some/path_with_no_spaces/" * 4),
    "notes": scores(2, 1, [NOTE * 150, "w" * 200]),
    "texts": Typeset(
        SENTENCE * 3, ["id", "story", "translation", "n"], [["a#1", SENTENCE * 4, SENTENCE, 1]] * 12, []
    ),
    "essay": Typeset("One long text", ["id", "text"], [["a", SENTENCE * 90]], []),
    "empty": Typeset("No rows", ["a", "b"], [], []),
}


def test_a_split_table_loses_no_score_and_names_its_rows_in_each_part():
    latex = latex_table(TABLES["both"], "both")
    assert latex.count("[88.8, 100.0]") == 20 * 9
    assert latex.count("\nmodel 7 & ") == 3
    assert latex.count(r"\caption") == latex.count(r"\label") == 1
    assert latex.count("continued") == latex.count(r"\begin{table*}") - 1 > 0


def test_a_small_table_keeps_to_one_column():
    assert "table*" not in latex_table(TABLES["small"])


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed")
def test_every_shape_of_table_fits_a_two_column_page_with_booktabs_alone(elsewhere):
    # The widths are those of an ACL page. Without graphicx, nothing can be shrunk.
    opening = r"\documentclass[11pt,twocolumn]{article}\usepackage{booktabs}\textwidth=16cm\columnsep=0.6cm"
    body = [
        rf"\typeout{{table {name}}}{latex_table(table, name)}\clearpage" for name, table in TABLES.items()
    ]
    Path("paper.tex").write_text("\n".join([opening, r"\begin{document}", *body, r"\end{document}"]), "utf-8")
    done = subprocess.run(["pdflatex", "paper"], stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    assert not re.search("Overfull|too large", done.stdout), done.stdout
