"""`ensue status` and the report, on studies that are built in this process."""

import shutil
from pathlib import Path

import pytest

from ensue.cli import main
from ensue.errors import EnsueError
from ensue.execution.job_records import record_file
from ensue.models import hardware
from ensue.records.files import read_json, write_json
from ensue.records.stages import Version, declared
from ensue.scoring import load_run
from in_process import build
from small_study import TABLE, write_stories, write_study
from tiny_models import change_weights

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("one_thread")]

REPORT = "results/laptop/report.html"


@pytest.fixture
def config(elsewhere):
    return write_study(elsewhere, ["ngram", "frozen"]) | {"skip": ["audit-encoder"]}


@pytest.fixture
def status(capsys):
    def lines(config, *arguments):
        write_json(Path("config/config.yaml"), config)
        capsys.readouterr()
        code = main(["status", *arguments])
        said = dict(line.split(maxsplit=1) for line in capsys.readouterr().out.splitlines())
        assert code == any(line != "current" for line in said.values())
        return said

    return lines


def stages(jobs):
    return sorted(job.stage_with_kind for job in jobs if job.stage in ("encode", "train", "predict"))


def swap_answers(config, _):
    config["stories"]["mine"]["columns"] |= {"right": "Bad", "wrong": "Good"}


CHANGES = {
    "columns.right of results/datasets/mine/test.jsonl was 'Good', and is now 'Bad'": swap_answers,
    "dev.csv has changed": lambda *_: write_stories("dev.csv", 8, 7),
    "the model ./tiny has changed": lambda *_: change_weights(Path("tiny"), 1),
    "layers=2); own stories": lambda config, _: config["models"]["frozen"].update(layers=1),
    "the stage predict/overlap was corrected: it miscounted": lambda _, patch: patch.setitem(
        declared("predict").kinds, "overlap", Version(99, "it miscounted")
    ),
    "mine/dev.jsonl was changed after it was made": lambda *_: Path(
        "results/datasets/mine/dev.jsonl"
    ).write_text(""),
    "dev.jsonl has no record": lambda *_: record_file("results/datasets/mine/dev.jsonl").write_text(""),
}


@pytest.mark.parametrize("cause", CHANGES)
def test_status_and_the_report_name_a_change_until_the_table_is_built_again(
    config, status, monkeypatch, cause
):
    build(config, TABLE)
    assert status(config) == {TABLE: "current"}
    CHANGES[cause](config, monkeypatch)
    before = {file: file.read_bytes() for file in Path("results").rglob("*") if file.is_file()}
    said = status(config)[TABLE]
    assert said.startswith("stale: ")
    assert cause in said
    assert {file: file.read_bytes() for file in Path("results").rglob("*") if file.is_file()} == before
    if "changed after" not in cause:
        build(config, REPORT)
        section = Path(REPORT).read_text().partition('<section id="scores/table">')[2].partition("<table")[0]
        assert f"<b>Stale:</b> {said.removeprefix('stale: ')}" in section.replace("&#39;", "'")
    build(config, TABLE)
    assert status(config) == {TABLE: "current"}
    build(config, REPORT)
    assert "Stale" not in Path(REPORT).read_text()


def test_a_writers_file_that_is_removed_or_added_is_named_as_text(elsewhere, config, status):
    Path("writers").mkdir()
    for seed, name in enumerate(["Ani", "<Budi>"]):
        write_stories(f"writers/{name}.csv", 20, seed)
    stories = {"path": "writers", "language": "en", "columns": config["stories"]["mine"]["columns"]}
    config = {"stories": {"mine": stories}, "tables": {"scores": {"test": ["mine"], "models": ["ngram"]}}}
    config["skip"] = ["audit-encoder"]
    build(config, TABLE)
    Path("writers/<Budi>.csv").rename("Budi.csv")
    assert status(config) == {TABLE: "stale: writers/<Budi>.csv was removed"}
    build(config, REPORT)
    assert "writers/&lt;Budi&gt;.csv was removed" in Path(REPORT).read_text()
    build(config, TABLE)
    Path("Budi.csv").rename("writers/Budi.csv")
    assert status(config) == {TABLE: "stale: writers/Budi.csv is new"}


@pytest.mark.parametrize(
    "cleared", ["results/features", "results/datasets", "results/runs", "resources", "tiny"]
)
def test_what_is_cleared_away_to_save_disk_leaves_a_table_current(config, status, cleared):
    build(config, TABLE)
    shutil.rmtree(cleared)
    assert status(config) == {TABLE: "current"}
    write_stories("test.csv", 8, 7)
    assert status(config) == {TABLE: "stale: test.csv has changed"}


def test_other_weights_show_without_the_models_record(config, status):
    build(config, TABLE)
    shutil.rmtree("resources")
    change_weights(Path("tiny"), 1)
    assert "resources/models/tiny" in status(config)[TABLE]


def test_a_study_whose_paths_are_whole_may_move_to_another_home(elsewhere, status, monkeypatch):
    def config_in(home):
        monkeypatch.setenv("HOME", str(home))
        monkeypatch.chdir(home / "study")
        files = {"train": "~/train.csv", "dev": "../dev.csv", "test": str(home / "study/test.csv")}
        return {**config, "stories": {"mine": {**config["stories"]["mine"], **files}}}

    (elsewhere / "ani/study").mkdir(parents=True)
    config = write_study(elsewhere / "ani", ["ngram"]) | {"models": {}}
    shutil.move(elsewhere / "ani/test.csv", elsewhere / "ani/study")
    build(config_in(elsewhere / "ani"), TABLE, "results/datasets/mine/train.jsonl")
    assert (
        build(
            config_in((elsewhere / "ani").rename(elsewhere / "budi")),
            TABLE,
            "results/datasets/mine/train.jsonl",
        )
        == []
    )


def test_a_setting_that_a_later_release_adds_trains_nothing(config):
    training = next(job for job in build(config, TABLE) if job.stage_with_kind == "train/frozen")
    record = read_json(record_file(training.outputs[0]))
    del record["job"]["params"]["settings"]["strengths"]
    write_json(record_file(training.outputs[0]), record)
    assert build(config, TABLE) == []
    del record["job"]["params"]["settings"]["layers"]
    write_json(record_file(training.outputs[0]), record)
    assert "train/frozen" in stages(build(config, TABLE))


def test_skipping_a_configuration_encodes_and_trains_nothing(config):
    kept = {"preset": "demo", "models": {"xlmr": {"checkpoint": "./tiny"}}}
    others = [
        "wiki",
        "ted-es",
        "baseline",
        "FW-10",
        "FW-5",
        "FW+10",
        "BW-10",
        "BW-5",
        "BW+5",
        "BW+10",
        "BW_OUT",
    ]
    build({**kept, "skip": others}, "results/coherence/table7.csv")
    assert stages(build({**kept, "skip": [*others, "FW+5"]}, "results/coherence/table7.csv")) == []


def test_each_preset_and_each_copy_has_its_line(config, status):
    config["tables"]["scores"]["models"] = ["ngram"]
    build({**config, "preset": "demo"}, TABLE)
    write_stories("test.csv", 8, 7)
    build(config, "results/laptop/scores/table.csv")
    said = status(config)
    assert said.pop("results/laptop/scores/table.csv") == "current"
    assert said.pop(TABLE).endswith("predictions/mine.jsonl has changed")
    assert not said
    shutil.rmtree("results/demo")
    assert "is a copy of a result that has changed or is gone" in status(config)[TABLE]
    build(config, TABLE)
    assert status(config) == {TABLE: "current"}
    assert "the setting" in status(config, "--config", "skip=ngram")[TABLE]
    Path("more.yaml").write_text("stories: {mine: {test: nowhere.csv}}")
    assert "nowhere.csv does not exist" in status(config, "--configfile", "more.yaml")[TABLE]
    assert status({}) == {TABLE: "stale: the configuration no longer has it"}


def test_a_newer_format_is_refused_and_kept(config):
    build(config, TABLE)
    file = record_file("results/datasets/mine/dev.jsonl")
    write_json(file, {"format": 99, "job": "anything"})
    with pytest.raises(EnsueError, match="newer Ensue"):
        build(config, TABLE)


def on_a_node(monkeypatch, precision):
    monkeypatch.setattr(hardware, "_native", lambda *_: precision)


def precisions(jobs):
    records = (read_json(record_file(job.outputs[0]))["job"] for job in jobs if job.version)
    return {
        record["environment"]["auto_precision"]
        for record in records
        if record["stage"].startswith(("encode", "predict/fine"))
    }


def test_every_job_of_a_run_computes_in_the_precision_of_its_first(elsewhere, monkeypatch):
    config = write_study(elsewhere, ["frozen", "tuned"])
    on_a_node(monkeypatch, "bf16")
    build(config, TABLE)
    write_stories("test.csv", 8, 7)
    on_a_node(monkeypatch, "fp32")
    done = build(config, TABLE)
    assert stages(done) == ["encode/frozen", "predict/finetune", "predict/frozen"]
    assert precisions(done) == {"bf16"}
    run = load_run(next(Path("results/runs").glob("frozen*/*/*")))
    used, check = [], hardware._checked
    monkeypatch.setattr(hardware, "_checked", lambda precision: used.append(precision) or check(precision))
    run.score(["he"], ["good", "bad"])
    assert set(used) == {"bf16"}


def test_a_node_that_cannot_follow_says_so(config, monkeypatch, capsys):
    build(config, TABLE)
    next(Path("results/provenance/precisions").iterdir()).write_text("fp16\n")
    monkeypatch.setattr(hardware.torch.cuda, "is_available", lambda: False)
    with pytest.raises(SystemExit):
        build(config, TABLE)
    assert "computed in fp16, which this machine cannot" in capsys.readouterr().err


def test_a_head_is_refused_once_the_models_record_names_other_weights(config):
    build(config, TABLE)
    change_weights(Path("tiny"), 1)
    build(config, str(next(Path("resources/models").iterdir())))
    with pytest.raises(EnsueError, match="has changed since this run learnt"):
        load_run(next(Path("results/runs").glob("frozen*/*/*"))).score(["he"], ["good", "bad"])
