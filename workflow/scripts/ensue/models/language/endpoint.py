"""A chat model behind a server that speaks OpenAI's protocol."""

import json
import logging
import os
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from threading import Event, Lock
from typing import Any

import openai

from ensue.errors import EnsueError
from ensue.models.language import origins
from ensue.models.language.completions import FailedCompletion, read_completion, reply_in_error
from ensue.models.language.keys import SHORTEST_SECRET, is_openai, key_in, key_variable_for
from ensue.models.language.parameters import Parameters, is_over_window
from ensue.models.language.questions import Question
from ensue.models.language.replies import Reply
from ensue.models.language.settings import PromptAccess, PromptSettings

logger = logging.getLogger(__name__)

DEFAULTS = {"key_variable": None, "concurrency": 8, "timeout": 120, "retries": 6}
# A trained run that is used outside its study has no entry to name its server and its key.
ADDRESS_VARIABLE, KEY_VARIABLE = "OPENAI_BASE_URL", "ENSUE_API_KEY"
FIRST_WAIT, LONGEST_WAIT = 0.5, 8
# A server may be started again with other weights while a job runs, so its list is read this often.
LISTING_SECONDS = 10
_PLAIN_HEADERS = ("host", "accept", "accept-encoding", "content-type", "content-length", "user-agent")
_ADVICE = {
    401: "Check the key in {key_variable}.",
    403: "Check the key in {key_variable}, and that it may use the model {model}.",
    404: "Check the model's name, {model}, and that `endpoint` ends as the server's does, often in /v1.",
    429: "Try later, or lower `concurrency`.",
}
_NO_KEY = (
    "No key was sent, since OPENAI_API_KEY goes only to OpenAI. Add `key_variable: NAME` to the model's "
    "entry, where NAME is the environment variable that holds this server's key. Outside a study, put the "
    f"key in {KEY_VARIABLE}."
)


class Endpoint:
    """OpenAI's client tries again after a time-out or a busy answer, and honours `Retry-After`."""

    def __init__(self, settings: PromptSettings, access: PromptAccess) -> None:
        self.settings: dict[str, Any] = {**DEFAULTS, **_access_outside_study(access), **settings, **access}
        address = self.settings["endpoint"]
        variable = self.settings["key_variable"] = key_variable_for(address, self.settings["key_variable"])
        self._key = key_in(variable, address) if variable else ""
        self._client = openai.OpenAI(
            base_url=address,
            # The client insists on a key, even where none is sent.
            api_key=self._key or "none",
            timeout=self.settings["timeout"],
            max_retries=self.settings["retries"],
            http_client=openai.DefaultHttpxClient(
                follow_redirects=False, event_hooks={"request": [self._limit_headers]}
            ),
        )
        self._parameters = Parameters(settings)
        self._listing = Lock()
        self._listed: origins.Origin = {}
        self._listed_at: float | None = None

    def origin(self) -> origins.Origin:
        """What can be known of the model without paying for a reply."""
        with self._listing:
            if self._listed_at is None or time.monotonic() - self._listed_at > LISTING_SECONDS:
                self._listed = self._list_model() or self._listed
                self._listed_at = time.monotonic()
        return {**origins.address_origin(self.settings["endpoint"]), **self._listed}

    def ask(self, questions: Iterator[tuple[str, Question]], receive: Callable[[str, Reply], None]) -> None:
        # The first request is sent alone, to find a wrong key, a wrong model or a refused parameter.
        for key, question in islice(questions, 1):
            receive(key, self._reply(question))
        taking, stopped = Lock(), Event()

        def work() -> None:
            try:
                while not stopped.is_set():
                    with taking:
                        asked = next(questions, None)
                    if asked is None:
                        return
                    receive(asked[0], self._reply(asked[1]))
            except BaseException:
                stopped.set()
                raise

        # Replies that are under way at a failure are paid for, so they are awaited and kept.
        with ThreadPoolExecutor(self.settings["concurrency"]) as pool:
            try:
                for worker in [pool.submit(work) for _ in range(self.settings["concurrency"])]:
                    worker.result()
            finally:
                stopped.set()

    def _reply(self, question: Question) -> Reply:
        """Ask one question, and retry a failure that comes with status 200, as OpenAI's client does not."""
        failures = 0
        while True:
            sent = self._parameters.for_question(question, is_limited=True)
            try:
                reply = self._request(question)
                return reply._replace(text=self._without_key(reply.text))
            except FailedCompletion as failure:
                # A gateway also passes on a provider's rejection of a schema in this way.
                if failures >= self.settings["retries"] and not self._parameters.drop_constraint(sent):
                    raise self._failure(str(failure)) from None
                logger.info("The server %s. Trying again.", self._quoted(str(failure)))
                time.sleep(min(FIRST_WAIT * 2**failures, LONGEST_WAIT))
                failures += 1

    def _request(self, question: Question) -> Reply:
        is_limited = True
        while True:
            sent = self._parameters.for_question(question, is_limited)
            request = {"model": self.settings["model"], "messages": question.messages, **sent}
            try:
                body = self._client.post("/chat/completions", cast_to=bytes, body=request)
            except openai.APIStatusError as error:
                if reply := reply_in_error(error.body):
                    return reply._replace(origin=self.origin())
                if error.status_code not in (400, 403, 404, 413, 422, 500, 501):
                    raise self._rejection(error) from None
                if not is_over_window(str(error.body)):
                    if not self._parameters.give_way(str(error.body), sent):
                        raise self._rejection(error) from None
                elif sent != self._parameters.for_question(question, is_limited=False):
                    # Without a limit, the reply gets whatever room the question leaves.
                    is_limited = False
                elif question.is_second:
                    return Reply("", is_cut=True, origin=self.origin())
                else:
                    raise self._rejection(error) from None
            except openai.APITimeoutError:
                raise self._failure("did not answer in time", "Raise `timeout`.") from None
            except openai.APIConnectionError:
                raise self._failure("cannot be reached", "Check `endpoint`.") from None
            else:
                reply, completion = read_completion(body.decode(errors="replace"))
                self._parameters.settle()
                return reply._replace(origin={**self.origin(), **origins.completion_origin(completion)})

    def _list_model(self) -> origins.Origin:
        """Many servers have no such list, and a key may lack the right to read it."""
        try:
            body = self._client.get("/models", cast_to=bytes, options={"max_retries": 0, "timeout": 10})
            return origins.listed_origin(
                json.loads(self._without_key(body.decode()))["data"], self.settings["model"]
            )
        except (openai.APIError, ValueError, LookupError, TypeError, AttributeError):
            return {}

    def _limit_headers(self, request: Any) -> None:
        """The client adds the organisation, project and other headers that the environment has for OpenAI."""
        if is_openai(self.settings["endpoint"]):
            return
        for name in [name for name in request.headers if name.lower() not in _PLAIN_HEADERS]:
            del request.headers[name]
        if self._key:
            request.headers["Authorization"] = f"Bearer {self._key}"

    def _rejection(self, error: openai.APIStatusError) -> EnsueError:
        status, complaint = error.status_code, str(error.body)
        if error.response.is_redirect:
            complaint = f"it has moved to {error.response.headers.get('Location')}"
            advice = "Questions and keys go only to `endpoint`. Change it if you trust the new address."
        elif status in (401, 403) and not self._key:
            advice = _NO_KEY
        elif is_over_window(complaint):
            advice = "Use fewer `shots`, or give the server a longer window."
        else:
            advice = _ADVICE.get(status, "").format_map(self.settings)
        return self._failure(f"answered HTTP {status}: {complaint}", advice)

    def _failure(self, what: str, advice: str = "") -> EnsueError:
        parts = [f"{self.settings['endpoint']} {self._quoted(what)}.", advice, "The replies so far are kept."]
        return EnsueError(" ".join(filter(None, parts)))

    def _quoted(self, said: str) -> str:
        return " ".join(self._without_key(said).split())[:400]

    def _without_key(self, text: str) -> str:
        """Servers repeat a key that they reject."""
        return text.replace(self._key, "[key]") if len(self._key) >= SHORTEST_SECRET else text


def _access_outside_study(access: PromptAccess) -> PromptAccess:
    if "endpoint" in access:
        return {}
    if not os.getenv(ADDRESS_VARIABLE):
        raise EnsueError(f"A run keeps no address. Give that of its server as {ADDRESS_VARIABLE}.")
    variable = KEY_VARIABLE if os.getenv(KEY_VARIABLE) else None
    return {"endpoint": os.environ[ADDRESS_VARIABLE], "key_variable": variable}
