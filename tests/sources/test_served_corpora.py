import os
import socket
from functools import partial
from http.server import ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest

import in_process
from corpora.wikipedia.dumps import ERROR_PAGE, RangeHandler, villages, write_multistream
from ensue.execution.staleness import Staleness
from ensue.sources import served_files
from ensue.sources.served_files import STATE_FILE, note_state, served_state, serves_other_content


@pytest.fixture
def server(elsewhere, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(RangeHandler, directory=elsewhere)) as server:
        RangeHandler.prepare(server)
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_a_corpus_is_stale_once_its_address_serves_other_content(server):
    dump = write_multistream(Path("served"), villages(60))
    corpus = {"format": "wikipedia", "language": "en", "path": f"{server.url}/{dump}", "size": "max"}
    config = {"corpora": {"hills": corpus}}
    jobs = in_process.jobs_of(config)
    [reading] = [job for job in jobs.of_stage("read_corpus") if "hills" in job.outputs[0]]
    in_process.build(config, reading.outputs[0])

    write_multistream(dump.parent, villages(61))
    for fault in [(404, {}), (503, {}), (200, {"Content-Type": "text/html"}, ERROR_PAGE)]:
        server.faults.append(fault)
        assert Staleness(jobs).cause(reading) is None
    assert "serves other content" in Staleness(jobs).cause(reading).text
    assert [job.stage for job in in_process.build(config, reading.outputs[0])] == ["read_corpus"]
    os.utime(dump, (0, 0))
    assert Staleness(jobs).cause(reading) is None


def test_without_ranges_a_new_date_counts_as_a_change(server):
    url = f"{server.url}/talks.tgz"
    server.faults += [(200, {"Last-Modified": date}, b"talks") for date in ("May", "May", "June")]
    note_state(served_state(url), Path())
    assert [serves_other_content(url, Path()) for _ in range(2)] == [False, True]


def test_a_corpus_that_was_read_earlier_is_checked_from_now_on(server):
    Path("talks.tgz").write_text("talks")
    assert not serves_other_content(f"{server.url}/talks.tgz", Path())
    assert Path(STATE_FILE).exists()
    Path("talks.tgz").write_text("walks")
    assert serves_other_content(f"{server.url}/talks.tgz", Path())


def test_a_silent_server_is_waited_for_once(elsewhere, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(served_files, "PATIENCE_SECONDS", 0.2)
    monkeypatch.setattr(served_files, "_silent_servers", set())
    with socket.create_server(("127.0.0.1", 0)) as port:
        address = f"http://127.0.0.1:{port.getsockname()[1]}"
        assert [served_state(f"{address}/{name}") for name in ("es.tgz", "it.tgz")] == [None, None]
        port.accept()[0].close()
        port.setblocking(False)
        with pytest.raises(BlockingIOError):
            port.accept()
