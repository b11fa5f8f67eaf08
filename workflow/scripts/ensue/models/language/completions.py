"""The body of a server's chat completion, as a reply or as the failure that it reports."""

import json
import math
from collections.abc import Iterator
from typing import Any

from ensue.models.language.reasoning import MARK, OPENING_MARK
from ensue.models.language.replies import Likely, Reply, letter_of

CUT = ("length", "max_tokens", "model_length")
FAILED = ("error", "abort", "insufficient_system_resource")


class FailedCompletion(Exception):
    """The server answered with status 200, but the model gave no reply."""


def reply_in_error(error: object) -> Reply | None:
    """Some errors are about one item alone, and say what became of its reply."""
    if isinstance(error, dict) and error.get("code") == "content_filter":
        return Reply("", is_refusal=True)
    if "Could not finish the message" in str(error):
        return Reply("", is_cut=True)
    return None


def read_completion(body: str) -> tuple[Reply, dict[str, Any]]:
    """Return the reply, and the whole completion."""
    try:
        completion = json.loads(body)
        return _reply(completion), completion
    except (ValueError, LookupError, TypeError, AttributeError):
        raise FailedCompletion(f"sent no chat completion: {body}") from None


def _reply(completion: Any) -> Reply:
    if error := completion.get("error") or completion["choices"][0].get("error"):
        if reply := reply_in_error(error):
            return reply
        raise FailedCompletion(f"reported an error: {error}")
    choice = completion["choices"][0]
    message, ending = choice["message"], choice.get("finish_reason")
    if ending in FAILED:
        raise FailedCompletion(f"ended a reply with the finish_reason '{ending}'")
    tokens = (choice.get("logprobs") or {}).get("content") or []
    if any(map(_is_broken, tokens)):
        raise FailedCompletion("sent a probability that is not a number")
    text = _content(message)
    likely = list(_letters(tokens, text))
    reasoning = message.get("reasoning_content") or message.get("reasoning")
    if not text and isinstance(reasoning, str) and reasoning.strip():
        # The model reasoned and gave no answer. It is shown that reasoning when it is asked again.
        text = OPENING_MARK + MARK.sub(" ", reasoning)
    reply = Reply(text, likely, bool(message.get("refusal")) or ending == "content_filter", ending in CUT)
    if reply.is_failure:
        raise FailedCompletion("sent an empty reply")
    return reply


def _content(message: Any) -> str:
    content = message.get("content") or ""
    if isinstance(content, list):
        content = "".join(part["text"] for part in content if part["type"] == "text")
    return str(content.strip())


def _is_broken(token: Any) -> bool:
    """JSON has no NaN, so some servers write null. For a token that was not chosen, null may also mean 0%."""
    if token.get("logprob", 0) is None:
        return True
    values = [each.get("logprob") for each in [token, *(token.get("top_logprobs") or [])]]
    return any(math.isnan(float(each)) or float(each) == math.inf for each in values if each is not None)


def _letters(tokens: list[Any], text: str) -> Iterator[tuple[int, Likely]]:
    """The tokens may begin with reasoning that the server took out of the text, and end with a mark."""
    whole = "".join(token["token"] for token in tokens)
    start = whole.rfind(text)
    if not text or start < 0 or MARK.sub("", whole[start + len(text) :]).strip():
        return
    place = -start
    for token in tokens:
        if (letter := letter_of(token["token"])) and 0 <= place + token["token"].index(letter) < len(text):
            rivals = [each for each in token.get("top_logprobs") or [] if each["logprob"] is not None]
            likely = [(each["token"], float(each["logprob"])) for each in rivals if letter_of(each["token"])]
            yield place + token["token"].index(letter), likely
        place += len(token["token"])
