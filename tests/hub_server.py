"""A stand-in for the Hugging Face Hub on loopback."""

import hashlib
import json
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from unittest import mock


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.commits, self.latest = {}, {}

    def publish(self, name, files):
        """Make a commit of `files`, which are texts or bytes by their names, and return its hash."""
        commit = hashlib.sha1(repr((name, files)).encode()).hexdigest()
        self.commits[commit] = {
            file: data.encode() if isinstance(data, str) else data for file, data in files.items()
        }
        self.latest[name] = commit
        return commit


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path = self.path.partition("?")[0]
        name = next((name for name in self.server.latest if f"/{name}/" in f"{path}/"), None)
        if name is None:
            return self.send_error(404)
        commit = next((each for each in self.server.commits if each in path), self.server.latest[name])
        files = self.server.commits[commit]
        if "/resolve/" in path:
            body = files[path.partition("/resolve/")[2].partition("/")[2]]
        elif "/tree/" in path:
            listing = [
                {"type": "file", "path": file, "size": len(data), "oid": hashlib.sha1(data).hexdigest()}
                for file, data in files.items()
            ]
            body = json.dumps(listing).encode()
        else:
            siblings = [{"rfilename": file} for file in files]
            body = json.dumps({"id": name, "sha": commit, "siblings": siblings}).encode()
        self.send_response(200)
        self.send_header("Content-Length", len(body))
        self.send_header("X-Repo-Commit", commit)
        self.send_header("ETag", f'"{hashlib.sha1(body).hexdigest()}"')
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)
        return None

    do_HEAD = do_GET

    def log_message(self, *arguments):
        pass


@contextmanager
def serving_hub(cache):
    """This process's Hub client asks the stand-in, and keeps its downloads in `cache`."""
    from huggingface_hub import constants

    with Hub() as hub:
        Thread(target=hub.serve_forever, args=(0.01,), daemon=True).start()
        settings = {"ENDPOINT": hub.url, "HF_HUB_CACHE": str(cache), "HF_HUB_OFFLINE": False}
        template = f"{hub.url}/{{repo_id}}/resolve/{{revision}}/{{filename}}"
        with (
            mock.patch.multiple(constants, HUGGINGFACE_CO_URL_TEMPLATE=template, **settings),
            mock.patch.dict("os.environ", no_proxy="127.0.0.1"),
        ):
            try:
                yield hub
            finally:
                hub.shutdown()
