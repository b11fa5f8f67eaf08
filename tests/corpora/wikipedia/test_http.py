from functools import partial
from http.server import ThreadingHTTPServer
from itertools import islice
from threading import Thread

import pytest

from corpora.wikipedia.dumps import (
    ERROR_PAGE,
    RangeHandler,
    index_of,
    read_all,
    start,
    villages,
    write_multistream,
)
from ensue.corpora.wikipedia import Release, find_release
from ensue.errors import EnsueError
from ensue.sources import client


@pytest.fixture
def server(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(RangeHandler, directory=tmp_path)) as server:
        RangeHandler.prepare(server)
        server.pauses = []
        monkeypatch.setattr(client, "sleep", server.pauses.append)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def dump(tmp_path):
    return write_multistream(tmp_path / "enwiki/20240101", villages(400))


@pytest.fixture
def url(server, dump):
    return f"{server.url}/enwiki/20240101/{dump.name}"


def test_reads_a_small_part_politely_and_as_from_disk(server, dump, url):
    documents, _ = start(url, workers=2)
    assert list(islice(documents, 10)) == read_all(dump)[0][:10]
    documents.close()
    assert server.sent[dump.name] < dump.stat().st_size / 5
    assert [agent.split()[0] for _, agent in server.clients] == ["Ensue"]  # One, also for the index.


def test_waits_when_asked_and_survives_a_broken_connection(server, dump, url):
    documents, _ = start(url)
    first = next(documents)
    server.faults += [(429, {"Retry-After": "30"}), (429, {}), (503, {"Retry-After": "soon"}), "hang up"]
    assert [first, *documents] == read_all(dump)[0]
    assert server.pauses == [30, 2, 5, 1]


@pytest.mark.parametrize(
    ("faults", "message"),
    [
        ([(429, {})] * 7, "HTTP 429"),
        ([(429, {"Retry-After": "7200"})], "HTTP 429"),
        ([(403, {})], "HTTP 403.*`contact`"),
        ([(404, {})], "HTTP 404.*deletes dumps"),
        ([(200, {}, b"BZh")], "ignores range requests"),
        ([(200, {"Content-Type": "text/html"}, ERROR_PAGE)], "HTML page"),
        ([(206, {"Content-Range": "bytes 5-5/9"}, b"B")], "other bytes"),
    ],
)
def test_a_refusal_is_an_error(server, url, faults, message):
    server.faults += faults
    with pytest.raises(EnsueError, match=message):
        read_all(url)


def test_a_dump_replaced_while_being_read_is_an_error(dump, url):
    documents, _ = start(url)
    next(documents)
    write_multistream(dump.parent, villages(500))
    with pytest.raises(EnsueError, match="changed on the server"):
        list(documents)


def test_other_dumps_are_not_read_from_a_server(server):
    with pytest.raises(EnsueError, match="multistream"):
        read_all(f"{server.url}/enwiki-pages-articles.xml.bz2")


def test_latest_is_the_newest_finished_dump(server, tmp_path, url):
    write_multistream(tmp_path / "enwiki/20231201", villages(4), "20231201")
    index_of(write_multistream(tmp_path / "enwiki/20240120", villages(4), "20240120")).unlink()
    (tmp_path / "enwiki/20240201").mkdir()
    assert find_release("en", base_url=server.url) == Release("20240101", url)
    documents, reading = start(url.replace("20240101", "latest"))
    next(documents)
    documents.close()
    assert reading.facts["dump date"] == "20240101"
    with pytest.raises(EnsueError, match="language code"):
        find_release("xx", base_url=server.url)


def test_a_given_date_needs_no_request(server):
    name = "zh_yuewiki/20240101/zh_yuewiki-20240101-pages-articles-multistream.xml.bz2"
    assert find_release("zh-yue", "20240101", server.url).url == f"{server.url}/{name}"
    assert not server.clients
    with pytest.raises(EnsueError, match="YYYYMMDD"):
        find_release("en", "2024-01-01", server.url)
