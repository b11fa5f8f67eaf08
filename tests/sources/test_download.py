import hashlib
import time
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from ensue.errors import EnsueError
from ensue.sources import client, download
from ensue.sources.checksums import checksum, matches
from toys import plan

BODY = bytes(range(256)) * 1024
CHECKSUM = f"sha256:{hashlib.sha256(BODY).hexdigest()}"


class Handler(BaseHTTPRequestHandler):
    """Answers each request as the next entry of the server's `script` says, and then properly."""

    def do_GET(self):
        action = self.server.script.pop(0) if self.server.script else "serve"
        self.server.ranges.append(self.headers["Range"])
        self.server.agents.append(self.headers["User-Agent"])
        if isinstance(action, int):
            return self.send_error(action)
        if isinstance(action, tuple):
            self.send_response(action[0])
            self.send_header(*action[1:])
            return self.end_headers()
        if action == "hang up":
            return None
        start = 0 if action == "ignore range" else int((self.headers["Range"] or "bytes=0-")[6:-1])
        body = b"<html>" if action == "other file" else BODY[start:]
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", "2" if action == "new version" else "1")
        self.end_headers()
        self.wfile.write(body[: 1 << 16] if action == "break" else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.script, server.ranges, server.agents, server.pauses = [], [], [], []
        monkeypatch.setattr(client, "sleep", server.pauses.append)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def fetch(server, tmp_path):
    def fetch(*script, mirror=None):
        server.script = list(script)
        source = {"url": f"http://127.0.0.1:{server.server_port}/a.csv", "checksum": CHECKSUM}
        download.fetch_file("set/a.csv", source, mirror, tmp_path / "out/a.csv")
        return (tmp_path / "out/a.csv").read_bytes()

    return fetch


def test_a_download_resumes_as_often_as_it_gets_further(fetch, server, monkeypatch):
    monkeypatch.setattr(client, "WAITS", (1,))
    assert fetch(503, "break", "break", "break") == BODY
    assert server.ranges == [None, None, "bytes=65536-", "bytes=131072-", "bytes=196608-"]


def test_a_server_that_ignores_ranges_starts_over(fetch):
    assert fetch("break", "ignore range") == BODY


def test_a_failure_names_the_ways_out_and_the_next_call_resumes(fetch, server, tmp_path):
    with pytest.raises(EnsueError, match=r"(?s)connection failed.*`mirror`.*`make demo`.*set/a.csv"):
        fetch("break", *["hang up"] * 99)
    assert not (tmp_path / "out/a.csv").exists()
    assert fetch() == BODY
    assert server.ranges[-1] == "bytes=65536-"


def test_an_outage_after_the_first_bytes_is_sat_out(fetch):
    assert fetch("break", *["hang up"] * 10) == BODY


def test_a_download_that_lacked_only_its_name_is_finished(fetch, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/.a.csv.part").write_bytes(BODY)
    assert fetch(416) == BODY


def test_parts_of_two_versions_are_never_joined(fetch, tmp_path):
    with pytest.raises(EnsueError, match="changed on the server"):
        fetch("break", "new version")
    assert list((tmp_path / "out").iterdir()) == []


@pytest.mark.parametrize("status", [403, 429, 503])
@pytest.mark.parametrize(
    ("asked", "pause"),
    [("30", 30), (formatdate(10**9 + 90, usegmt=True), 90), (formatdate(0, usegmt=True), 1), ("soon", 1)],
)
def test_a_server_is_left_alone_for_as_long_as_it_asks(
    fetch, server, monkeypatch, caplog, status, asked, pause
):
    monkeypatch.setattr(time, "time", lambda: 10**9)
    assert fetch((status, "Retry-After", asked)) == BODY
    assert server.pauses == [pause]
    assert f"HTTP {status} for /a.csv. Trying again in {pause} s." in caplog.text


def test_a_wait_of_hours_is_reported_at_once(fetch, server):
    with pytest.raises(EnsueError, match=r"HTTP 429.*120 minutes"):
        fetch((429, "Retry-After", "7200"))
    assert server.pauses == []


def test_a_download_resumes_behind_a_redirect(fetch, server):
    assert fetch((302, "Location", "/b.csv"), "break", (302, "Location", "/b.csv"), 503) == BODY
    assert server.ranges[-1] == "bytes=65536-"


@pytest.mark.parametrize(
    ("contact", "sent"),
    [
        (" ", ""),
        ("ani@example.org", "; ani@example.org"),
        ("Ani\r\nhttps://example.org/~ani\n", "; Ani https://example.org/~ani"),
        ("李 <li@example.org>", "; %E6%9D%8E <li@example.org>"),
        ("Jos\udce9\x1b", "; Jos%E9%1B"),
    ],
)
def test_the_user_agent_has_the_contact_details(fetch, server, monkeypatch, contact, sent):
    monkeypatch.setenv("ENSUE_CONTACT", contact)
    fetch()
    assert server.agents[0].startswith(f"Ensue (research pipeline{sent}) python-requests/")


@pytest.mark.parametrize("status", [403, 404])
def test_a_file_that_is_refused_is_asked_for_once(fetch, server, status):
    with pytest.raises(EnsueError, match=f"HTTP {status}"):
        fetch(status)
    assert len(server.ranges) == 1


def test_a_wrong_checksum_leaves_nothing(fetch, tmp_path):
    with pytest.raises(EnsueError, match="not the pinned file"):
        fetch("other file")
    assert list((tmp_path / "out").iterdir()) == []


def test_the_mirror_goes_first_and_is_checked_too(fetch, server, tmp_path):
    (tmp_path / "set").mkdir()
    (tmp_path / "set/a.csv").write_bytes(BODY[1:])
    with pytest.raises(EnsueError, match="not the pinned file"):
        fetch(mirror=tmp_path)
    (tmp_path / "set/a.csv").write_bytes(BODY)
    assert fetch(mirror=tmp_path) == BODY
    assert server.ranges == []


def test_a_git_checksum_is_the_hash_that_git_gives(tmp_path):
    (tmp_path / "a").write_bytes(b"hello\n")
    assert checksum(tmp_path / "a", "git") == "git:ce013625030ba8dba906f756967f9e9ca394464a"


def test_the_manifest_matches_the_real_files(mirror):
    downloads = plan().catalogue.sources.downloads
    present = [name for name in downloads if (mirror / name).exists()]
    assert len(present) > 100
    assert [name for name in present if not matches(mirror / name, downloads[name]["checksum"])] == []
