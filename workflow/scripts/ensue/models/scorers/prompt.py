"""A chat model that is asked which candidate belongs, or to rate a text. Only a local one imports PyTorch."""

from collections.abc import Sequence
from contextlib import nullcontext
from functools import cached_property
from itertools import islice
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, cast

from ensue.models.along_text import are_texts
from ensue.models.language import shots
from ensue.models.language.interview import Interview
from ensue.models.language.questions import options_of, questions_of
from ensue.models.language.rating import parts_of, rated_predictions
from ensue.models.language.settings import PromptAccess, PromptSettings
from ensue.models.scorer import Chosen, Scorer
from ensue.models.scorers import Kind
from ensue.records.items import Item, write_items
from ensue.records.predictions import Answer, Prediction, Scores
from ensue.sources.checkpoints import checkpoint_folder, model_identity

if TYPE_CHECKING:
    from ensue.models.language.endpoint import Endpoint
    from ensue.models.language.local import LocalChat

KIND: Kind = {
    "setup": "prompted {checkpoint}",
    "access": ["endpoint", "key_variable", "concurrency", "timeout", "retries", "same_model"],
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
        "model_version": {
            "type": "string",
            "minLength": 1,
            "description": "Any label. A new one says that the server has another model under the same name.",
        },
        "same_model": {
            "type": "boolean",
            "description": "true says that the model is the same under a new address or fingerprint.",
        },
        "key_variable": {},
        "concurrency": {},
        "timeout": {},
        "retries": {},
        "shots": {},
        "seeds": {"default": [0]},
        "templates": {},
        "system": {},
        "text_words": {
            "type": "integer",
            "minimum": 10,
            "description": "A text with more words is rated in parts. If you give none, the limit is 1,500.",
        },
        "reply_tokens": {},
        "constrain": {
            "enum": ["unclear", "always", "never"],
            "default": "unclear",
            "description": "When the model may write only a letter: by default, after an unclear reply.",
        },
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
    """A candidate's score is its letter's probability, as the mean over the rotations.

    A text's score is its expected rating.
    """

    reads_following = True
    reads_texts = True
    settings: PromptSettings
    access: PromptAccess
    shots: Sequence[Item] = ()

    def fit(self, train: Sequence[Item], dev: Sequence[Item]) -> Chosen:
        self.shots = shots.draw_shots(train, self.settings["shots"], self.seed)
        return {"shots": [item.id for item in self.shots]}

    def score(self, items: Sequence[Item]) -> Scores:
        return [prediction.scores for prediction in self.predictions_for(items)]

    def predictions_for(self, items: Sequence[Item]) -> list[Prediction]:
        if are_texts(items):
            parts = [parts_of(text, self.settings, self._fits_window) for text in items]
            return rated_predictions(items, parts, self._answers([part for own in parts for part in own]))
        answers = iter(self._answers(items))
        return [_prediction(item, list(islice(answers, len(options_of(item))))) for item in items]

    def _fits_window(self, text: Item) -> bool:
        """Only a local model's window is known."""
        if "model" in self.settings:
            return True
        [question] = questions_of([text], self.shots, self.settings)
        return cast("LocalChat", self._chat).fits(question)

    def _answers(self, items: Sequence[Item]) -> list[Answer]:
        is_remote = "model" in self.settings
        identity = None if is_remote else [model_identity(self.assets.checkpoint[0]), self._precision]
        kept = self.access.get("replies")
        with nullcontext(kept) if kept else TemporaryDirectory() as folder:
            interview = Interview(self.settings, self.access, Path(folder), identity, lambda: self._chat)
            return interview.answers(lambda: questions_of(items, self.shots, self.settings))

    @cached_property
    def _precision(self) -> str:
        from ensue.models import hardware

        # On a GPU, the checkpoint's own precision is kept.
        folder = checkpoint_folder(self.assets.checkpoint[0]) if hardware.device().type == "cuda" else None
        return hardware.choose_precision(self.settings["precision"], scores_with=folder)

    @cached_property
    def _chat(self) -> "Endpoint | LocalChat":
        if "model" in self.settings:
            from ensue.models.language.endpoint import Endpoint

            return Endpoint(self.settings, self.access)
        from ensue.models.encoders.architectures import is_seq2seq
        from ensue.models.encoders.pretrained import load_config
        from ensue.models.language.local import LocalChat
        from ensue.models.language.seq2seq_chat import Seq2SeqChat

        folder = checkpoint_folder(self.assets.checkpoint[0])
        chat = Seq2SeqChat if is_seq2seq(load_config(folder)) else LocalChat
        return chat(folder, self._precision, self.settings)

    def save(self, folder: Path) -> None:
        write_items(folder / shots.FILE, self.shots)

    def load(self, folder: Path) -> None:
        self.shots = shots.stored_shots(folder)


def _prediction(item: Item, answers: Sequence[Answer]) -> Prediction:
    """Turn the `answers`, which are in the order of the letters, into scores in the order of the candidates.

    A lone candidate's score is the probability of Yes minus that of No.
    """
    rotations: list[Answer] = []
    for turn, answer in enumerate(answers):
        if not isinstance(answer, str):
            answer = answer[len(answer) - turn :] + answer[: len(answer) - turn]
            answer = (answer[1] - answer[0],) if item.task.has_threshold else answer
        rotations.append(answer)
    given = [(0.0,) * len(item.candidates) if isinstance(each, str) else each for each in rotations]
    scores = tuple(map(fmean, zip(*given, strict=True)))
    return Prediction(
        item.id, item.document, item.labels, scores, tuple(rotations), stated_task=item.stated_task
    )


SCORER = PromptScorer
