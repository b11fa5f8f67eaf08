import re

import pytest

from ensue.cli.printed_tables import print_grid
from ensue.reporting.grids import Grid

HEADER = [
    "run",
    "all",
    "length-balanced",
    "cue-neutral",
    "punctuation holds",
    "candidate alone fails",
    "setup",
]
ROW = [
    "85.0 (1,135)",
    "70.1 (604)",
    "62.2 (460)",
    "99.0 (12)",
    "41.0 (300)",
    "frozen 模型 with a linear head on top",
]
WIDE = Grid(
    "With and without cues", HEADER, [[f"model-{n} / ID", *ROW] for n in range(9)], ["A note of some words."]
)


def printed(grid, width, monkeypatch, capsys):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", str(width))
    print_grid(grid, 40)
    return re.sub(r"\x1b\[[\d;]*m", "", capsys.readouterr().out)


@pytest.mark.parametrize("width", [16, 25, 38, 39, 40, 41, 55, 64, 80, 100, 120, 200])
def test_no_word_is_broken_or_lost_at_any_width(width, monkeypatch, capsys):
    text = printed(WIDE, width, monkeypatch, capsys)
    given = " ".join([WIDE.title, *HEADER, *(each for row in WIDE.rows for each in row), *WIDE.notes])
    words = {word.removesuffix(":") for word in text.replace("─", " ").split()}
    assert words == set(given.split())
    assert text.count("(460)") == len(WIDE.rows)
    assert max(map(len, text.splitlines())) <= width


def test_a_wide_table_of_few_rows_is_turned(monkeypatch, capsys):
    text = printed(Grid("", HEADER, WIDE.rows[:1]), 60, monkeypatch, capsys)
    assert re.search(r"^length-balanced +70\.1 \(604\)", text, re.M)
