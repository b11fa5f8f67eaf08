import json
import re
import shutil
import sys

import pytest
from joblib import cpu_count

pytestmark = pytest.mark.slow

TABLE = "results/table5.csv"
PACKAGE = "workflow/scripts/ensue"


def test_table5_is_built_once_and_rebuilt_only_where_something_changed(project, tiny_bert):
    config = {
        "preset": "demo",
        "skip": ["en", "en-to-id"],
        "models": {"mbert": {"checkpoint": str(tiny_bert)}},
    }
    project.configure(**config)
    output = project.run(TABLE)
    assert "Ensue, preset demo" in output
    assert f"Provided cores: {cpu_count()}" in output
    cells = project.cells("table5")
    assert [place[:2] for place, cell in cells.items() if cell["value"]] == [("ID", "ID"), ("EN'", "ID")]
    lines = next((project / "results/runs").glob("*/demo-id/*/predictions/*")).read_text().splitlines()
    scores = [(line["score"], line["label"]) for line in map(json.loads, lines)]
    right = sum(max(scores[at : at + 2])[1] for at in range(0, 40, 2))
    assert float(cells["ID", "ID", "accuracy"]["value"]) == right * 5
    for folder in ("demo/cloze", "demo", "cloze"):
        assert (project / f"results/{folder}/table5.tex").read_bytes() == (
            project / "results/table5.tex"
        ).read_bytes()

    project.edit(f"{PACKAGE}/models/scorers/frozen.py", "is too small", "is too little")
    project.edit(f"{PACKAGE}/records/files.py", "Could not write", "Cannot write")
    project.edit(f"{PACKAGE}/stages/features.py", "    encode_items(", "    pass\n    encode_items(")
    project.edit("workflow/scripts/run_stage.py", "run_job(", "pass\nrun_job(")
    assert project.jobs("--config", f"mirror={project.folder}", "--", TABLE) == {}

    tables = {"score_table": 1, "copy_table": 3}
    project.edit("resources/demo/stories/id/test.csv", "Kalimat-1", "kalimat-1")
    assert project.jobs(TABLE) == {"story_split": 1, "encode": 1, "predict": 2, **tables}
    assert project.count(project.run(TABLE)) == {"story_split": 1, **tables}

    project.raise_version("train/frozen", "it chose badly")
    assert "2 jobs run again, as the stage train/frozen was corrected: it chose badly." in project.run(
        "-n", TABLE
    )
    assert project.jobs(TABLE) == {"train": 2, "predict": 2, **tables}
    project.run(TABLE, "--touch")
    assert project.jobs(TABLE) == {}
    assert project.count(project.run(TABLE, "--forcerun", "train")) == {"train": 2, "predict": 2, **tables}


def test_the_paper_preset_plans_21_trainings_on_gpus(project):
    (project / "resources/supplied").mkdir()
    for part in ("val", "test"):
        (project / f"resources/supplied/cloze_test_{part}__spring2016 - cloze_test_ALL_{part}.csv").touch()
    output = project.run("--dry-run", "--config", "preset=paper", "--", TABLE)
    resources = re.findall(r"^rule train:.*?resources: ([^\n]*)", output, re.M | re.S)
    assert len(resources) == 21
    assert all("gpu=1" in line and "mem_mb=" in line and "runtime=" in line for line in resources)


def test_a_misspelt_key_is_named_without_a_traceback(project):
    output = project.run("--config", "presets=demo", fails=True)
    assert "presets: unknown key. Did you mean 'preset'?" in output
    assert "Traceback" not in output


def test_comments_alone_are_a_configuration_and_a_repeated_key_is_none(project):
    for name in ("config/config.yaml", "more.yaml"):
        (project / name).write_text("# preset: demo\n")
    ensue = [sys.executable, "-c", "import sys, ensue.cli.run as l; l.run(sys.argv[1:])"]
    assert "preset laptop" in project.run("-n", TABLE, "--configfile", "more.yaml", program=ensue)
    assert "gives `models.a` twice" in project.run("-n", "--config", "models={a: x, a: y}", fails=True)
    (project / "more.yaml").write_text("skip: [en]\nskip: [id]\n")
    assert "gives `skip` twice" in project.run("-n", "--configfile", "more.yaml", fails=True)


def test_writers_files_become_a_dataset_and_a_new_writer_rebuilds_it(project):
    (project / "writers").mkdir()
    shutil.copy(project / "resources/demo/stories/id/train.csv", project / "writers/Ani.csv")
    project.configure(
        stories={"mine": {"path": "writers", "language": "id", "split": {"dev": 5, "test": 0.25}}}
    )
    target = "results/datasets/mine/train.jsonl"
    project.run(target)
    assert len((project / target).read_text().splitlines()) == 25
    shutil.copy2(project / "resources/demo/stories/id/test.csv", project / "writers/Budi.csv")
    project.run(target)
    assert len((project / target).read_text().splitlines()) == 40


def test_a_supplied_file_is_used_and_never_touched(project, mirror):
    shutil.copytree(mirror / "storycloze", project / "resources/supplied")
    before = {file: file.stat().st_mtime_ns for file in (project / "resources/supplied").iterdir()}
    project.run("--forceall", "results/datasets/en/dev.jsonl", "results/datasets/en/test.jsonl")
    assert len((project / "results/datasets/en/dev.jsonl").read_text().splitlines()) == 188
    assert {file: file.stat().st_mtime_ns for file in before} == before


def test_a_failed_job_fails_again_instead_of_leaving_the_old_table_as_finished(project):
    files = {split: f"resources/demo/stories/id/{split}.csv" for split in ("train", "dev", "test")}
    project.configure(stories={"id": {**files, "language": "id"}})
    target = "results/laptop/cloze/counts.csv"
    project.run(target)
    project.configure(
        stories={
            "id": {**files, "language": "id", "columns": {"context": ["no"], "right": "a", "wrong": "b"}}
        }
    )
    for _ in range(2):
        assert "rule story_split" in project.run(target, fails=True)


def test_another_presets_table_names_the_setting(project):
    assert "Add --config preset=demo" in project.run("results/demo/table5.csv", fails=True)


def test_the_validation_file_is_no_test_file(project, mirror):
    shutil.copytree(mirror / "storycloze", project / "resources/supplied")
    test, validation = sorted((project / "resources/supplied").iterdir())
    test.unlink()
    shutil.copy(validation, test)
    assert "not those of the released test set" in project.run("results/datasets/en/test.jsonl", fails=True)
