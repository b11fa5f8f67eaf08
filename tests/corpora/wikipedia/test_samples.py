"""Excerpts of real dumps."""

import re

import pytest

from corpora.wikipedia.dumps import read_all

pytestmark = pytest.mark.slow

# What deleted text leaves behind.
SCARS = re.compile(r"  | [,.](?: |$)|\(\s*[,;]?\s*\)|\{\{|\[\[|<ref|&\w+;|thumb\||[\ufdd0-\ufdef]|Zqx")


@pytest.mark.parametrize(
    ("name", "title", "opening", "sentences"),
    [
        (
            "enwiki-106-articles.xml.bz2",
            "Albert Einstein",
            "Albert Einstein (14 March 1879 – 18 April",
            16_000,
        ),
        ("eswiki-schema-0.4.xml.bz2", "Andorra", "Andorra", 1100),
        (
            "frwiki-sample.xml.bz2",
            "Antoine Meillet",
            "Paul Jules Antoine Meillet, né le 11 novembre 1866",
            2800,
        ),
        ("itwiki-small-dump.xml.gz", "Armonium", "armonium", 16_000),
        ("ptwiki-dbpedia-minidump.xml.bz2", "Berlim", "Berlim (Berlin) é a capital", 200),
    ],
)
def test_real_articles_come_out_whole(samples, name, title, opening, sentences):
    documents, _ = read_all(samples / "wikipedia" / name, name[:2], workers=2)
    found = [sentence for document in documents for run in document.runs for sentence in run]
    assert opening in next(document for document in documents if document.title == title).runs[0][0]
    assert len(found) > sentences
    assert [sentence for sentence in found if SCARS.search(sentence)] == []


def test_a_real_multistream_dump_gives_each_page_once(samples, tmp_path):
    dump = samples / "wikipedia/enwiktionary-20150224-pages-articles-multistream.xml.bz2"
    (alone := tmp_path / dump.name).symlink_to(dump)
    (shuffled, random), (in_order, plain) = read_all(dump), read_all(alone)
    assert random.facts["order"] == "random" and random.drops == plain.drops
    assert set(shuffled) == set(in_order)
    assert len(shuffled) + sum(count for reason, count in random.drops.items() if "page" in reason) == 300
