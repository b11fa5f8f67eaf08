import pytest

from ensue.corpora.released_pairs import read_pairs
from ensue.datasets.export.data_card import data_card
from ensue.datasets.export.passages import export_dataset
from ensue.datasets.passages.configurations import PAIR_SPLITS, configurations
from ensue.datasets.passages.pairs import build_dataset
from ensue.datasets.passages.settings import PassageSettings
from ensue.errors import EnsueError
from ensue.records.documents import Document

ORIGIN = {"name": "talks", "source": "my_talks.zip", "licence": "CC BY 4.0", "facts": {"date": "20240101"}}


@pytest.fixture(scope="module")
def dataset():
    documents = [
        Document.from_paragraphs(f"talk #{n} 100%", "", [[f'"Così\t{n},\n{at}."' for at in range(29)]])
        for n in range(6)
    ]
    return build_dataset(documents, "it", PassageSettings(size="max"), {"redirect": 1234})


def test_an_export_reads_back_unchanged(dataset, tmp_path):
    export_dataset(tmp_path, dataset, **ORIGIN)
    assert len(list(tmp_path.rglob("*.tsv"))) == 20
    for kind in configurations():
        for split in PAIR_SPLITS:
            path = tmp_path / kind.released_folder / f"{split}.tsv"
            assert read_pairs(path, "it", kind.side) == dataset.items[kind.name, split]


def test_the_card_gives_source_licence_counts_and_drops(dataset, tmp_path):
    export_dataset(tmp_path, dataset, **ORIGIN)
    assert set((tmp_path / "README.md").read_text(encoding="utf-8").splitlines()) >= {
        "| source | my_talks.zip |",
        "| licence | CC BY 4.0 |",
        "| date | 20240101 |",
        "| train | 12 | 6 | 6 | 4 |",
        "| test | 6 | 3 | 3 | 2 |",
        "| redirect | 1,234 |",
        "| sentences too near the start or end of their document | 120 |",
    }


def test_users_text_stays_text_in_the_card(dataset):
    lines = data_card(dataset, "<b>_x_</b>", "a|b\n# [c](d) *e*", "", {}).splitlines()
    assert lines[0] == r"# \<b\>\_x\_\</b\>"
    assert r"| source | a\|b \# \[c\](d) \*e\* |" in lines
    assert "| licence | not stated |" in lines


def test_a_failed_export_leaves_no_card(dataset, tmp_path):
    export_dataset(tmp_path, dataset, **ORIGIN)
    blocked = tmp_path / "forward/10/test.tsv"
    blocked.unlink()
    blocked.mkdir()
    with pytest.raises(EnsueError, match="Could not write"):
        export_dataset(tmp_path, dataset, **ORIGIN)
    assert not (tmp_path / "README.md").exists()
