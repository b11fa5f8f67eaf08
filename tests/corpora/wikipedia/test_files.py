import bz2
import gzip

import pytest

from corpora.wikipedia.dumps import ERROR_PAGE, page, read_all, villages, write_dump
from ensue.corpora.wikipedia.pages import MAX_PAGE_CHARACTERS
from ensue.errors import EnsueError

PACKERS = {".xml": bytes, ".xml.bz2": bz2.compress, ".xml.gz": gzip.compress}


@pytest.mark.parametrize("suffix", PACKERS)
def test_reads_in_the_dumps_order(tmp_path, suffix):
    path = tmp_path / f"enwiki-20240101-pages{suffix}"
    path.write_bytes(PACKERS[suffix](write_dump(tmp_path, villages(8)).read_bytes()))
    documents, reading = read_all(path)
    assert [document.id for document in documents] == list("1234568")
    assert documents[1].runs == (("Village 2 lies on a hill.",), ("Its well is 2 years old.",))
    assert reading.drops == {"sentence with an unknown template": 7, "redirect page": 1}
    assert reading.facts == {"extractor": "clean", "dump date": "20240101"}


def test_an_old_schema_takes_namespaces_from_titles(tmp_path):
    titles = ["Majadiliano:Rain", "Talk:Rain", "Majadiliano Rain"]
    pages = [page(id, "Rain falls.", title, ns="") for id, title in enumerate(titles)]
    assert [document.title for document in read_all(write_dump(tmp_path, pages))[0]] == titles[1:]


def test_the_last_revision_counts(tmp_path):
    history = page(1, "Old text.").replace("</page>", "<revision><text>New text.</text></revision></page>")
    assert read_all(write_dump(tmp_path, [history]))[0][0].runs == (("New text.",),)


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("suffix", PACKERS)
def test_half_a_file_is_an_error(tmp_path, suffix, workers):
    whole = PACKERS[suffix](write_dump(tmp_path, villages(50)).read_bytes())
    (path := tmp_path / f"half{suffix}").write_bytes(whole[: len(whole) // 2])
    with pytest.raises(EnsueError, match="middle of its XML" if suffix == ".xml" else "truncated"):
        read_all(path, workers=workers)


@pytest.mark.parametrize("content", [ERROR_PAGE, b"<html></html>", b"Not found", b""])
@pytest.mark.parametrize("suffix", PACKERS)
def test_an_error_page_is_an_error(tmp_path, suffix, content):
    (path := tmp_path / f"dump{suffix}").write_bytes(content)
    with pytest.raises(EnsueError, match="HTML error page" if content else "empty file|truncated"):
        read_all(path)


def test_a_missing_file_or_extractor_is_an_error(tmp_path):
    with pytest.raises(EnsueError, match="No such file"):
        read_all(tmp_path / "none.xml")
    with pytest.raises(EnsueError, match="Choose clean or wikiextractor"):
        read_all(write_dump(tmp_path, []), extractor="dirty")


@pytest.mark.parametrize("extractor", ["clean", "wikiextractor"])
def test_monstrous_pages_are_skipped_and_counted(tmp_path, extractor):
    texts = ["a" * (MAX_PAGE_CHARACTERS + 1), "{{a|" * 50_000, "[[a|" * 5000 + "]]" * 5000, "Rain falls."]
    path = write_dump(tmp_path, [page(id, text) for id, text in enumerate(texts)])
    documents, reading = read_all(path, extractor=extractor)
    assert [document.id for document in documents] == ["3"]
    assert reading.drops == {"oversized page": 1, "page nested too deeply": 2}


@pytest.mark.parametrize("opener", ["<ref>", "<div>", "{|\n", "[http://a.b ", ":", "<!--"])
def test_markup_that_is_never_closed_does_not_stall_the_parser(tmp_path, opener):
    documents, _ = read_all(write_dump(tmp_path, [page(1, "Rain falls.\n\n" + opener * 20_000)]))
    assert documents[0].runs == (("Rain falls.",),)
