"""Getting an answer to each question: from a stored reply, a new one, or a second question."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Protocol

from ensue.models.language.former_keys import former_keys, former_settings
from ensue.models.language.origins import KnownOrigins, Origin, address_origin
from ensue.models.language.questions import Question, second_question
from ensue.models.language.replies import Reply, answer_of, as_message
from ensue.models.language.reply_store import reply_key, stored_replies, storing
from ensue.models.language.settings import PromptAccess, PromptSettings
from ensue.records.predictions import Answer

logger = logging.getLogger(__name__)

# Questions are built anew at each use, since with their shots they take many times the items' memory.
Questions = Callable[[], Iterator[Question]]
Receiver = Callable[[str, Reply], None]


class Chat(Protocol):
    def origin(self) -> Origin: ...

    def ask(self, questions: Iterator[tuple[str, Question]], receive: Receiver) -> None: ...


class Interview:
    """`chat` opens the model, which is done only if a reply is missing. `identity` is that of its weights."""

    def __init__(
        self,
        settings: PromptSettings,
        access: PromptAccess,
        folder: Path,
        identity: object,
        chat: Callable[[], Chat],
    ) -> None:
        self._settings, self._access, self._folder = settings, access, folder
        self._identity, self._chat = identity, chat

    def answers(self, questions: Questions) -> list[Answer]:
        model = self._settings.get("model", "")
        # One job at a time speaks to a server, so that `concurrency` holds and no work is repeated.
        with storing(self._folder, self._settings["reply_tokens"], alone=bool(model)) as store:
            known = KnownOrigins(self._folder, model, self._access.get("same_model", False))
            if "endpoint" in self._access:
                self._check_address(known)
            self._adopt_former_replies(questions, store)
            first = self._ask(questions, store, known)
            unclear = {at: reply for at, (reply, answer) in enumerate(first) if answer == "unreadable"}
            second = self._ask(lambda: self._second_questions(questions, unclear), store, known)
        answers = [answer for _, answer in first]
        for at, (_, answer) in zip(unclear, second, strict=True):
            answers[at] = answer
        is_rating = any(question.is_rating for question in islice(questions(), 1))
        _report(answers, list(unclear.values()), is_rating)
        return answers

    def _check_address(self, known: KnownOrigins) -> None:
        """Replies of format 1 have no origin, and become those of the server that is configured now."""
        for _, reply in islice(self._stored(), 1):
            if known.is_empty:
                known.add(reply.origin or {})
            known.add(address_origin(self._access["endpoint"]))

    def _adopt_former_replies(self, questions: Questions, store: Receiver) -> None:
        """Store old replies under today's keys too, so that they are still found once their runs are gone."""
        if not (formers := former_settings(self._settings)):
            return
        stored = dict(self._stored())
        for question in questions():
            key = reply_key(question, self._settings, self._identity)
            for former in former_keys(question, formers, self._identity):
                if former in stored and key not in stored:
                    stored[key] = stored[former]
                    store(key, stored[key])

    def _second_questions(self, questions: Questions, unclear: dict[int, Reply]) -> Iterator[Question]:
        for at, question in enumerate(questions()):
            if (reply := unclear.get(at)) is not None:
                yield second_question(question, as_message(reply), not reply.is_cut, self._settings)

    def _ask(self, questions: Questions, store: Receiver, known: KnownOrigins) -> list[tuple[Reply, Answer]]:
        """Return each question's reply, and what that comes to."""

        def keyed() -> Iterator[tuple[str, Question]]:
            for question in questions():
                yield reply_key(question, self._settings, self._identity), question

        asked = [(key, question._replace(messages=[])) for key, question in keyed()]
        wanted = {key for key, _ in asked}
        replies = self._usable(wanted, known) if wanted else {}
        missing = wanted - replies.keys()

        def new_questions() -> Iterator[tuple[str, Question]]:
            for key, question in keyed():
                if key in missing:
                    missing.remove(key)
                    yield key, question

        def receive(key: str, reply: Reply) -> None:
            # A reply that stops the run is paid for too, and serves once the model is declared the same.
            store(key, reply)
            known.add(reply.origin or {})
            replies[key] = reply

        logger.info("Asking %d questions; %d have a stored reply", len(missing), len(replies))
        if missing:
            chat = self._chat()
            known.check(chat.origin())
            chat.ask(new_questions(), receive)
        return [(replies[key], answer_of(replies[key], question)) for key, question in asked]

    def _usable(self, keys: set[str], known: KnownOrigins) -> dict[str, Reply]:
        """A reply that once stopped a run is used only if the user has declared its model the same, and no
        other reply is stored.
        """
        fitting, declared = dict[str, Reply](), dict[str, Reply]()
        for key, reply in self._stored():
            if key in keys and known.fits(reply.origin or {}):
                fitting.setdefault(key, reply)
            elif key in keys and known.admits(reply.origin or {}):
                declared.setdefault(key, reply)
        replies = declared | fitting
        for reply in replies.values():
            known.add(reply.origin or {})
        return replies

    def _stored(self) -> Iterator[tuple[str, Reply]]:
        return stored_replies(self._folder, self._settings["reply_tokens"])


def _report(answers: list[Answer], unclear: list[Reply], is_rating: bool) -> None:
    logger.info("%d of %d replies were unclear, and had a second question", len(unclear), len(answers))
    if cut := sum(reply.is_cut for reply in unclear):
        logger.warning("%d of %d replies were cut short: raise `reply_tokens`.", cut, len(answers))
    if failures := Counter(answer for answer in answers if isinstance(answer, str)):
        counts = failures["refused"], failures["unreadable"], len(answers)
        outcome = "leave their texts without a score" if is_rating else "count as wrong"
        logger.warning("%d refusals and %d unreadable replies, of %d, %s.", *counts, outcome)
