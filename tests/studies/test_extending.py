"""A study, a scorer and a sampler are each one file. These are the examples of docs/guides/extending.md."""

import csv
import re
import shutil
from pathlib import Path

import pytest

import in_process
from ensue import load_run
from ensue.errors import EnsueError
from ensue.records.items import read_items
from toys import ROOT, plan

pytestmark = pytest.mark.slow

PAGE = (ROOT / "docs/guides/extending.md").read_text()
EXAMPLES = dict(re.findall(r'```\w+ title="(\S+)"\n(.*?)```', PAGE, re.S))
STUDY, SCORER, SAMPLER = "config/studies/fables.yaml", "scorers/length.py", "samplers/neighbour.py"
TABLE = "results/fables/transfer.csv"
DEMO = {"preset": "demo"}


def write(name, *changes):
    text = EXAMPLES[name]
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


def values(table):
    with Path(table).with_suffix(".cells.csv").open() as file:
        return {(row["row"], row["column"]): row for row in csv.DictReader(file)}


@pytest.fixture(autouse=True)
def fables(elsewhere):
    shutil.copytree(ROOT / "resources/demo/stories/en", "fables")


def test_a_third_study_with_its_own_dataset_is_one_file(tiny_bert):
    write(STUDY)
    models = {"mbert": {"checkpoint": str(tiny_bert), "layers": 1}}
    config = {**DEMO, "models": models, "skip": ["audit-encoder"]}
    assert {TABLE, "results/fables/audit.csv"} <= set(plan(**config).targets())
    done = in_process.build(config, TABLE, "results/report.html")
    cells = values(TABLE)
    assert list(cells) == [(row, column) for row in ("overlap", "mBERT") for column in ("fables", "ID")]
    assert {(bool(cell["value"]), cell["status"]) for cell in cells.values()} == {(True, "substitute")}
    assert {job.wildcards["dataset"] for job in done if job.stage == "check_apart"} == {"fables", "demo-id"}
    assert "Accuracy (%) after training on fables" in Path("results/report.html").read_text()


def test_a_built_in_dataset_is_checked_for_leaks_unless_declared_disjoint():
    shutil.copy("fables/train.csv", "fables/test.csv")
    write(STUDY)
    with pytest.raises(SystemExit):
        in_process.build(DEMO, "results/datasets/fables/apart/fables.json")
    write(STUDY, ("task: stories", "task: stories\ndisjoint: [[fables]]"))
    assert list(plan(**DEMO).request.leak_checks) == ["results/datasets/demo-id/apart/fables.json"]


def test_a_study_of_pairs_may_bring_a_corpus():
    corpus = f"{{format: subtitles, language: en, path: '{ROOT}/resources/demo/corpora/talks-en'}}"
    Path("config/studies").mkdir(parents=True)
    Path("config/studies/talks.yml").write_text(
        f"task: pairs\ncorpora: {{spoken: {corpus}}}\n"
        "tables: {f1: {title: F1, metrics: [f1], all: {model: xlmr, train: [spoken], test: spoken},"
        " rows: {far: {configuration: FW_OUT}}, columns: {EN: {}}}}"
    )
    scripts = [job.stage for job in plan(**DEMO).jobs.behind(["results/talks/f1.csv"])]
    assert {"read_corpus", "pair_passages", "encode", "train", "score_table"} <= set(scripts)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (("model: ngram", "model: ngarm"), "fables/transfer, overlap / fables: no model is called 'ngarm'"),
        (("test: id", "test: ted-en"), "no dataset of stories is called 'ted-en'"),
        (("all: {train: [fables]}", ""), "mBERT / fables: give its 'train'"),
        (("metrics: [accuracy]", "metrics: [bleu]"), "fables/transfer.metrics: There is no metric 'bleu'"),
        (
            ("metrics: [accuracy]", "metrics: [f1]"),
            "The metric f1 is for pairs, and this test set holds stories",
        ),
        (("{file: fables/dev.csv}", "{source: fables/dev.csv}"), "no source is called 'fables/dev.csv'"),
        (("stories:\n  fables:", "stories:\n  id:"), "Two entries under config/studies and"),
        (("language: en", "language: english"), "Did you mean 'en'"),
    ],
)
def test_a_fault_in_a_study_is_named(change, message):
    write(STUDY, change)
    with pytest.raises(EnsueError, match=re.escape(message)):
        plan(**DEMO)


def test_a_file_that_states_no_task_is_announced_and_not_read():
    write(STUDY, ("task: stories", ""))
    Path("config/studies/list.yaml").write_text("- another tool's")
    planned = plan(**DEMO)
    assert TABLE not in planned.targets()
    assert f"{STUDY} is not read: its `task` is not stories, pairs or texts." in planned.announcements()


def test_a_name_of_the_users_hides_a_dataset_file():
    Path("config/datasets").mkdir(parents=True)
    Path("config/datasets/new.yaml").write_text(EXAMPLES[STUDY].partition("tables:")[0])
    assert plan().catalogue.datasets["fables"].splits == ("train", "dev", "test")
    own = plan(stories={"fables": {"test": "fables/dev.csv", "language": "en"}}).catalogue.datasets["fables"]
    assert (own.folder, own.splits) == ("fables", ("test",))


def test_a_scorer_is_one_module_and_an_edit_to_it_is_seen():
    write(SCORER)
    table = "results/t/table.csv"
    config = {
        **DEMO,
        "models": {"long": {"kind": "length"}},
        "tables": {"t": {"test": ["en"], "models": ["long"]}},
    }
    in_process.build(config, table)
    stories = read_items(Path("results/datasets/demo-en/test.jsonl"))
    gaps = [
        len(each.candidates[each.labels.index(1)]) - len(each.candidates[each.labels.index(0)])
        for each in stories
    ]
    cell = values(table)["long", "en"]
    assert float(cell["value"]) == pytest.approx(100 * sum(gap > 0 for gap in gaps) / len(gaps), abs=0.01)
    assert cell["setup"].startswith("the longest candidate, in characters")
    [run] = Path("results/runs").glob("*/*/*")
    assert load_run(run).score(["A."], ["Yes.", "No."]) == (4, 3)
    assert in_process.build(config, table) == []

    write(SCORER, ("len(units(text))", "-len(units(text))"))
    in_process.build(config, table)
    shorter = 100 * sum(gap < 0 for gap in gaps) / len(gaps)
    assert float(values(table)["long", "en"]["value"]) == pytest.approx(shorter, abs=0.01)
    with pytest.raises(EnsueError, match=r"models\.long\.unit: 'lines' is not one of"):
        plan(models={"long": {"kind": "length", "unit": "lines"}})


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (("KIND = {", "KIND = dict() | {"), "write KIND as a plain value"),
        (("class ", "klass "), "scorers/length.py, line"),
        (('"setup"', '"set_up"'), "KIND: no trait is called 'set_up'. Did you mean 'setup'"),
    ],
)
def test_a_fault_in_a_scorer_is_named_once_it_is_used(change, message):
    write(SCORER, change)
    assert plan().tables
    with pytest.raises(EnsueError, match=message):
        plan(models={"long": {"kind": "length"}})


def test_a_sampler_is_one_module_and_an_edit_to_it_is_seen():
    write(SAMPLER)
    config = {
        **DEMO,
        "stories": {"mine": {"test": "fables/test.csv", "language": "en", "negatives": "neighbour"}},
    }
    file = "results/datasets/mine/test.jsonl"
    for step in (1, 2):
        write(SAMPLER, ("at - 1", f"at - {step}"))
        in_process.build(config, file)
        stories = read_items(Path(file))
        right, wrong = ([each.candidates[each.labels.index(label)] for each in stories] for label in (1, 0))
        assert wrong == right[-step:] + right[:-step]
    assert plan(**config).catalogue.datasets["mine"].deviation.endswith("with neighbour wrong endings")
    with pytest.raises(EnsueError, match="no sampler for pairs is called 'neighbour'"):
        plan(corpora={"wiki-it": {"negatives": "neighbour"}})
