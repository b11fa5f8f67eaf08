"""A stand-in for a server of OpenAI's protocol, on loopback."""

import json
import re
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def completion(text, likely=None):
    choice = {"message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
    if likely:
        top = [{"token": token, "logprob": value} for token, value in likely.items()]
        choice["logprobs"] = {"content": [{"token": text, "top_logprobs": top}]}
    return 200, {}, json.dumps({"choices": [choice]})


def knowing(request):
    """It picks the toy ending that says good."""
    return completion(re.search(r"^([A-Z])\. .*good$", request["messages"][-1]["content"], re.M)[1])


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request | {"key": self.headers["Authorization"]})
        status, headers, body = self.server.answer(request)
        with suppress(ConnectionError):
            self.send_response(status)
            for header in {"Content-Type": "application/json", **headers}.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@contextmanager
def serving(answer=knowing):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.answer, server.requests = answer, []
        server.address = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
