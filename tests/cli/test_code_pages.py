"""A command reads a legacy code page only if a language names it."""

import pytest

from ensue.cli import main
from ensue.direct.coherence import read_texts
from ensue.errors import EnsueError

TEXT = "Ayşe bu sabah İzmir'e gitti."


def test_inspect_does_not_guess_the_code_page_of_stories(tmp_path, capsys):
    file = tmp_path / "stories.csv"
    file.write_text(f"A,B,C\n{TEXT},Çok sevindi.,Hiç çıkmadı.\n", "cp1254")
    command = ["inspect", str(file), "--columns", "{context: A, right: B, wrong: C}"]
    assert main(command) == 1
    assert "Save it as UTF-8" in capsys.readouterr().err
    assert not main([*command, "--language", "tr"])
    assert TEXT in capsys.readouterr().out


def test_coherence_does_not_guess_the_code_page_of_a_text(tmp_path):
    file = tmp_path / "essay.txt"
    file.write_text(TEXT, "cp1254")
    with pytest.raises(EnsueError, match="no language is given"):
        read_texts(file, None)
    assert read_texts(file, "tr")[0].sentences == [TEXT]
