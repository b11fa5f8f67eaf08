import gzip
import json
import zipfile
from pathlib import Path

import pandas as pd
import pytest

import gated_digests
from ensue.corpora.stories import read_stories
from ensue.datasets.gated.recognition import Gate, digest_file
from ensue.errors import EnsueError
from ensue.records.items import Item, write_items
from ensue.reporting.description import examples
from ensue.reporting.table_files import read_table
from toys import ROOT

# These stand in for gated stories.
SUPPLIED = ROOT / "resources/demo/stories/en/test.csv"
SAVERS = {
    "a.csv": lambda frame, name: frame.to_csv(name, sep=";", encoding="utf-16"),
    "a.tsv": lambda frame, name: frame.map(str.upper).to_csv(name, sep="\t"),
    "a.csv.gz": lambda frame, name: Path(name).write_bytes(gzip.compress(frame.to_csv().encode())),
    "a.zip": lambda frame, name: frame.to_csv(name),
    "a.json": lambda frame, name: frame.to_json(name),
    "a.jsonl": lambda frame, name: Path(name).write_text(json.dumps("\n".join(frame.iloc[0]))),
    "a.txt": lambda frame, name: Path(name).write_text(" ".join(frame.iloc[0]).replace(" ", " \n ")),
    "b.txt": lambda frame, name: Path(name).write_text("\n".join(frame.iloc[0]).replace(".", "")),
    "a.html": lambda frame, name: frame.to_html(name),
    "a.xlsx": lambda frame, name: frame.to_excel(name),
    "a.parquet": lambda frame, name: frame.to_parquet(name),
}


@pytest.fixture(scope="module")
def gate():
    return Gate([str(SUPPLIED)])


@pytest.mark.parametrize("name", SAVERS)
def test_a_single_story_is_known_however_it_is_saved(gate, name, elsewhere):
    for source, is_gated in ((SUPPLIED, True), (SUPPLIED.with_name("dev.csv"), False)):
        SAVERS[name](pd.read_csv(source, dtype=str).iloc[3:4, ::-1], name)
        assert gate.holds_file(Path(name)) == is_gated


def test_sentences_of_different_stories_are_nobodys(gate):
    stories = read_stories(SUPPLIED, "en")
    own = Item("own", tuple(story.context[0] for story in stories), ("Yes.", "No."), (1, 0), "own", "en")
    assert gate.gated_ids([own, stories[0]]) == {stories[0].id}


def test_a_damaged_archive_is_named(gate, elsewhere):
    with zipfile.ZipFile("cut.zip", "w") as archive:
        archive.writestr("a.txt", "text")
    Path("cut.zip").write_bytes(Path("cut.zip").read_bytes()[:30])
    with pytest.raises(EnsueError, match=r"cut\.zip"):
        gate.holds_file(Path("cut.zip"))


def test_every_real_story_is_known_and_no_other(mirror, samples):
    gate, files = Gate(), sorted(mirror.glob("storycloze/*.csv"))
    for source, content in gated_digests.digests(files, samples / "rocstories_45000.csv").items():
        assert digest_file(source).read_bytes() == content
    for file in files:
        assert all(gate.gated_ids([story]) for story in read_stories(file, "en"))
    assert gate.holds_file(samples / "rocstories_45000.csv")
    assert not gate.holds_file(mirror / "indocloze/data_id/train-translate.csv")


def test_an_example_has_its_id_and_its_real_number_of_words(mirror, elsewhere):
    [story] = read_stories(next(mirror.glob("storycloze/*test.csv")), "en")[:1]
    write_items(Path("test.jsonl"), [story])
    source = {"files": {"test": "test.jsonl"}, "labels": {"status": "substitute", "setup": "own"}}
    layout = {"title": "Examples", "examples": ["any"], "parts": {"stories": source}}
    examples.write(Path("table.csv"), layout)
    grid, [cell] = read_table("table")
    assert [row[2] for row in grid.rows] == [f"{story.id} (gated text)", "(gated text)", "(gated text)"]
    assert cell.value == len(" ".join([*story.context, *story.candidates]).split())
