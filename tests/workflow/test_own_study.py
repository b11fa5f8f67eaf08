"""A language that the code has never heard of, from files to tables by configuration alone."""

import csv
import os
import random

import pytest

pytestmark = pytest.mark.slow

# Model-written sentences in Chichewa. "Bambo" is shortened to "Bmb." to give the splitter something new.
PEOPLE = ["Bmb. Phiri", "Bmb. Banda", "Chikondi", "Mphatso", "Tiyamike", "Kondwani"]
DEEDS = ["anagula", "anaphika", "anagulitsa", "anabweretsa", "anaona", "anatenga"]
THINGS = ["nsomba", "chimanga", "nthochi", "mbatata", "nyemba", "mango", "mpunga", "mazira"]
COLUMNS = {"context": ["Choyamba", "Chachiwiri"], "right": "Zoona", "wrong": "Zabodza", "id": "Nambala"}


def sentence(rng):
    return f"{rng.choice(PEOPLE)} {rng.choice(DEEDS)} {rng.choice(THINGS)} {rng.randrange(10**6)}."


def write_stories(path, ids, rng):
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        rows = [[id, *(sentence(rng) for _ in range(4))] for id in ids]
        csv.writer(file, delimiter=";").writerows(
            [["Nambala", "Choyamba", "Chachiwiri", "Zoona", "Zabodza"], *rows]
        )


@pytest.fixture
def study(project, tiny_bert):
    rng = random.Random(0)
    (project / "nkhani").mkdir()
    for number in range(6):
        text = " ".join(sentence(rng) for _ in range(24))
        (project / f"nkhani/{number}.txt").write_text(text, "utf-8")
    write_stories(project / "nthano.csv", [f"n{number}" for number in range(28)], rng)
    config = {
        "corpora": {"nkhani": {"format": "text", "path": "nkhani", "language": "ny", "models": ["tiny"]}},
        "stories": {"nthano": {"path": "nthano.csv", "language": "ny", "columns": COLUMNS}},
        "abbreviations": {"ny": ["Bmb."]},
        "passages": {"distances": [5]},
        "models": {"tiny": str(tiny_bert)},
    }
    project.configure(**config)
    return config


def test_a_small_corpus_gives_a_table_and_says_that_it_is_small(project, study):
    said = project.run("results/nkhani/table.csv", "--config", "skip=FW+5,BW+5,FW_OUT")
    assert "nkhani is too small for 8,800 pairs, so it gives" in said
    cell = project.cells("nkhani/table")["BW_OUT", "tiny", "f1"]
    assert (cell["status"], int(cell["n"]) > 0, 0 <= float(cell["value"]) <= 1) == ("substitute", True, True)
    assert "†" not in (project / "results/nkhani/table.md").read_text("utf-8")
    (documents,) = (project / "results/corpora").glob("*/documents.jsonl")
    assert 'Bmb."' not in documents.read_text("utf-8")


def test_stories_give_a_table_and_an_export(project, study):
    project.run("results/nthano/table.csv", "results/nthano/export/README.md", "--config", "skip=mbert,tiny")
    measured = {
        row: cell["n"] for (row, _, _), cell in project.cells("nthano/table").items() if cell["value"]
    }
    assert measured == {"s2": "4", "s1-s2": "4"}
    assert (project / "results/nthano/export/lm_eval/ensue_nthano.yaml").exists()


def test_a_translation_of_the_training_stories_is_refused_before_training(project, study):
    write_stories(project / "other.csv", [f"n{number}" for number in range(28)], random.Random(1))
    study["stories"]["other"] = {"test": "other.csv", "language": "tum", "columns": COLUMNS}
    tables = {"across": {"models": ["tiny"], "train": ["nthano"], "test": ["other"]}}
    project.configure(**study, tables=tables, skip=["audit-encoder"])
    assert "test items of other leak from what nthano" in project.run("results/across/table.csv", fails=True)
    assert not list((project / "results").glob("runs/*/*/*/model/run.json"))


def test_a_test_set_alone_gives_a_table_an_audit_an_export_and_a_report(project, study):
    study["stories"]["nthano"] = {"test": "nthano.csv", "language": "ny", "columns": COLUMNS}
    project.configure(**study, skip=["bertscore"], audit={"encoder": study["models"]["tiny"]})
    products = ["table.csv", "audit.csv", "export/README.md", "generation.csv"]
    project.run(*(f"results/nthano/{name}" for name in products), "results/report.html")
    cells = project.cells("nthano/table")
    assert cells["s1-s2", "ngram", "accuracy"]["n"] == "28"
    assert "has no train set" in cells["s1-s2", "tiny", "accuracy"]["note"]
    assert "were cross-validated" in (project / "results/report.html").read_text("utf-8")


def test_files_are_judged_by_what_they_hold_and_not_by_their_dates(project, study):
    targets = ["results/datasets/nthano/test.jsonl", "results/nkhani/dataset/README.md"]
    project.run(*targets)
    files = [project / "nthano.csv", project / "nkhani/0.txt"]
    for file in files:
        file.touch()
    assert not project.jobs(*targets)
    for file in files:
        file.write_bytes(file.read_bytes().replace(b"Phiri", b"Mbewe"))
        os.utime(file, (0, 0))
    assert {"split_stories", "read_corpus"} <= set(project.jobs(*targets))


def test_the_paper_preset_does_not_reuse_features_that_may_be_inexact(project, study, tiny_bert):
    frozen = {"kind": "frozen", "checkpoint": str(tiny_bert)}
    models = {"tiny": frozen, "exact": {**frozen, "precision": "fp32"}}
    project.configure(**{**study, "corpora": {}, "models": models}, tables={"t": {"test": ["nthano"]}})
    request = ("results/t/table.csv", "--config", "skip=mbert")
    project.run(*request)
    assert project.jobs(*request) == {}
    jobs = project.jobs(*request, "preset=paper")
    assert (jobs["encode"], jobs["train"]) == (2, 1)
