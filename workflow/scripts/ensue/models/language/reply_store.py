"""Replies on disk, so that no question is paid for twice."""

import fcntl
import json
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from threading import Lock
from typing import Any

from ensue.models.language.questions import Question
from ensue.models.language.replies import Reply
from ensue.models.language.settings import PromptSettings
from ensue.records.digests import digest

FORMAT = 2


def reply_key(question: Question, settings: PromptSettings, identity: object = None) -> str:
    """`identity` stands for the weights of a model on this machine. A server's is known by its origins."""
    asked = [settings.get("model"), identity, settings["parameters"], question.messages]
    if question.allowed:
        asked.append(question.allowed)
    return digest(asked, 32)


def stored_replies(folder: Path, reply_tokens: int) -> Iterator[tuple[str, Reply]]:
    """A reply that was cut short serves only while it would be cut there again.

    Format 1 stored failures too. They are passed over, so that their questions are asked again.
    """
    for file in sorted(folder.glob("*.jsonl")):
        with file.open("rb") as lines:
            for line in lines:
                # A job that is killed may leave half a line.
                with suppress(ValueError, KeyError, TypeError):
                    record = json.loads(line)
                    reply = _reply_of(record)
                    if not reply.is_failure and (not reply.is_cut or record["reply_tokens"] >= reply_tokens):
                        yield record["key"], reply


def _reply_of(record: dict[str, Any]) -> Reply:
    fields = record["reply"]
    if "format" in record:
        return Reply(**fields)
    # Format 1 has the probabilities of one token: the first, unless reasoning came before it.
    return Reply(**{**fields, "likely": [(0, fields["likely"])]})


@contextmanager
def storing(folder: Path, reply_tokens: int, alone: bool) -> Iterator[Callable[[str, Reply], None]]:
    """Yield a function that stores a reply at once, from any thread.

    Each job has its own file, which is safe on a network's file system too. One that must be `alone` waits
    for the others.
    """
    folder.mkdir(parents=True, exist_ok=True)
    file, writing = folder / f"{uuid.uuid4().hex}.jsonl", Lock()

    def store(key: str, reply: Reply) -> None:
        record = {"format": FORMAT, "key": key, "reply_tokens": reply_tokens, "reply": reply._asdict()}
        with writing, file.open("a", encoding="ascii") as lines:
            lines.write(json.dumps(record) + "\n")

    with ExitStack() as stack:
        if alone:
            fcntl.flock(stack.enter_context((folder / ".lock").open("w")), fcntl.LOCK_EX)
        yield store
