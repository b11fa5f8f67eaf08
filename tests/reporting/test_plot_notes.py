from pathlib import Path

import pytest
from matplotlib.figure import Figure
from matplotlib.text import Text

from ensue.records.cells import Cell
from ensue.reporting.score_figures import write_score_figure
from ensue.reporting.table_files import write_grid
from ensue.reporting.table_notes import ONE_SEED


@pytest.mark.parametrize("kind", ["intervals", "bars", "heatmap"])
@pytest.mark.parametrize("note", [ONE_SEED, ""])
def test_a_plot_says_when_a_score_is_of_one_seed(elsewhere, monkeypatch, kind, note):
    texts = []

    def read_instead_of_drawing(figure, file, **options):
        texts.extend(" ".join(each.get_text().split()) for each in figure.findobj(Text))
        Path(file).touch()

    monkeypatch.setattr(Figure, "savefig", read_instead_of_drawing)
    numbers = {"value": 0.7, "ci_low": 0.6, "ci_high": 0.8}
    cell = Cell(row="FW+5", column="EN", metric="f1", status="faithful", note=note, **numbers)
    write_grid(Path("t.csv"), "T", ["", "EN"], [["FW+5", 0.7, ""]], [], [cell])
    spec = {"kind": kind, "title": "T", "tables": {"WIKI": "t"}}
    write_score_figure(Path("t.png"), spec, [Path("t.cells.csv")])
    assert any("another seed may score otherwise" in text for text in texts) == bool(note)
    assert kind == "heatmap" or any(text.startswith("macro F1") for text in texts)
