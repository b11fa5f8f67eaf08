"""A chat model behind a server that speaks OpenAI's protocol."""

import logging
import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate, islice
from threading import Event, Lock
from typing import Any

import openai

from ensue.errors import EnsueError
from ensue.models.language.questions import Question
from ensue.models.language.replies import REASONING_END, REASONING_START, Reply
from ensue.records.jobs import Settings

logger = logging.getLogger(__name__)

USUAL_KEY = "OPENAI_API_KEY"
BROKEN_REPLY_TRIES = 3
# What some servers refuse, and the parameters that go with it.
_OPTIONAL = {
    "max_tokens": ("max_tokens",),
    "logprobs": ("logprobs", "top_logprobs"),
    "temperature": ("temperature",),
}
_ADVICE = {
    401: "Check the key in {key_variable}.",
    403: "Check the key in {key_variable}, and that it may use the model {model}.",
    404: "Check the model's name, {model}, and that `endpoint` ends as the server's does, often in /v1.",
    429: "Try later, or lower `concurrency`.",
}


class Endpoint:
    """OpenAI's client tries again after a time-out or a busy answer, and honours `Retry-After`."""

    def __init__(self, settings: Settings, access: Settings) -> None:
        self.settings: dict[str, Any] = {
            "key_variable": USUAL_KEY,
            "concurrency": 8,
            "timeout": 120,
            "retries": 6,
        }
        self.settings |= {"endpoint": os.getenv("OPENAI_BASE_URL"), **settings, **access}
        address, variable = self.settings["endpoint"], self.settings["key_variable"]
        if not address:
            raise EnsueError("A run keeps no address. Give that of its server as OPENAI_BASE_URL.")
        self._key = os.getenv(variable, "").strip()
        if not (self._key.isascii() and self._key.isprintable()) or (variable != USUAL_KEY and not self._key):
            raise EnsueError(f"The environment variable {variable} must hold the key for {address}.")
        self._client = openai.OpenAI(
            base_url=address,
            # A server on one's own machine often wants none, but the client does.
            api_key=self._key or "none",
            timeout=self.settings["timeout"],
            max_retries=self.settings["retries"],
        )
        usual = {
            "temperature": 0,
            "logprobs": True,
            "top_logprobs": 20,
            "max_tokens": settings["reply_tokens"],
        }
        self._parameters = {
            name: value for name, value in (usual | settings["parameters"]).items() if value is not None
        }

    def ask(self, questions: Iterator[tuple[str, Question]], receive: Callable[[str, Reply], None]) -> None:
        # The first goes alone: it finds a wrong key or name, and what the server refuses.
        for key, question in islice(questions, 1):
            receive(key, self._reply(question, is_first=True))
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

    def _reply(self, question: Question, is_first: bool = False) -> Reply:
        create, broken = self._client.chat.completions.with_raw_response.create, 0
        while True:
            try:
                messages: Any = question.messages
                body = create(model=self.settings["model"], messages=messages, extra_body=self._parameters)
            except openai.APIStatusError as error:
                if error.code == "content_filter":
                    return Reply("", [], is_refusal=True)
                if is_first and error.status_code in (400, 403, 422) and self._give_way(error.message):
                    continue
                advice = _ADVICE.get(error.status_code, "").format_map(self.settings)
                raise self._failure(f"answered HTTP {error.status_code}", str(error.body), advice) from None
            except openai.APITimeoutError:
                raise self._failure("did not answer in time", advice="Raise `timeout`.") from None
            except openai.APIConnectionError:
                raise self._failure("cannot be reached", advice="Check `endpoint`.") from None
            try:
                reply = _parsed(body.http_response.json())
                return reply._replace(text=self._without_key(reply.text))
            except (ValueError, LookupError, TypeError, AttributeError):
                if (broken := broken + 1) == BROKEN_REPLY_TRIES:
                    raise self._failure("sent no chat completion", body.text) from None

    def _give_way(self, complaint: str) -> bool:
        """Leave out a parameter of Ensue's that the server names, as OpenAI's reasoning models do."""
        for name, group in _OPTIONAL.items():
            if name in complaint and name in self._parameters and name not in self.settings["parameters"]:
                logger.warning("%s does not take `%s`, and is asked without.", self.settings["model"], name)
                self._parameters = {key: each for key, each in self._parameters.items() if key not in group}
                if "max_completion_tokens" in complaint:
                    self._parameters["max_completion_tokens"] = self.settings["reply_tokens"]
                return True
        return False

    def _failure(self, what: str, said: str = "", advice: str = "") -> EnsueError:
        quoted = f": {' '.join(self._without_key(said).split())[:300]}" if said else ""
        kept = "The replies so far are kept."
        return EnsueError(
            " ".join(filter(None, [f"{self.settings['endpoint']} {what}{quoted}.", advice, kept]))
        )

    def _without_key(self, text: str) -> str:
        """Servers repeat a key that they reject. A stand-in such as "x" is no secret, and may be any word."""
        return text.replace(self._key, "[key]") if len(self._key) > 5 else text


def _parsed(completion: Any) -> Reply:
    choice = completion["choices"][0]
    message, ending = choice["message"], choice.get("finish_reason")
    text = message.get("content") or ""
    if isinstance(text, list):
        text = "".join(part["text"] for part in text if part["type"] == "text")
    tokens = (choice.get("logprobs") or {}).get("content") or []
    whole = "".join(token["token"] for token in tokens)
    start = max((end.end() for end in REASONING_END.finditer(whole)), default=0)
    reasons = REASONING_START.search(whole) or message.get("reasoning_content") or message.get("reasoning")
    # Where a server takes the reasoning out of the text, its tokens may still be here, and with no mark.
    is_answer = (
        start
        or not reasons
        or (text.strip() and whole.strip() == text.strip() and not REASONING_START.search(text))
    )
    ends = accumulate(len(token["token"]) for token in tokens)
    answer = (
        token for token, end in zip(tokens, ends, strict=True) if end > start and token["token"].strip()
    )
    first = next(answer, None) if is_answer else None
    likely = (
        [(each["token"], float(each["logprob"])) for each in first.get("top_logprobs") or []] if first else []
    )
    is_refusal = bool(message.get("refusal")) or ending == "content_filter"
    return Reply(text.strip(), likely, is_refusal, ending == "length")
