from pathlib import Path

import pytest

from ensue.corpora import wikipedia
from ensue.corpora.formats import subtitles, ted2020
from ensue.corpora.reading import Reading
from ensue.corpora.released_pairs import read_pairs, write_pairs
from ensue.corpora.segmentation import Segmenter
from ensue.datasets.passages.configurations import PAIR_SPLITS
from ensue.datasets.passages.document_selection import select_documents
from ensue.datasets.passages.pairs import build_dataset
from ensue.datasets.passages.settings import PassageSettings

DEMO = Path(__file__).parents[2] / "resources/demo/corpora"


def build(reader, source, size):
    reading, settings = Reading(Segmenter("en")), PassageSettings(size=size)
    documents = select_documents(reader.read(source, reading), reading, settings)
    return build_dataset(documents, "en", settings, reading.drops)


@pytest.mark.parametrize(("reader", "name"), [(wikipedia, "wiki-en.xml"), (subtitles, "talks-en")])
def test_every_demo_document_gives_five_pairs(reader, name):
    dataset = build(reader, DEMO / name, "max")
    assert [len(dataset.items["FW+10", split]) for split in PAIR_SPLITS] == [30, 10]


def test_real_talks_give_a_dataset_that_survives_export(samples, tmp_path):
    dataset = build(ted2020, samples / "ted2020/en.zip", 1100)
    assert [len(dataset.items["BW_OUT", split]) for split in PAIR_SPLITS] == [1000, 100]
    write_pairs(tmp_path / "train.tsv", dataset.items["BW_OUT", "train"])
    assert read_pairs(tmp_path / "train.tsv", "en", "before") == dataset.items["BW_OUT", "train"]
