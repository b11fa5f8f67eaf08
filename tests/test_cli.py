import json
import os
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

from ensue import cli

ROOT = Path(__file__).resolve().parents[1]
COMMAND = [sys.executable, "-c", "import sys, ensue.cli; sys.exit(ensue.cli.main())"]
HEADER = "id,Kalimat-1,Kalimat-2,Kalimat-3,Kalimat-4,Correct Ending,Incorrect Ending\n"


@pytest.fixture
def inspect(tmp_path, capsys):
    def inspect(name, text, *flags):
        if text is not None:
            (tmp_path / name).write_text(text, encoding="utf-8")
        status = cli.main(["inspect", str(tmp_path / name), *flags])
        out, err = capsys.readouterr()
        return status, list(map(json.loads, out.splitlines())), err

    return inspect


def test_stories_are_printed_in_a_form_that_reads_back(inspect):
    story = {"id": "s", "context": ["A", "B", "C", "D"], "candidates": ["E", "F"], "label": 0}
    assert inspect("a.csv", HEADER + "s,A,B,C,D,E,F") == (0, [story], "")
    assert inspect("a.jsonl", json.dumps(story)) == (0, [story], "")


def test_own_columns(inspect):
    flags = ["--columns", "{context: [S 1], endings: [X, Y], answer: Which}"]
    _, [story], _ = inspect("a.txt", "S 1;X;Y;Which\nA;B;C;2\n", *flags)
    assert (story["context"], story["candidates"], story["label"]) == (["A"], ["B", "C"], 1)


def test_a_folder_of_writers_files(inspect, tmp_path):
    (tmp_path / "ani.csv").write_text(HEADER + "1,A,B,C,D,E,F")
    (tmp_path / "budi.csv").write_text(HEADER + "1,G,B,C,D,E,F")
    assert [(each["id"], each["context"][0]) for each in inspect(".", None)[1]] == [("1", "A"), ("1-2", "G")]


def test_documents_with_abbreviations_options_and_drops(inspect):
    text = '{"id": "d", "title": "T", "maandishi": "Dk. Amina alifika mapema. Watu walifurahi sana."}\n{}\n'
    flags = ["--language", "sw", "--abbreviations", "Bw.,Dk.", "--option", "text_field=maandishi"]
    document = {"id": "d", "title": "T", "runs": [["Dk. Amina alifika mapema.", "Watu walifurahi sana."]]}
    told = "kept 100% of the text: 2 sentences, 46 characters\ndropped 1: record without text\n"
    assert inspect("a.jsonl", text, *flags) == (0, [document], told)


@pytest.mark.parametrize(
    ("name", "text", "flags", "message"),
    [
        ("a.csv", HEADER + "s,A,B,C,D,E,F\nt,A,,C,D,E,F", [], "a.csv, row 3: 'Kalimat-2' is empty."),
        ("a.csv", None, [], "no such file"),
        ("a.bin", "x", [], "Give --format"),
        ("a.csv", HEADER, ["--extractor", "clean"], "stories has no use for --extractor"),
    ],
)
def test_an_unusable_input_gives_a_message_and_no_records(inspect, name, text, flags, message):
    status, records, errors = inspect(name, text, *flags)
    assert (status, records) == (1, [])
    assert message in errors


def test_output_is_utf8_in_any_locale_and_warnings_stay_out_of_it(tmp_path):
    (tmp_path / "a.csv").write_text(HEADER + "s,学校,B,C,D,É,É", encoding="utf-8")
    env = os.environ | {"LC_ALL": "C", "PYTHONIOENCODING": "ascii"}
    done = subprocess.run([*COMMAND, "inspect", "a.csv"], cwd=tmp_path, env=env, capture_output=True)
    assert "学校".encode() in done.stdout
    assert json.loads(done.stdout)["candidates"] == ["É", "É"]
    assert done.stderr.decode().strip() == "warning: a.csv, row 2: two endings are the same."


def test_a_closed_pipe_is_no_error():
    reader, writer = os.pipe()
    os.close(reader)
    path = ROOT / "resources/demo/stories/id/dev.csv"
    done = subprocess.run([*COMMAND, "inspect", path], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


def test_version(capsys):
    with pytest.raises(SystemExit, match="0"):
        cli.main(["--version"])
    assert capsys.readouterr().out == f"ensue {version('ensue')}\n"


def test_run_hands_every_argument_to_snakemake(monkeypatch):
    monkeypatch.setattr(os, "execv", lambda program, command: sys.exit(command))
    arguments = ["--version", "--config", "a=b c", "--", "table.csv"]
    with pytest.raises(SystemExit) as exit:
        cli.main(["run", *arguments])
    assert exit.value.code[-len(arguments) :] == arguments
    assert exit.value.code[:5] == [sys.executable, "-m", "snakemake", "--snakefile", str(ROOT / "Snakefile")]


def listed(capsys, *arguments):
    assert cli.main(["list", *arguments]) == 0
    return {line.split()[0]: " ".join(line.split()[1:]) for line in capsys.readouterr().out.splitlines()}


def test_a_new_study_lists_its_own_tables_first(elsewhere, capsys):
    assert cli.main(["init"]) == 0
    capsys.readouterr()
    tables = listed(capsys)
    assert next(iter(tables)) == "results/comparison/table.csv"
    assert {name.split("/")[1] for name in tables} == {"comparison", "mine"}
    tables = listed(capsys, "--all")
    assert next(iter(tables)) == "results/comparison/table.csv"
    assert tables["results/table5.csv"] == "Test accuracy (%) across languages"
    assert all(tables.values())
    assert not [name for name in tables if "-cues" in name]
    assert listed(capsys, "datasets")["mine"].startswith("stories en train dev test")
    assert "cs.rochester.edu" in listed(capsys, "datasets")["en"]
    assert listed(capsys, "models", "--config", "skip=gpt2")["gpt2"].startswith("likelihood Skipped")
    (elsewhere / "results/runs/a/b/seed-0/model").mkdir(parents=True)
    assert listed(capsys, "runs") == {"results/runs/a/b/seed-0": "model tested on nothing"}


def test_the_papers_tables_are_listed_without_a_study_or_once_they_are_built(elsewhere, capsys):
    assert "results/table5.csv" in listed(capsys)
    assert cli.main(["init"]) == 0
    capsys.readouterr()
    (elsewhere / "results/laptop/cloze").mkdir(parents=True)
    (elsewhere / "results/laptop/cloze/table5.csv").touch()
    assert listed(capsys, "--config", "preset=laptop")["results/table5.csv"].startswith("built")


def test_init_overwrites_nothing(elsewhere, capsys):
    (elsewhere / "stories.csv").write_text("mine")
    assert cli.main(["init"]) == 1
    assert "stories.csv is there already" in capsys.readouterr().err
    assert [(file.name, file.read_text()) for file in elsewhere.iterdir()] == [("stories.csv", "mine")]
