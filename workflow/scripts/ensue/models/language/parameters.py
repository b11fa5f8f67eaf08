"""What a request asks of a server beside its messages, and how that gives way to what the server can do."""

import logging
import re
from collections.abc import Mapping, Sequence
from threading import Lock
from typing import Any

from ensue.models.language.questions import Question
from ensue.models.language.settings import PromptSettings

logger = logging.getLogger(__name__)

# OpenAI reports at most 20 of the likeliest tokens, and TGI at most 5.
TOP_TOKENS, FEW_TOP_TOKENS = 20, 5
_LIMITS = ("max_tokens", "max_completion_tokens")
_CONSTRAINT = "response_format"
_OVER_WINDOW = re.compile(
    r"context[ _](length|size|window)|max_model_len|max_new_tokens|(tokens'?|prompt) is too l(arge|ong)", re.I
)


def is_over_window(complaint: str) -> bool:
    return bool(_OVER_WINDOW.search(complaint))


class Parameters:
    """The user's own `parameters` are always sent as they are. Only Ensue's give way."""

    def __init__(self, settings: PromptSettings) -> None:
        self._model, self._own = settings["model"], settings["parameters"]
        self._usual: dict[str, Any] = {"temperature": 0}
        if self._own.get("logprobs", True):
            self._usual |= {"logprobs": True, "top_logprobs": TOP_TOKENS}
        if all(self._own.get(name) is None for name in _LIMITS):
            self._usual["max_tokens"] = settings["reply_tokens"]
        self._can_constrain, self._is_settled, self._lock = True, False, Lock()

    def for_question(self, question: Question, is_limited: bool) -> dict[str, Any]:
        usual = {name: value for name, value in self._usual.items() if is_limited or name not in _LIMITS}
        if question.allowed and self._can_constrain:
            usual[_CONSTRAINT] = _one_of(question.allowed)
        return {name: value for name, value in (usual | self._own).items() if value is not None}

    def settle(self) -> None:
        """Once the server has taken these parameters, a complaint about them is a fault."""
        self._is_settled = True

    def give_way(self, complaint: str, sent: Mapping[str, Any]) -> bool:
        """Do without what the server complains of, and return whether the request is worth repeating."""
        ours = sent.keys() - self._own.keys()
        with self._lock:
            if any(sent[name] != self._usual.get(name) for name in ours - {_CONSTRAINT}):
                # Another thread has given way since this request was sent.
                return True
            is_about_constraint = _CONSTRAINT in ours and re.search("response_format|schema", complaint)
            if not is_about_constraint and not self._is_settled and self._adapt(complaint, ours):
                return True
        # Servers reject a schema in too many wordings to know, so any complaint may be about it.
        return self.drop_constraint(sent)

    def drop_constraint(self, sent: Mapping[str, Any]) -> bool:
        """Stop constraining replies, and return whether Ensue had put a constraint into this request."""
        if _CONSTRAINT not in sent or _CONSTRAINT in self._own:
            return False
        if self._can_constrain:
            logger.warning("%s takes no constrained answers, and is asked without.", self._model)
        self._can_constrain = False
        return True

    def _adapt(self, complaint: str, ours: set[str]) -> bool:
        is_about_number = re.search("top_logprobs|top_n_tokens|logprobs.*20", complaint)
        if is_about_number and "top_logprobs" in ours and self._usual["top_logprobs"] == TOP_TOKENS:
            self._usual = self._usual | {"top_logprobs": FEW_TOP_TOKENS}
        elif re.search("logprobs|top_n_tokens", complaint) and "logprobs" in ours:
            self._leave_out("logprobs", "top_logprobs")
        elif "temperature" in complaint and "temperature" in ours:
            self._leave_out("temperature")
        elif "max_tokens" in complaint and "max_tokens" in ours:
            if "max_completion_tokens" in complaint:
                self._usual = self._usual | {"max_completion_tokens": self._usual["max_tokens"]}
            self._leave_out("max_tokens")
        else:
            return False
        return True

    def _leave_out(self, *names: str) -> None:
        logger.warning("%s does not take `%s`, and is asked without.", self._model, names[0])
        self._usual = {name: value for name, value in self._usual.items() if name not in names}


def _one_of(answers: Sequence[str]) -> dict[str, Any]:
    """A JSON schema is the one form of constraint that OpenAI, vLLM, llama.cpp and Ollama all take."""
    schema = {
        "type": "object",
        "properties": {"answer": {"type": "string", "enum": list(answers)}},
        "required": ["answer"],
        "additionalProperties": False,
    }
    return {"type": "json_schema", "json_schema": {"name": "answer", "strict": True, "schema": schema}}
