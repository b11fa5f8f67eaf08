import json
from collections import Counter, defaultdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ensue.corpora.sheets import SheetError
from ensue.datasets.stories.collection import story_files
from ensue.datasets.stories.split_settings import SplitSettings
from ensue.datasets.stories.splits import split_collection, split_stories
from ensue.errors import EnsueError
from ensue.records.items import Item

HEADER = "id,Kalimat-1,Kalimat-2,Kalimat-3,Kalimat-4,Correct Ending,Incorrect Ending\n"


def story(plot, name="Rani", id="1"):
    """Stories with one plot are near-duplicates, and with one name as well, duplicates."""
    context = (f"{name} a{plot}", f"b{plot}", f"c{plot}", f"d{plot}")
    return Item(id, context, ("Good.", "Bad."), (1, 0), id, "id")


def write(path, stories):
    rows = (
        ",".join([str(number), *each.context, *each.candidates]) for number, each in enumerate(stories, 1)
    )
    path.write_text(HEADER + "\n".join(rows), encoding="utf-8")


def test_a_folder_is_merged_deduplicated_and_split(tmp_path, caplog):
    write(tmp_path / "ani.csv", map(story, range(7)))
    write(tmp_path / "budi.csv", [story(0), story(1, "Sari"), *map(story, range(7, 13))])
    for name in ("~$ani.xlsx", ".DS_Store", "README.txt", "rules.docx"):
        (tmp_path / name).write_text("x")
    assert [file.name for file in story_files(tmp_path)] == ["ani.csv", "budi.csv"]
    report = split_stories(tmp_path, "id").report
    assert report == json.loads(json.dumps(report))
    assert (report["merged"], report["duplicates_removed"], report["near_duplicate_groups"]) == (15, 1, 1)
    assert report["counts"] == {"train": 10, "dev": 2, "test": 2}
    assert sorted(*report["near_duplicate_ids"]) == ["ani/2", "budi/2"]
    assert {writer: counts["read"] for writer, counts in report["writers"].items()} == {"ani": 7, "budi": 8}
    assert "14 stories are too few for the default split" in caplog.text
    assert "rules.docx" in caplog.text


def test_the_faults_of_all_files_come_together(tmp_path):
    (tmp_path / "ani.csv").write_text(HEADER + "1,A,,C,D,E,F\n2,A,B,C,D,E,\n")
    (tmp_path / "budi.ods").write_text("x")
    (tmp_path / "citra.csv").write_text(HEADER)
    with pytest.raises(SheetError) as error:
        split_stories(tmp_path, "id")
    places = [fault.removeprefix(str(tmp_path))[1:].partition(":")[0] for fault in error.value.faults]
    assert places == ["ani.csv, row 2", "ani.csv, row 3", "budi.ods", "citra.csv"]


def test_a_folder_without_tables_is_refused(tmp_path):
    with pytest.raises(EnsueError, match="holds no story files"):
        split_stories(tmp_path, "id")


def test_one_file_cannot_keep_writers_apart(tmp_path):
    write(tmp_path / "all.csv", map(story, range(7)))
    with pytest.raises(EnsueError, match="at least 3 writers, and there is 1"):
        split_stories(tmp_path / "all.csv", "id", split={"writers_apart": True})


def test_stories_that_are_all_alike_cannot_be_split():
    with pytest.raises(EnsueError, match="near-duplicates must stay together"):
        split_collection({"ani": [story(0, name) for name in "ABCDE"]}, SplitSettings())


def test_the_seed_chooses_the_split_and_spare_stories_are_counted():
    collection = {"ani": [story(plot, id=str(plot)) for plot in range(30)]}
    first, second = (split_collection(collection, SplitSettings(seed, 10, 5, 5)) for seed in (1, 2))
    assert first.report["counts"] == {"train": 10, "dev": 5, "test": 5}
    assert (first.report["unused"], len(first.report["notes"])) == (10, 1)
    assert set(first.splits["test"]) != set(second.splits["test"])


def test_writers_are_dealt_as_near_to_the_sizes_as_they_allow():
    sizes = {"a": 50, "b": 30, "c": 11, "d": 9}
    collection = {
        writer: [story(f"{writer}{n}", id=str(n)) for n in range(size)] for writer, size in sizes.items()
    }
    report = split_collection(collection, SplitSettings(dev=0.1, test=0.1, writers_apart=True)).report
    assert (report["counts"]["train"], report["counts"]["dev"] + report["counts"]["test"]) == (80, 20)
    assert "each writer's stories stay together" in report["notes"][0]


@st.composite
def collections(draw):
    """Three to five writers, each with one plot of their own and some that others may share."""
    shared = st.lists(st.builds(story, st.integers(0, 12), st.sampled_from("ABC"), st.sampled_from("123")))
    return {f"w{n}": [story(f"own{n}", id="0"), *draw(shared)] for n in range(draw(st.integers(3, 5)))}


SETTINGS = st.builds(SplitSettings, seed=st.integers(0, 99), writers_apart=st.booleans())


@given(collections(), SETTINGS)
def test_no_plot_crosses_splits_and_every_story_is_accounted_for(collection, settings):
    result = split_collection(collection, settings)
    kept = [each for split in result.splits.values() for each in split]
    plots = [{each.context[1] for each in split} for split in result.splits.values()]
    assert all(plots)
    assert max(Counter(plot for split in plots for plot in split).values()) == 1
    assert len({each.id for each in kept}) == len({each.context for each in kept}) == len(kept)
    removed = result.report["duplicates_removed"] + result.report["near_duplicates_removed"]
    assert len(kept) + removed == sum(map(len, collection.values()))
    assert settings.writers_apart or not result.report["near_duplicates_removed"]


@given(collections(), st.integers(0, 99))
def test_a_writer_kept_apart_is_in_one_split(collection, seed):
    signed = {
        writer: [Item(s.id, s.context, (writer, "Bad."), s.labels, s.id, "id") for s in stories]
        for writer, stories in collection.items()
    }
    splits_of = defaultdict(set)
    for name, split in split_collection(signed, SplitSettings(seed, writers_apart=True)).splits.items():
        for each in split:
            splits_of[each.candidates[0]].add(name)
    assert [len(names) for names in splits_of.values()] == [1] * len(collection)


@given(collections(), SETTINGS, st.randoms(use_true_random=True))
def test_the_order_of_files_and_rows_makes_no_difference(collection, settings, rng):
    writers = rng.sample(list(collection), len(collection))
    shuffled = {writer: rng.sample(collection[writer], len(collection[writer])) for writer in writers}
    assert split_collection(shuffled, settings) == split_collection(collection, settings)


def test_the_real_indonesian_stories(mirror, tmp_path):
    for name in ("train.csv", "dev.csv", "test.csv"):
        (tmp_path / name).symlink_to(mirror / "indocloze/data_id" / name)
    report = split_stories(tmp_path, "id").report
    assert (report["merged"], report["duplicates_removed"], report["near_duplicate_groups"]) == (2335, 1, 0)
    assert report["counts"] == {"train": 1000, "dev": 200, "test": 1134}
