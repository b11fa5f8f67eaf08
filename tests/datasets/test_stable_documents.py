"""A change to some documents of a corpus leaves the others in their splits."""

import shutil
from pathlib import Path

import pytest

import ensue
import in_process
from ensue.records.items import read_items
from numbered_stories import talks_in, write_talks
from toys import plan

pytestmark = pytest.mark.slow


def build(**settings):
    """Return the pairs for training and for testing."""
    corpus = {"format": "jsonl", "path": "talks.jsonl", "language": "en", "distances": [5], **settings}
    config = {"corpora": {"talks": corpus}}
    dataset = plan(**config).catalogue.corpora.by_name["talks"].dataset("FW+5")
    in_process.build(config, "results/talks/dataset/split.csv", dataset.file("test"))
    return [read_items(Path(dataset.file(split))) for split in ("train", "test")]


def divided(size):
    """Return the talks for training and for testing."""
    reading, settings = ensue.Reading(ensue.Segmenter("en")), ensue.PassageSettings(size=size, distances=(5,))
    documents = ensue.select_documents(
        ensue.document_reader("jsonl")("talks.jsonl", reading), reading, settings
    )
    items = ensue.build_dataset(documents, "en", settings).items
    return talks_in(items["FW+5", "train"]), talks_in(items["FW+5", "test"])


@pytest.mark.parametrize("size", ["max", 300])
def test_documents_without_ids_stay_when_one_before_them_comes_or_goes(elsewhere, size):
    write_talks("talks.jsonl", range(60))
    train, test = divided(size)
    for numbers in (range(1, 60), [99, *range(60)]):
        write_talks("talks.jsonl", numbers)
        new_train, new_test = divided(size)
        assert len(train & new_test | test & new_train) <= 1
        assert len((test ^ new_test) - {0, 99}) <= 1


def test_the_given_file_of_ids_freezes_a_corpus(elsewhere, capsys):
    write_talks("talks.jsonl", range(40))
    before = build()
    shutil.copy("results/talks/dataset/split.csv", "ids.csv")
    write_talks("talks.jsonl", [*range(100, 130), *range(40)])
    frozen = {"split": {"ids": "ids.csv"}}
    assert build(**frozen) == before
    Path("ids.csv").write_text(Path("ids.csv").read_text().replace(",train,", ",test,", 5))
    assert len(talks_in(build(**frozen)[1])) == len(talks_in(before[1])) + 5
    write_talks("talks.jsonl", range(1, 40))
    with pytest.raises(SystemExit):
        build(**frozen)
    assert "ids.csv lists documents that the corpus lacks (1)" in capsys.readouterr().err
