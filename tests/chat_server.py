"""A stand-in for a server of OpenAI's protocol, on loopback, and ways to put stories to it."""

import json
import re
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from ensue.models.scorer import Assets
from ensue.models.scorers.prompt import PromptScorer
from ensue.records.items import Item

SETTINGS = {"model": "toy", "templates": None, "system": None, "reply_tokens": 2048, "parameters": {}}


def completion(text, tokens=(), choice=(), **fields):
    """Each of the `tokens` maps the likely ones to their log-probabilities, and the first was written."""
    own = {"message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
    if tokens:
        own["logprobs"] = {"content": [_token(likely) for likely in tokens]}
    return 200, {}, json.dumps({"choices": [own | dict(choice)], **fields})


def _token(likely):
    top = [{"token": token, "logprob": value} for token, value in likely.items()]
    return top[0] | {"top_logprobs": top}


def complaint(message, status=400):
    return status, {}, json.dumps({"error": {"message": message}})


def letters(request):
    """The letter of the toy ending that says good, and that of the other."""
    right = re.search(r"^([A-Z])\. .*good\.?$", request["messages"][-1]["content"], re.M)[1]
    return right, "B" if right == "A" else "A"


def knowing(request, **fields):
    return completion(letters(request)[0], **fields)


def is_second(request):
    return len(request["messages"]) > 1


def story(number):
    endings = ("The end was good.", "The end was bad.")
    return Item(str(number), (f"Day {number} began.", "It rained."), endings, (1, 0), str(number), "en")


def ask(server, count=1, folder=None, access=(), **settings):
    """What each rotation of `count` stories came to: the right ending's score, or why there is none."""
    scorer = PromptScorer(SETTINGS | settings, Assets())
    scorer.access = {"endpoint": server.address, "replies": folder, "retries": 1, **dict(access)}
    predictions = scorer.predictions_for([story(number) for number in range(count)])
    return [turn if isinstance(turn, str) else turn[0] for each in predictions for turn in each.rotations]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.headers.append(self.headers)
        self.send(200, {}, json.dumps({"data": self.server.models}))

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.headers.append(self.headers)
        self.server.requests.append(request | {"key": self.headers["Authorization"]})
        self.send(*self.server.answer(request))

    def send(self, status, headers, body):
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
        server.answer, server.requests, server.headers, server.models = answer, [], [], []
        server.address = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
