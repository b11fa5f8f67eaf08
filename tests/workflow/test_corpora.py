import bz2
import resource
import shutil

import pytest

from ensue.corpora.released_pairs import read_pairs

pytestmark = pytest.mark.slow

CARD = "results/talks/dataset/README.md"


@pytest.fixture
def talks(project):
    shutil.copytree(project / "resources/demo/corpora/talks-en", project / "talks")
    project.configure(
        corpora={"talks": {"format": "subtitles", "path": "talks", "language": "en", "size": "max"}}
    )
    return project / "talks"


def sizes(project, name):
    folder = project / f"results/{name}/dataset/backwards/pre_5"
    return [len(read_pairs(folder / f"{split}.tsv", "en", "before")) for split in ("train", "test")]


def test_a_file_added_to_a_folder_rebuilds_the_dataset(project, talks):
    later = next(talks.glob("*.vtt")).rename(project / "later.vtt")
    project.run(CARD)
    fewer = sum(sizes(project, "talks"))
    assert project.jobs(CARD) == {}
    later.rename(talks / "later.vtt")
    project.run(CARD)
    assert sum(sizes(project, "talks")) > fewer
    assert len(list((project / "results/talks/dataset").rglob("*.tsv"))) == 20
    assert "rule read_corpus" not in project.run(CARD, "--config", "passages={distances: [3]}")
    assert sorted(path.name for path in (project / "results/talks/dataset/forward").glob("[!.]*")) == [
        "3",
        "out",
    ]


def test_a_small_corpus_is_told_what_it_can_give(project, talks):
    project.edit("config/config.yaml", '"max"', "8800")
    output = project.run(CARD, fails=True)
    assert "too small for 8,800 pairs" in output
    assert "sentences too near the start or end of their document" in output
    assert not (project / CARD).exists()


@pytest.mark.parametrize(
    ("damage", "message"),
    [(lambda xml: xml[: len(xml) // 2], "dump.xml"), (lambda _: b"<html>503</html>", "HTML")],
)
def test_a_damaged_dump_stops_the_job_and_leaves_nothing(project, damage, message):
    (project / "dump.xml").write_bytes(damage((project / "resources/demo/corpora/wiki-en.xml").read_bytes()))
    project.configure(corpora={"wiki-en": {"path": "dump.xml", "size": "max"}})
    project.run("results/wiki-en/dataset/README.md", fails=True)
    log = next((project / "logs/read_corpus").iterdir()).read_text()
    assert message in log
    assert "Traceback" not in log
    assert [file for file in (project / "results").rglob("*") if file.is_file()] == []


def test_a_full_disk_stops_the_job_and_leaves_nothing(project, samples):
    corpus = {"format": "ted2020", "path": str(samples / "ted2020/en.zip"), "language": "en", "size": "max"}
    project.configure(corpora={"talks": corpus})
    output = project.run(
        CARD, fails=True, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (400_000,) * 2)
    )
    assert "Error: Could not write" in output
    assert [file for file in (project / "results").rglob("*") if file.is_file()] == []


def test_a_released_corpus_has_no_export(project):
    assert "Add origin=raw" in project.run("results/wiki-it/dataset/README.md", fails=True)


def test_naming_a_language_finds_its_newest_dump_in_the_mirror(project):
    (project / "mirror/wikipedia").mkdir(parents=True)
    dump = bz2.compress((project / "resources/demo/corpora/wiki-en.xml").read_bytes())
    for date, content in (("20230101", b"older"), ("20240101", dump)):
        (project / f"mirror/wikipedia/simplewiki-{date}-pages-articles-multistream.xml.bz2").write_bytes(
            content
        )
    project.configure(mirror="mirror", corpora={"wiki-simple": {"size": "max"}})
    project.run("results/wiki-simple/dataset/README.md")
    assert "| dump date | 20240101 |" in (project / "results/wiki-simple/dataset/README.md").read_text()


def test_real_dumps_and_talks_become_datasets(project, samples):
    paths = {
        "wiki-it": "wikipedia/itwiki-small-dump.xml.gz",
        "wiki-en": "wikipedia/enwiki-106-articles.xml.bz2",
        "ted-it": "mtedx/mtedx_it.tgz",
        "ted-en": "ted2020/en.zip",
    }
    project.configure(
        corpora={name: {"path": str(samples / path), "size": 440} for name, path in paths.items()}
    )
    project.run(*(f"results/{name}/dataset/README.md" for name in paths))
    assert [sizes(project, name) for name in paths] == [[400, 40]] * 4
