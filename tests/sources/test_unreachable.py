"""With no network, corpora that are read from a server give up early and name the ways out."""

import socket

import pytest

from ensue.corpora.wikipedia.releases import find_dump
from ensue.errors import EnsueError
from ensue.sources import client


@pytest.fixture
def silent_server():
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{port.getsockname()[1]}"


def test_a_dump(silent_server, tmp_path, monkeypatch):
    monkeypatch.setattr(client, "sleep", (pauses := []).append)
    with pytest.raises(EnsueError, match=r"(?s)swwiki.*`mirror`.*`make demo`.*wikipedia/"):
        find_dump({"language": "sw", "date": "latest", "url": silent_server}, tmp_path / "dump.json")
    assert pauses == [1, 2]


def test_a_streamed_archive(silent_server, monkeypatch):
    monkeypatch.setattr(client, "sleep", (pauses := []).append)
    with pytest.raises(EnsueError, match=r"mtedx_it.tgz.*`mirror`.*`make demo`"):
        client.ResumingDownload(f"{silent_server}/mtedx_it.tgz").read(1)
    assert pauses == [1, 2]
