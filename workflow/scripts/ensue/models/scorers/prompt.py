"""A chat model that is asked which candidate belongs. Only a local one imports PyTorch."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from functools import cached_property
from itertools import islice
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from ensue.models.language import shots
from ensue.models.language.questions import Question, options_of, questions_of
from ensue.models.language.replies import Reply, answer_of
from ensue.models.language.reply_store import reply_key, stored_replies, storing
from ensue.models.scorer import Chosen, Scorer
from ensue.models.scorers import Kind
from ensue.records.items import Item, write_items
from ensue.records.predictions import Answer, Prediction, Scores
from ensue.sources.checkpoints import checkpoint_folder, model_identity

if TYPE_CHECKING:
    from ensue.models.language.endpoint import Endpoint
    from ensue.models.language.local import LocalChat

logger = logging.getLogger(__name__)

KIND: Kind = {
    "setup": "prompted {checkpoint}",
    "access": ["endpoint", "key_variable", "concurrency", "timeout", "retries"],
    "when": {
        "checkpoint": {
            "needs": ["checkpoint"],
            "reopens": True,
            "job": {"threads": 8, "gpu": 1, "mem_mb": 32000, "runtime": 240},
        },
        "model": {"setup": "prompted {model} on a server", "network": True},
        "shots": {"trains": True, "random": True},
    },
    "settings": {
        "checkpoint": {},
        "revision": {},
        "precision": {},
        "endpoint": {},
        "model": {},
        "key_variable": {},
        "concurrency": {},
        "timeout": {},
        "retries": {},
        "shots": {},
        "seeds": {"default": [0]},
        "templates": {},
        "system": {},
        "reply_tokens": {},
        "parameters": {},
    },
    "rules": [
        {
            "oneOf": [{"required": ["checkpoint"]}, {"required": ["endpoint"]}],
            "dependentRequired": {"endpoint": ["model"], "model": ["endpoint"]},
            "x-message": "give either a `checkpoint`, or an `endpoint` and its `model`",
        }
    ],
}


class PromptScorer(Scorer):
    """A candidate's score is its letter's probability, as the mean over the rotations."""

    shots: Sequence[Item] = ()

    def fit(self, train: Sequence[Item], dev: Sequence[Item]) -> Chosen:
        self.shots = shots.draw_shots(train, self.settings["shots"], self.seed)
        return {"shots": [item.id for item in self.shots]}

    def score(self, items: Sequence[Item]) -> Scores:
        return [prediction.scores for prediction in self.predictions_for(items)]

    def predictions_for(self, items: Sequence[Item]) -> list[Prediction]:
        kept = self.access.get("replies")
        with nullcontext(kept) if kept else TemporaryDirectory() as folder:
            answers = iter(self._answers(items, Path(folder)))
        return [_prediction(item, list(islice(answers, len(options_of(item))))) for item in items]

    def _answers(self, items: Sequence[Item], folder: Path) -> list[Answer]:
        """Questions are made again at each use, as with their shots they are many times the items' size."""
        is_remote, limit = "model" in self.settings, self.settings["reply_tokens"]
        identity = None if is_remote else [model_identity(self.assets.checkpoint[0]), self._precision]

        def questions() -> Iterator[tuple[str, Question]]:
            for question in questions_of(items, self.shots, self.settings):
                yield reply_key(question, self.settings, identity), question

        # Without their messages, and in order.
        asked = [(key, Question([], question.options)) for key, question in questions()]
        wanted, answers, cut = dict(asked), dict[str, Answer](), set[str]()

        def read(key: str, reply: Reply) -> None:
            answers[key] = answer_of(reply, wanted[key])
            if reply.is_cut and answers[key] == "unreadable":
                cut.add(key)

        # One job at a time speaks to a server, so that `concurrency` holds and no work is repeated.
        with storing(folder, limit, alone=is_remote) as store:
            for key, reply in stored_replies(folder, limit):
                if key in wanted and key not in answers:
                    read(key, reply)

            def receive(key: str, reply: Reply) -> None:
                store(key, reply)
                read(key, reply)

            new = dict.fromkeys(wanted.keys() - answers.keys(), True)
            logger.info("Asking %d questions; %d have a stored reply", len(new), len(answers))
            if new:
                self._chat.ask((each for each in questions() if new.pop(each[0], False)), receive)
        if failures := Counter(answers[key] for key, _ in asked if isinstance(answers[key], str)):
            advice = f" {len(cut)} were cut short: raise `reply_tokens`." if cut else ""
            counts = failures["refused"], failures["unreadable"], len(asked), advice
            logger.warning("%d refusals and %d unreadable replies, of %d, count as wrong.%s", *counts)
        return [answers[key] for key, _ in asked]

    @cached_property
    def _precision(self) -> str:
        from ensue.models.hardware import choose_precision

        return choose_precision(self.settings["precision"])

    @cached_property
    def _chat(self) -> "Endpoint | LocalChat":
        if "model" in self.settings:
            from ensue.models.language.endpoint import Endpoint

            return Endpoint(self.settings, self.access)
        from ensue.models.language.local import LocalChat

        return LocalChat(checkpoint_folder(self.assets.checkpoint[0]), self._precision, self.settings)

    def save(self, folder: Path) -> None:
        write_items(folder / shots.FILE, self.shots)

    def load(self, folder: Path) -> None:
        self.shots = shots.stored_shots(folder)


def _prediction(item: Item, answers: Sequence[Answer]) -> Prediction:
    """`answers` go by letter, and rotations by candidate. A lone one scores the lead of Yes over No."""
    rotations: list[Answer] = []
    for turn, answer in enumerate(answers):
        if not isinstance(answer, str):
            answer = answer[len(answer) - turn :] + answer[: len(answer) - turn]
            answer = answer if len(item.candidates) > 1 else (answer[1] - answer[0],)
        rotations.append(answer)
    given = [(0.0,) * len(item.candidates) if isinstance(each, str) else each for each in rotations]
    scores = tuple(map(fmean, zip(*given, strict=True)))
    return Prediction(item.id, item.document, item.labels, scores, tuple(rotations))


SCORER = PromptScorer
