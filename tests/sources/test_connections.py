import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Semaphore, Thread

import pytest

from ensue.sources.client import Client

# Another job, which keeps two connections until it is killed.
HOLDER = """
import sys
from ensue.sources.client import Client
clients = [Client(), Client()]
for client in clients:
    client.get(sys.argv[1])
sys.stdin.read()
"""


class Counting(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Length", 0)
        self.end_headers()
        self.server.asked.release()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Counting) as server:
        server.asked, server.url = Semaphore(0), f"http://127.0.0.1:{server.server_port}/dump"
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_threads_and_jobs_share_three_connections_and_a_killed_job_frees_its_own(server):
    with (
        closing(Client()) as third,
        closing(Client()) as fourth,
        ThreadPoolExecutor() as threads,
        subprocess.Popen([sys.executable, "-c", HOLDER, server.url], stdin=subprocess.PIPE) as job,
    ):
        third.get(server.url)
        assert all(server.asked.acquire(timeout=60) for _ in range(3))
        waiting = threads.submit(fourth.get, server.url)
        assert not server.asked.acquire(timeout=0.3)
        job.kill()
        assert waiting.result(60).ok
