import shutil
from pathlib import Path

import pyarrow
import pyarrow.parquet
import pytest

import datasets
import in_process
from ensue.errors import EnsueError
from ensue.records.items import read_items
from ensue.sources.checksums import checksum
from ensue.sources.hub_datasets import fetch_split, pinned_revision
from hub_server import serving_hub

pytestmark = pytest.mark.slow

COLUMNS = {"context": ["start"], "right": "right", "wrong": "wrong"}
CONFIG = {"stories": {"tea": {"dataset": "lab/tea", "test": "test", "language": "en", "columns": COLUMNS}}}
ITEMS = "results/datasets/tea/test.jsonl"
SPLIT = "datasets/lab/tea/default/test.parquet"


def rows(drink):
    return [{"start": f"She made {drink}.", "right": "She drank it.", "wrong": "It flew away."}]


def first_sentence(config):
    in_process.build(config, ITEMS)
    return read_items(Path(ITEMS))[0].context[0]


@pytest.fixture
def hub(elsewhere, monkeypatch):
    """Each commit's rows name its drink."""

    def load_dataset(name, subset, split, revision):
        commit = hub.commits[revision or hub.latest[name]]
        return datasets.Dataset.from_list(rows(commit["drink"].decode()))

    monkeypatch.setattr(datasets, "load_dataset", load_dataset)
    with serving_hub(elsewhere / "cache") as hub:
        yield hub


def test_a_dataset_stays_at_the_commit_of_its_first_use_until_another_is_asked_for(hub):
    first = hub.publish("lab/tea", {"drink": "tea"})
    assert first_sentence(CONFIG) == "She made tea."
    download = f"resources/downloads/{SPLIT}"
    assert pinned_revision(download, checksum(Path(download))) == first
    assert pinned_revision(download, "sha256:other") is None

    second = hub.publish("lab/tea", {"drink": "coffee"})
    shutil.rmtree("resources/downloads")
    shutil.rmtree("results")
    assert first_sentence(CONFIG) == "She made tea."
    fetch_split("datasets/lab/tea/sw/dev.parquet", {"dataset": "lab/tea", "split": "dev"}, "", Path("dev"))
    assert pyarrow.parquet.read_table("dev").to_pylist() == rows("tea")
    assert first_sentence({"stories": {"tea": CONFIG["stories"]["tea"] | {"revision": second}}}) == (
        "She made coffee."
    )


def test_a_dataset_that_the_hub_does_not_have_is_named(hub):
    with pytest.raises(EnsueError, match=r"(?s)Could not get lab/tea.*`mirror`"):
        fetch_split(SPLIT, {"dataset": "lab/tea", "split": "test"}, "", Path("test"))


@pytest.mark.parametrize("keeps_download", [True, False])
def test_a_changed_copy_in_the_mirror_is_read_again(elsewhere, keeps_download):
    config, copy = CONFIG | {"mirror": str(elsewhere / "mirror")}, Path("mirror", SPLIT)
    copy.parent.mkdir(parents=True)
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows("tea")), copy)
    assert first_sentence(config) == "She made tea."
    assert not in_process.build(config, ITEMS)
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows("coffee")), copy)
    if not keeps_download:
        shutil.rmtree("resources/downloads")
    assert first_sentence(config) == "She made coffee."
