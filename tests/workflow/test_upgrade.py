"""The guard of both promises: a study that the released code built opens whole under today's."""

import csv
import json
import re
import shutil
import sys

import pytest

from ensue.cli import main
from rating_sheets import fill
from released import unpack
from small_study import write_study
from tiny_models import change_weights
from toys import ROOT

pytestmark = pytest.mark.slow

SHEETS = "results/mine/sheets/choice.md"
TABLES = [f"results/{name}.csv" for name in ("scores/table", "talks/table", "mine/human_accuracy")]


def snakemake(checkout):
    options = ["--snakefile", checkout / "Snakefile", "--cores=1"]
    return [sys.executable, "-m", "snakemake", *options]


def contents(study):
    files = (file for name in ("results", "ratings") for file in (study / name).rglob("*") if file.is_file())
    return {file.relative_to(study): file.read_bytes() for file in files if "provenance" not in file.parts}


def values(table):
    """All but the setup, which is in words."""
    return [row[:-1] for row in csv.reader(table.decode().splitlines())]


def test_a_study_of_the_released_code_is_adopted_as_it_is(project, tmp_path, monkeypatch, capsys):
    released = unpack(tmp_path / "released")
    old, study = tmp_path / "old study", tmp_path / "moved"
    (old / "config").mkdir(parents=True)
    config = write_study(old)
    # The limit that was the default. Without it, the run gets a new name.
    config["models"]["tuned"]["candidate_tokens"] = 50
    shutil.copytree(released / "resources/demo/corpora/talks-en", old / "talks")
    config["corpora"] = {
        "talks": {"format": "subtitles", "path": "talks", "language": "en", "models": ["tuned"]}
    }
    config |= {"preset": "demo", "passages": {"distances": [5]}, "skip": ["FW+5", "BW+5", "BW_OUT"]}
    # It is tested on bundled stories too, whose paths change with Ensue's.
    config["tables"]["scores"] |= {"train": ["mine"], "test": ["mine", "en"]}
    (old / "config/config.yaml").write_text(json.dumps(config))
    project.run(SHEETS, program=snakemake(released), cwd=old)
    fill(
        min((old / "ratings/sheets/mine/choice").iterdir()),
        lambda row: {"answer": 1},
        old / "ratings/returned/a.xlsx",
    )
    project.run(*TABLES, SHEETS, program=snakemake(released), cwd=old)
    assert not list(old.glob("results/runs/*/talks*/*/model")), "The corpus's model should be a deleted one."

    shutil.copytree(old, study, ignore=shutil.ignore_patterns(".snakemake"), copy_function=shutil.copy)
    change_weights(old / "tiny", 1)
    before = contents(study)
    monkeypatch.chdir(study)
    assert main(["status"]) == 1
    lines = capsys.readouterr().out.splitlines()
    assert [line.split()[0] for line in lines] == sorted(TABLES)
    assert all(re.search(r"stale: the stage \S+ was corrected", line) for line in lines)
    output = project.run(*TABLES, SHEETS, program=snakemake(ROOT), cwd=study)
    assert "Adopted the results of" in output
    assert "as the stage story_split was corrected" in output
    # The stages of word overlap and of frozen encoders were corrected. Nothing is fine-tuned again.
    assert set(re.findall(r"^ +log: logs/train\w*/(\w+)", output, re.M)) == {"ngram", "frozen"}
    assert main(["status"]) == 0

    # Today's code gives the stored predictions and ratings the same values, and sets them in other ways.
    after = contents(study)
    changed = {name for name in before if after[name] != before[name] and "provenance" not in name.name}
    changed = {name for name in changed if name.name != "reading.json"}  # It now counts the text kept.
    changed = {name for name in changed if not any("-frozen-" in part for part in name.parts)}
    # Fine-tuned models' predictions now mark the items that were cut, and keep their scores.
    for name in [name for name in changed if name.parent.name == "predictions"]:
        old_scores, new_scores = (
            [json.loads(line)["score"] for line in files[name].splitlines()] for files in (before, after)
        )
        assert new_scores == pytest.approx(old_scores, abs=1e-4)
        changed.remove(name)
    assert {"".join(name.suffixes) for name in changed} <= {".csv", ".cells.csv", ".md", ".tex"}
    for name in (name for name in changed if name.suffixes == [".csv"]):
        assert values(after[name]) == values(before[name])
    capsys.readouterr()

    for run in study.glob("results/runs/*-f*/mine/seed-*"):
        assert (
            main(["score", str(run), "test.csv", "--columns", "{context: [A, B], endings: [Good, Bad]}"]) == 0
        )
        lines = map(json.loads, capsys.readouterr().out.splitlines())
        stored = map(json.loads, (run / "predictions/mine.jsonl").read_text().splitlines())
        scores = sorted(score for line in lines for score in line["scores"])
        assert scores == pytest.approx(sorted(line["score"] for line in stored), abs=0.02)

    change_weights(study / "tiny", 2)
    assert main(["status"]) == 1
    assert capsys.readouterr().out.count("stale: the model ./tiny has changed") == 2
