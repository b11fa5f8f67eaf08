import shutil
from pathlib import Path

import pytest
import yaml

from ensue import cli
from ensue.execution.contents import content_of
from ensue.execution.job_records import JobRecord
from in_process import build, jobs_of

pytestmark = pytest.mark.slow

TABLE = "results/main/table.csv"


@pytest.fixture
def config(elsewhere, monkeypatch):
    """Two files of answers have been scored, each as a run. Only one preset is planned, to save time."""
    monkeypatch.setattr("ensue.studies.orphans.PRESETS", ("laptop",))
    rows = "".join(f"s{n},First a{n}.,Again a{n}.,Then x{n}.\n" for n in range(4))
    Path("mine.csv").write_text(f"id,S1,Good,Bad\n{rows}")
    Path("answers.csv").write_text("id,choice\n" + "".join(f"s{n},0\n" for n in range(4)))
    columns, files = {"context": "S1", "right": "Good", "wrong": "Bad"}, {"mine": "answers.csv"}
    config = {
        "stories": {"mine": {"test": "mine.csv", "language": "en", "columns": columns}},
        "models": {
            "new": {"kind": "predictions", "files": files},
            "old": {"kind": "predictions", "files": files, "measure": "acc_norm"},
        },
        "tables": {"main": {"test": ["mine"]}},
    }
    config["tables"]["main"]["models"] = ["new", "old"]
    build(config, TABLE)
    del config["models"]["old"]
    config["tables"]["main"]["models"] = ["new"]
    return config


def clean(config, capsys, *options):
    Path("study.yaml").write_text(yaml.safe_dump(config))
    capsys.readouterr()
    assert cli.main(["clean", *options, "--configfile", "study.yaml"]) == 0
    out, err = capsys.readouterr()
    return [line.split()[-1] for line in out.splitlines()], err


def stored(name, **params):
    Path(name).parent.mkdir(parents=True)
    Path(name).write_text("numbers")
    JobRecord("any", [name], {}, params, {}, made={name: content_of(name)}).write()
    return name


def test_a_run_goes_once_no_built_table_needs_it_and_only_when_asked(config, capsys):
    [old] = Path("results/runs").glob("old-*/*/*")
    listed, note = clean(config, capsys, "--delete")
    assert listed == []
    assert "results/laptop/main/table.csv" in note

    build(config, TABLE)
    features = stored("results/features/gone/mine/test.npz")
    assert clean(config, capsys)[0] == [features, str(old)]
    assert (old / "model").is_dir()

    (old / "notes.txt").write_text("Mine.")
    clean(config, capsys, "--delete")
    assert [file.name for file in old.iterdir()] == ["notes.txt"]
    assert not Path("results/features").exists()
    assert build(config, TABLE) == []


def test_what_a_user_changed_named_linked_paid_for_or_renamed_stays(config, capsys):
    shutil.rmtree("results/main")
    shutil.rmtree("results/laptop")
    config["models"]["renamed"] = config["models"].pop("new")
    [named] = Path("results/runs").glob("old-*/*/*/predictions/mine.jsonl")
    config["models"]["theirs"] = {"kind": "predictions", "files": {"mine": f"./{named}"}}
    config["tables"]["main"]["models"] = ["renamed"]
    Path(stored("results/features/edited/mine/test.npz")).write_text("other numbers")
    stored("results/features/linked/mine/test.npz")
    shutil.move("results/features/linked", "shared")
    Path("results/features/linked").symlink_to(Path("shared").absolute())
    stored("results/runs/gpt-prompt-1/untrained/seed-0/model", settings={"kind": "prompt", "model": "gpt"})
    assert clean(config, capsys)[0] == []


def test_the_run_of_an_own_scorer_that_asks_a_server_stays(elsewhere, capsys):
    Path("scorers").mkdir()
    Path("scorers/served.py").write_text('KIND = {"setup": "served", "network": True}')
    stored("results/runs/paid-served-1/untrained/seed-0/model", settings={"kind": "served"})
    stored("results/runs/free-overlap-1/untrained/seed-0/model", settings={"kind": "overlap"})
    assert clean({}, capsys)[0] == ["results/runs/free-overlap-1/untrained/seed-0"]


def test_another_presets_run_stays(elsewhere, capsys):
    trainings = [
        {job.outputs[0] for job in jobs_of({"preset": each}).of_stage("train")}
        for each in ("paper", "laptop")
    ]
    stored(min(trainings[0] - trainings[1]))
    assert clean({}, capsys)[0] == []


def test_nothing_is_deleted_while_the_workflow_runs(elsewhere, capsys):
    Path(".snakemake/locks").mkdir(parents=True)
    Path(".snakemake/locks/0.output.lock").touch()
    assert cli.main(["clean", "--delete"]) == 1
    assert "running" in capsys.readouterr().err
