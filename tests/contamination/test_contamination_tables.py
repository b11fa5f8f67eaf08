"""From `compare_with` to the list of seen items, and to the scores on clean and on seen ones."""

import csv
import json
import shutil
import zipfile
from contextlib import chdir
from pathlib import Path

import pytest

from ensue.corpora.released_pairs import write_pairs
from ensue.corpora.stories import read_stories
from ensue.errors import EnsueError
from ensue.records.items import Item
from ensue.studies.bundle import bundle_job
from ensue.studies.settings.configuration import CONFIG_FILE, read_configuration
from ensue.studies.status import statuses
from ensue.studies.targets import BUNDLE, item_audit_files, study_files
from in_process import build, jobs_of
from toys import ROOT, plan

STORIES = ROOT / "resources/demo/stories/en"
LIST, GROUPS = "results/mine/contamination.csv", "results/scores/table-groups.csv"


@pytest.fixture
def stories(elsewhere):
    """The first three are in crawl.jsonl."""
    shutil.copy(STORIES / "test.csv", "test.csv")
    stories = read_stories(Path("test.csv"), "en")
    texts = [" ".join([*each.context, *each.candidates]).upper() for each in stories[:3]]
    lines = [json.dumps({"id": f"page-{at}", "text": text}) for at, text in enumerate(texts)]
    Path("crawl.jsonl").write_text("\n".join(lines))
    return stories


def study(*compared, by=("contamination",), tested=("mine",), **stories):
    mine = {"test": "test.csv", "language": "en", "models": ["ngram"], "compare_with": list(compared)}
    return {
        "stories": {"mine": mine, **stories},
        "corpora": {"crawl": {"format": "jsonl", "path": "crawl.jsonl", "language": "en"}},
        "tables": {"scores": {"test": list(tested), "models": ["ngram"], "by": list(by)}},
    }


def rows(file):
    with Path(file).open(encoding="utf-8") as stream:
        return list(csv.DictReader(stream))


def test_it_lists_the_items_found_in_a_corpus_a_file_or_a_dataset(stories):
    Path("page.txt").write_text(" ".join([*stories[5].context, *stories[5].candidates]))
    header, *lines = Path("test.csv").read_text().splitlines()
    Path("other.csv").write_text(f"{header}\n{lines[7]}\n")
    build(study("crawl", "page.txt", "other", other={"train": "other.csv", "language": "en"}), LIST)
    places = [(0, "crawl", "page-0"), (1, "crawl", "page-1"), (2, "crawl", "page-2"), (5, "page.txt", "page")]
    assert rows(LIST) == [
        {"id": stories[at].id, "corpus": corpus, "document": document, "share": "1.0"}
        for at, corpus, document in [*places, (7, "other", stories[7].id)]
    ]
    assert "| crawl | 3 | 3 (15.0%) | 3 |" in Path(LIST).with_suffix(".md").read_text()


def test_odd_text_in_a_crawl_does_not_end_the_search(stories):
    text = " ".join(["&#" + "1" * 5000, *stories[0].context, *stories[0].candidates])
    Path("crawl.jsonl").write_text(json.dumps({"id": "cut \ud83d", "text": text}))
    build(study("crawl"), LIST)
    assert [row["document"] for row in rows(LIST)] == ["cut ?"]


def test_a_table_is_broken_down_and_only_a_changed_corpus_is_searched_again(stories):
    Path("page.txt").write_text("Nothing of the kind.")
    config = study("crawl", "page.txt")
    build(config, GROUPS)
    sizes = {row["group"]: row["n"] for row in rows(GROUPS)}
    assert sizes == {"contamination=clean": "17", "contamination=seen": "3"}
    Path("page.txt").write_text(" ".join([*stories[5].context, *stories[5].candidates]))
    assert [job.stage for job in build(config, GROUPS)] == ["search_corpus", "break_down", "copy"]
    assert [row["n"] for row in rows(GROUPS)] == ["16", "4"]


def test_it_goes_with_a_column_of_the_file(stories):
    column = Path("test.csv").read_text().split(",")[0]
    build(study("crawl", by=[column, "contamination"]), GROUPS)
    assert {row["group"].split("=")[0] for row in rows(GROUPS)} == {column, "contamination"}


def test_pairs_are_searched_too(stories):
    pairs = [
        Item(f"d{n}#1", each.context[:3], each.context[3:], (n % 2,), f"d{n}", "en")
        for n, each in enumerate(stories)
    ]
    write_pairs(Path("pairs.tsv"), pairs)
    config = {"corpora": {"mine": {"format": "pairs", "language": "en", "test": "pairs.tsv"}}}
    config["corpora"]["mine"]["compare_with"] = ["crawl.jsonl"]
    build(config, LIST)
    assert [row["id"] for row in rows(LIST)] == ["d0#1", "d1#1", "d2#1"]


def test_comparing_changes_no_other_job_and_keeps_a_built_in_dataset(stories):
    compared = {"stories": {name: {"compare_with": ["crawl.jsonl"]} for name in ("id", "xcopa")}}
    jobs = jobs_of(compared)
    assert jobs.making("results/xcopa-th/contamination.csv")
    assert "results/id/contamination.csv" in plan(**compared).targets()
    assert jobs.making("results/datasets/id/test.jsonl").stage == "story_split"
    assert plan(**compared).score_tables == plan().score_tables


def test_a_corpus_that_is_only_searched_is_built_only_on_request(stories):
    config = study("crawl")
    planned = plan(**config)
    assert not [file for file in [*planned.targets(), *study_files(planned)] if "crawl" in file]
    assert planned.jobs.making("results/crawl/table.csv")
    assert item_audit_files(planned) == ["results/mine/items.csv"]

    config["tables"]["pairs"] = {"test": ["crawl"]}
    planned = plan(**config)
    assert "results/crawl/table.csv" in study_files(planned)
    assert "crawl.jsonl" in bundle_job(planned, jobs_of(config)).settings["layout"]["data"]


def test_a_missing_corpus_refuses_only_its_search(stories):
    Path("crawl.jsonl").unlink()
    planned = plan(**study("crawl", "crwal"))
    assert [job.refusal for job in planned.jobs.of_stage("search_corpus")] == [
        "stories.mine.compare_with: crawl cannot be searched, as crawl.jsonl does not exist.",
        "stories.mine.compare_with: 'crwal' is no file, folder, corpus or dataset. Did you mean 'crawl'?",
    ]
    assert "crwal" in planned.announcements()[-1]
    assert "results/scores/table.csv" in study_files(planned)
    assert not [job for job in planned.jobs.behind(study_files(planned)) if job.refusal]


def test_findings_outlast_their_corpus_until_its_path_or_the_test_set_changes(stories):
    config = study("crawl")
    build(config, LIST)
    Path("crawl.jsonl").unlink()
    assert LIST in study_files(plan(**config))
    assert not build(config, LIST)

    mistyped = study("crawl")
    mistyped["corpora"]["crawl"]["path"] = "other.jsonl"
    assert LIST not in study_files(plan(**mistyped))
    Path("test.csv").write_text("\n".join(Path("test.csv").read_text().splitlines()[:-1]))
    build(config, "results/datasets/mine/test.jsonl")
    assert LIST not in study_files(plan(**config))


@pytest.mark.slow
def test_a_bundle_has_the_findings_and_not_the_searched_text(stories, elsewhere, monkeypatch):
    for folder in ("work", "private/a", "private/b"):
        Path(folder).mkdir(parents=True)
    pages = [elsewhere / f"private/{folder}/page.txt" for folder in "ab"]
    for page, story in zip(pages, stories[5:], strict=False):
        page.write_text(" ".join(["A secret.", *story.context, *story.candidates]))
    for file in ("test.csv", "crawl.jsonl"):
        shutil.move(file, "work")
    monkeypatch.chdir("work")
    config = study("crawl", str(pages[0]), str(pages[1].parent), str(pages[1])) | {"skip": ["audit-encoder"]}
    build(config, LIST)
    assert [row["corpus"] for row in rows(LIST)[3:]] == ["page.txt", "b", "page.txt (2)"]
    pages[0].unlink()
    build(config, BUNDLE)
    with zipfile.ZipFile(BUNDLE) as bundle:
        everything = b"".join(map(bundle.read, bundle.namelist()))
        bundle.extractall(elsewhere / "out")
    assert b"A secret." not in everything and b"private/" not in everything
    shutil.rmtree(elsewhere / "private")
    with chdir(elsewhere / "out/study"):
        assert not Path("crawl.jsonl").exists()
        assert "left out: `crawl.jsonl`, `data/outside-1/page.txt`" in Path("README.md").read_text()
        config, before = read_configuration(CONFIG_FILE), rows(GROUPS)
        assert set(statuses(config).values()) == {""}
        Path("results/laptop/scores/table-groups.csv").unlink()
        assert "search_corpus" not in [job.stage for job in build(config, GROUPS, LIST)]
        assert rows("results/laptop/scores/table-groups.csv") == before


@pytest.mark.parametrize(
    ("config", "message"),
    [
        (study("mine"), "would find itself"),
        ({"stories": {"new": {"compare_with": ["id"]}}}, "no dataset or corpus is called 'new'"),
        (
            study("crawl", only={"train": "test.csv", "language": "en", "compare_with": ["crawl"]}),
            "no test set",
        ),
        (study("crawl", tested=["mine", "id"]), "id has none"),
        (study("wiki-sw") | {"corpora": {"wiki-sw": {}}}, "lies on a server"),
    ],
)
def test_a_wrong_setting_is_explained(stories, config, message):
    with pytest.raises(EnsueError, match=message):
        plan(**config)
