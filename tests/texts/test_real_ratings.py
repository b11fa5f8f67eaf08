"""Published figures, from the published data."""

from pathlib import Path

import pytest

import in_process
from ensue import read_items
from ensue.reporting.text_cells import ONE_RATER, SYSTEM_MEAN

pytestmark = pytest.mark.slow

COLUMNS = {"ratings": ["expert_1", "expert_2", "expert_3"], "source": "article", "system": "system"}


@pytest.fixture(autouse=True)
def study(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_summeval_gives_the_published_correlations(samples):
    entry = {"test": str(samples / "rated/summeval.csv"), "language": "en", "columns": COLUMNS}
    config = {
        "texts": {"summeval": {**entry, "models": ["bartscore"]}},
        "models": {"bartscore": {"kind": "predictions", "column": "bartscore"}},
    }
    cells = in_process.table(config, "summeval/table")

    def values(row):
        metrics = ("spearman", "spearman_by_source", "spearman_by_system", "spearman_of_systems")
        return [
            float(cells[row, "summeval", metric]["value"])
            for metric in metrics
            if cells[row, "summeval", metric]["value"]
        ]

    assert values("bartscore") == pytest.approx([0.434, 0.474, 0.244, 0.885], abs=0.0006)
    # The published figures cut at spaces, and so count the punctuation of these tokenised texts too.
    assert values("words")[:3] == pytest.approx([0.087, -0.005, 0.157], abs=0.01)
    assert values(ONE_RATER)[:3] == pytest.approx([0.72, 0.68, 0.63], abs=0.01)
    assert cells[SYSTEM_MEAN, "summeval", "spearman_by_system"]["status"] == "missing"


def test_summeval_is_divided_by_its_split_column(samples):
    entry = {"path": str(samples / "rated/summeval.csv"), "train": "dev", "test": "test"}
    config = {"texts": {"summeval": {**entry, "language": "en", "columns": COLUMNS}}}
    files = [f"results/datasets/summeval/{split}.jsonl" for split in ("train", "test")]
    in_process.build(config, *files)
    assert [len({item.document for item in read_items(Path(file))}) for file in files] == [25, 75]


def test_length_on_the_built_in_texts(mirror):
    config = {"tables": {"scores": {"test": ["discotex", "cohesentia"], "models": ["words"]}}}
    cells = in_process.table(config)
    assert float(cells["words", "discotex", "spearman"]["value"]) == pytest.approx(0.37, abs=0.005)
    assert [cells["words", name, "spearman"]["n"] for name in ("discotex", "cohesentia")] == ["200", "49"]
    assert (ONE_RATER, "cohesentia", "spearman") in cells
    assert (ONE_RATER, "discotex", "spearman") not in cells

    files = [
        f"results/datasets/{name}/train.jsonl"
        for name in ("discotex", "cohesentia", "cohesentia-incremental")
    ]
    in_process.build(config, *files)
    discotex, holistic, incremental = (read_items(Path(file)) for file in files)
    assert [len(discotex), len(holistic), len(incremental)] == [864, 434, 434]
    assert [item.rated.ratings for item in holistic if None in item.rated.ratings] == [(4, 3, None)]
    assert not any('""' in item.candidates[0] for item in discotex)
