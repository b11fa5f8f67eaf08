"""Benchmarks, and the forms in which users bring their own."""

import csv
import gzip
import json
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pyarrow
import pyarrow.parquet
import pytest

import datasets
import in_process
from ensue.corpora.pair_tables import read_pair_table
from ensue.corpora.stories import read_stories
from ensue.datasets.derived import select
from ensue.errors import EnsueError
from ensue.records.items import read_items
from hub_server import serving_hub
from toys import pairs

pytestmark = pytest.mark.slow

ROWS = [
    {
        "topic": "Tea",
        "start": f"she boils {at} cups. he",
        "options": ["pours.", "sings.", "runs."],
        "key": at % 3,
    }
    for at in range(6)
]
COLUMNS = {"context": "{topic}: {start|capitalize}", "endings": "options", "answer": "key"}


def test_parquet_and_compressed_lines_give_the_same_items_through_a_template(tmp_path):
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(ROWS), tmp_path / "a.parquet")
    (tmp_path / "a.jsonl.gz").write_bytes(gzip.compress("\n".join(map(json.dumps, ROWS)).encode()))
    one, other = (read_stories(tmp_path / name, "en", COLUMNS) for name in ("a.parquet", "a.jsonl.gz"))
    assert one == other and one[1].context == ("Tea: She boils 1 cups. he",)
    assert [story.candidates[story.labels.index(1)] for story in one[:3]] == ROWS[0]["options"]


def test_ready_made_pairs_are_read_under_their_own_headers(tmp_path):
    file, columns = tmp_path / "a.tsv", {"context": "PROMPT", "candidate": "TARGET", "label": "CLASS"}
    file.write_text("PROMPT\tTARGET\tCLASS\nPiove.\tResto a casa.\t1\nNevica.\tIl treno parte.\t0\n")
    found = read_pair_table(file, "it", "after", columns)
    assert [(*each.context, *each.candidates, *each.labels) for each in found] == [
        ("Piove.", "Resto a casa.", 1),
        ("Nevica.", "Il treno parte.", 0),
    ]
    file.write_text("PROMPT\tTARGET\tCLASS\nPiove.\tResto a casa.\tforse\n")
    with pytest.raises(EnsueError, match="row 2: 'CLASS' must be 1 or 0"):
        read_pair_table(file, "it", "after", columns)


def test_a_family_has_a_column_for_each_language_a_mean_and_a_chance_row(mirror, elsewhere):
    tables = {"scores": {"test": ["xcopa"], "models": ["ngram"], "limit": 20}}
    cells = in_process.table({"mirror": str(mirror), "tables": tables})
    scores = {
        column: cell
        for (row, column, metric), cell in cells.items()
        if (row, metric) == ("ngram", "accuracy")
    }
    *languages, mean = scores.values()
    assert (
        len(languages) == 11 and {cell["n"] for cell in languages} == {"20"} and "20" in languages[0]["setup"]
    )
    assert float(mean["value"]) == pytest.approx(
        sum(float(cell["value"]) for cell in languages) / 11, abs=0.06
    )
    assert float(cells["chance", "xcopa-et", "accuracy"]["value"]) == 50
    endings = {
        item.context[0].split()[-1] for item in read_items(Path("results/datasets/xcopa-id/test.jsonl"))
    }
    assert endings == {"karena", "maka"}


def test_a_dataset_on_the_hub_is_loaded_by_name(elsewhere, monkeypatch):
    load = datasets.load_dataset
    monkeypatch.setattr(
        datasets,
        "load_dataset",
        lambda name, *more, **keys: load(f"hub/{name}", *more, **keys, cache_dir="cache"),
    )
    Path("hub/someone/tea").mkdir(parents=True)
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(ROWS), "hub/someone/tea/validation.parquet")
    entry = {"dataset": "someone/tea", "test": "validation", "language": "en", "columns": COLUMNS}
    with serving_hub(elsewhere / "models") as hub:
        hub.publish("someone/tea", {})
        in_process.build({"stories": {"tea": entry}}, "results/datasets/tea/test.jsonl")
    assert [len(item.candidates) for item in read_items(Path("results/datasets/tea/test.jsonl"))] == [3] * 6


def test_xstorycloze_stands_in_for_the_gated_validation_file(mirror, elsewhere):
    with next((mirror / "storycloze").glob("*val*")).open(encoding="utf-8") as file:
        rows = list(csv.reader(file))[1:]
    headers = [
        "story_id",
        *(f"input_sentence_{at}" for at in range(1, 5)),
        "sentence_quiz1",
        "sentence_quiz2",
    ]
    stories = [dict(zip(headers, row, strict=False), answer_right_ending=int(row[-1])) for row in rows[::-1]]
    (copy := Path("open/datasets/juletxara/xstory_cloze/en/train+eval.parquet")).parent.mkdir(parents=True)
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(stories), copy)
    assert "XStoryCloze" in in_process.plan(mirror="open").catalogue.datasets["en"].deviation
    splits = []
    for each in ("open", mirror):
        in_process.build({"mirror": str(each)}, "results/datasets/en/dev.jsonl")
        splits.append(read_items(Path("results/datasets/en/dev.jsonl")))
    assert splits[0] == splits[1] and len(splits[0]) == 188


def test_a_limit_keeps_the_share_of_each_label():
    items = [replace(pair, labels=(int(at % 10 == 0),)) for at, pair in enumerate(pairs(200))]
    assert Counter(item.labels for item in select(items, limit=20)) == {(0,): 18, (1,): 2}


def test_a_column_that_a_parquet_file_lacks_is_named_once(tmp_path):
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(ROWS), tmp_path / "a.parquet")
    with pytest.raises(EnsueError) as error:
        read_stories(tmp_path / "a.parquet", "en", COLUMNS | {"answer": "gold"})
    assert str(error.value).count("'gold'") == 1
