"""A split that an earlier release dealt and stored does not move."""

import json
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import in_process
from ensue.execution.job_records import record_file, stored_record
from ensue.records.items import SPLITS, read_items, write_items
from ensue.studies.targets import BUNDLE
from numbered_stories import COLUMNS, members, rows_of, talks_in, write_rows, write_talks
from released import unpack
from toys import ROOT

pytestmark = pytest.mark.slow

# The last release that dealt all stories anew whenever one changed.
EARLIER = "8f5cd8f"
SIZES = {"dev": 0.1, "test": 0.5}
# The sizes leave some writers over, and no whole number of writers meets them.
APART = {"train": 30, "dev": 15, "test": 15, "writers_apart": True}
STORIES = {
    "plain": {"path": "plain.csv", "split": SIZES},
    "named": {"path": "named.csv", "split": SIZES, "negatives": "length_matched"},
    "apart": {"path": "writers", "split": APART},
    "misread": {"path": "misread.csv", "split": SIZES},
}
CONFIG = {
    "stories": {
        name: {**spec, "language": "tr", "columns": COLUMNS, "models": ["ngram"]}
        for name, spec in STORIES.items()
    },
    "corpora": {
        "talks": {
            "format": "jsonl",
            "path": "talks.jsonl",
            "language": "en",
            "distances": [5],
        }
    },
}
BUILD = """
import json, sys, in_process
config = json.loads(sys.argv[1])
jobs = in_process.jobs_of(config)
pairing = [job for job in jobs.of_script("pair_passages") if "talks" in job.outputs[0]]
in_process.build(config, *(job.outputs[0] for job in [*jobs.of_script("split_stories"), *pairing]))
"""


def by_name(at, row):
    return f"story-{row[0]}"


def stored_files():
    return sorted(file for split in SPLITS for file in Path("results/datasets").glob(f"*/{split}.jsonl"))


def contents():
    return {file: file.read_bytes() for file in stored_files()}


def numbers():
    """The stories of each split in their order, and the documents of the corpus's."""
    return {
        file: (talks_in if "talks" in file.parent.name else members)(read_items(file))
        for file in stored_files()
    }


def test_an_upgrade_keeps_every_stored_split(project, elsewhere):
    released, rows = unpack(elsewhere / "released", EARLIER), rows_of(range(70))
    for folder in ("writers", "config"):
        Path(folder).mkdir()
    Path("config/config.yaml").write_text(json.dumps(CONFIG))
    write_rows("plain.csv", rows)
    write_rows("named.csv", rows, by_name)
    write_rows("misread.csv", rows, encoding="cp1254")
    for writer in range(9):
        write_rows(f"writers/{writer}.csv", rows_of(range(10 * writer, 10 * writer + 10)), lambda at, row: at)
    write_talks("talks.jsonl", range(40))
    code = {"PYTHONPATH": f"{released}/workflow/scripts:{released}/tests"}
    project.run(json.dumps(CONFIG), program=[sys.executable, "-c", BUILD], variables=code, cwd=elsewhere)
    before, places, targets = contents(), numbers(), list(map(str, stored_files()))
    assert "Ayþe" in Path("results/datasets/misread/test.jsonl").read_text("utf-8")
    layout = in_process.jobs_of(CONFIG, [BUNDLE]).making(BUNDLE).settings["layout"]

    snakemake = [sys.executable, "-m", "snakemake", "--snakefile", ROOT / "Snakefile", "--cores", "2"]
    project.run(*targets, program=snakemake, cwd=elsewhere)
    assert numbers() == places
    assert {file.parent.name for file, now in contents().items() if now != before[file]} == {"misread"}
    kept = {str(file) for file in Path("splits").iterdir()}
    assert len(kept) == 5
    assert kept <= set(layout["data"])
    assert not in_process.build(CONFIG, *targets)

    for row in rows[:10]:
        row[1] += " indeed"
    write_rows("plain.csv", rows)
    write_rows("named.csv", rows, by_name)
    write_talks("talks.jsonl", [*range(1, 40), 0])
    assert in_process.build(CONFIG, *targets)
    assert numbers() == places

    edited = contents()
    shutil.rmtree("results")
    in_process.build(CONFIG, *targets)
    assert contents() == edited

    # Other settings ask for another split.
    other = {"stories": {"plain": CONFIG["stories"]["plain"] | {"split": SIZES | {"seed": 1}}}}
    test = Path("results/datasets/plain/test.jsonl")
    in_process.build(other, str(test))
    assert set(members(read_items(test))) != set(places[test])


def test_a_split_stays_that_was_dealt_from_other_groups(elsewhere):
    """Version 4 had today's report, but grouped the stories of a template by chance."""
    write_rows("plain.csv", rows_of(range(30)))
    config = {"stories": {"plain": CONFIG["stories"]["plain"]}}
    train, test = (Path(f"results/datasets/plain/{split}.jsonl") for split in ("train", "test"))
    in_process.build(config, str(test))
    assert not Path("splits").exists()

    in_train, in_test = read_items(train), read_items(test)
    write_items(train, [in_test[0], *in_train[1:]])
    write_items(test, [in_train[0], *in_test[1:]])
    replace(stored_record(record_file(str(train)))[1], version=4).write()
    before = contents()
    assert [job.stage for job in in_process.build(config, str(test))] == ["keep_split", "split_stories"]
    assert contents() == before
