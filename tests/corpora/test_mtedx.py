import io
import random
import re
import tarfile
import tracemalloc
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from corpus_reading import read, sentences, write
from ensue.corpora.formats import mtedx
from ensue.errors import EnsueError
from ensue.sources import client


def index(*talks):
    return "".join(f"- {{duration: 5.0, offset: 0.0, wav: {talk}.wav}}\n" for talk in talks).encode()


FILES = {
    "it-it/data/valid/txt/valid.yaml": index("0123"),
    "it-it/data/valid/wav/0123.flac": random.Random(0).randbytes(600_000),
    "it-it/data/valid/txt/valid.it": b"Buonasera.\n",
    "it-it/data/train/txt/train.it": "Riparo orologi.\n(Risate)\nÈ un lavoro\u2028lento.\nGrazie.\n".encode(),
    "it-it/data/train/txt/train.yaml": index("a", "a", "a", "-b"),
    "es-it/data/train/txt/train.it": b"Tradotto.\n",
    "es-it/data/train/txt/train.yaml": index("c"),
}
TALKS = {"a": [["Riparo orologi.", "È un lavoro lento."]], "-b": [["Grazie."]], "0123": [["Buonasera."]]}


def packed(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz", compresslevel=1) as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


ARCHIVE = packed(FILES)


class Handler(BaseHTTPRequestHandler):
    """Each request takes the next step of the server's script: a status, a cut or another version."""

    def do_GET(self):
        server = self.server
        step = server.script.pop(0) if server.script else {}
        server.ranges.append(self.headers["Range"])
        start = int(self.headers["Range"][6:-1]) if self.headers["Range"] and server.knows_ranges else 0
        body = memoryview(server.body)[start:]
        self.send_response(step.get("status", 206 if start else 200))
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", step.get("version", "first"))
        self.end_headers()
        self.wfile.write(body[: 0 if "status" in step else step.get("cut")])

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(client, "WAITS", (0, 0))
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.body, server.script, server.ranges, server.knows_ranges = ARCHIVE, [], [], True
        server.url = f"http://127.0.0.1:{server.server_port}/mtedx_it.tgz"
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_archive_folder_and_url_give_the_same_originals(tmp_path, server):
    for name, content in FILES.items():
        write(tmp_path / "unpacked" / name, content)
    archive = write(tmp_path / "downloads/mtedx_it.tgz", ARCHIVE)
    for source in (archive, archive.parent, tmp_path / "unpacked", server.url):
        runs, drops = read(mtedx, source, "it")
        assert list(runs.items()) == list(TALKS.items())
        assert drops == {"sound marker": 1, "translated track": 1}
    assert read(mtedx, (tmp_path / "unpacked/it-it").rename(tmp_path / "mine"), "it")[0] == TALKS


def test_audio_is_not_held_in_memory(server):
    server.body = packed(FILES | {"it-it/data/train/wav/a.flac": bytes(50_000_000)})
    tracemalloc.start()
    try:
        assert read(mtedx, server.url, "it")[0] == TALKS
        assert tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()


def test_dropped_connections_resume_where_they_stopped(server):
    server.script = [{"cut": 2**17}, {"status": 429}, *[{"cut": 2**17}] * 3]
    assert read(mtedx, server.url, "it")[0] == TALKS
    assert server.ranges == [None, *(f"bytes={n * 2**17}-" for n in (1, 1, 2, 3, 4))]


def test_a_server_without_ranges_is_read_again(server):
    server.script, server.knows_ranges = [{"cut": 200_000}], False
    assert read(mtedx, server.url, "it")[0] == TALKS


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ([{"status": 404}], "404 Not Found"),
        ([{"status": 503}] * 3, "HTTP 503"),
        ([{"cut": 2**17}, {"version": "second", "cut": 0}], "changed on the server"),
    ],
)
def test_failed_downloads(server, script, message):
    server.script = list(script)
    with pytest.raises(EnsueError, match=message):
        read(mtedx, server.url, "it")
    assert len(server.ranges) == len(script)


BROKEN = {
    "cut short, damaged": ARCHIVE[:300_000],
    "cut short": ARCHIVE[:-4],
    "HTML page": b"<!DOCTYPE html><h1>Maintenance</h1>",
    "no mTEDx transcripts": packed({"notes.txt": b""}),
    "1 lines, but its .yaml has 2": packed(FILES | {"it-it/data/valid/txt/valid.yaml": index("x", "x")}),
    "yaml is damaged": packed(FILES | {"it-it/data/valid/txt/valid.yaml": b"- {wav: a"}),
    "is missing": packed({"it-it/data/valid/txt/valid.it": b"Ciao."}),
}


@pytest.mark.parametrize("message", BROKEN)
def test_unusable_archives(tmp_path, server, message):
    server.body = BROKEN[message]
    for source in (write(tmp_path / "mtedx_it.tgz", server.body), server.url):
        with pytest.raises(EnsueError, match=message):
            read(mtedx, source, "it")


def test_the_wrong_language_is_named(tmp_path):
    with pytest.raises(EnsueError, match=r"no usable text in 'fr'.*another language \(it\)"):
        read(mtedx, write(tmp_path / "mtedx_it.tgz", ARCHIVE), "fr")


@pytest.mark.parametrize(("language", "talks"), [("es", 28), ("fr", 21), ("it", 16), ("pt", 21)])
def test_real_talks(samples, language, talks):
    runs, _ = read(mtedx, samples / "mtedx", language)
    assert len(runs) == talks
    assert sum(map(len, runs.values())) <= talks + 3
    assert not list(filter(re.compile(r"\((Ap|Ri|M[uú]s)|[][<>♪♫\ufeff]|  ").search, sentences(runs)))
