import hashlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from ensue.errors import EnsueError
from ensue.sources import download
from ensue.sources.checksums import checksum, matches
from toys import plan

BODY = bytes(range(256)) * 1024
CHECKSUM = f"sha256:{hashlib.sha256(BODY).hexdigest()}"


class Handler(BaseHTTPRequestHandler):
    """Answers each request as the next entry of the server's `script` says, and then properly."""

    def do_GET(self):
        action = self.server.script.pop(0) if self.server.script else "serve"
        self.server.ranges.append(self.headers["Range"])
        if isinstance(action, int):
            return self.send_error(action)
        if action == "hang up":
            return None
        start = 0 if action == "ignore range" else int((self.headers["Range"] or "bytes=0-")[6:-1])
        body = b"<html>" if action == "other file" else BODY[start:]
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: 1 << 16] if action == "break" else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(download, "PAUSES_SECONDS", (0, 0))
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.script, server.ranges = [], []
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


def test_a_download_resumes_as_often_as_it_gets_further(fetch, server):
    assert fetch(503, "break", "break", "break") == BODY
    assert server.ranges == [None, None, "bytes=65536-", "bytes=131072-", "bytes=196608-"]


def test_a_server_that_ignores_ranges_starts_over(fetch):
    assert fetch("break", "ignore range") == BODY


def test_a_failure_names_the_ways_out_and_the_next_call_resumes(fetch, server, tmp_path):
    with pytest.raises(EnsueError, match=r"(?s)set/a.csv.*connection failed.*`mirror`.*`make demo`"):
        fetch("break", "hang up", "hang up")
    assert not (tmp_path / "out/a.csv").exists()
    assert fetch() == BODY
    assert server.ranges[-1] == "bytes=65536-"


def test_a_file_that_is_gone_is_asked_for_once(fetch, server):
    with pytest.raises(EnsueError, match="404"):
        fetch(404)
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
