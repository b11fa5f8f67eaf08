"""The settings of a prompted model. workflow/schemas/ has their meanings and defaults."""

from typing import Any, NotRequired, TypedDict


class PromptSettings(TypedDict):
    """A local model has a `checkpoint`, and one on a server has a `model`."""

    checkpoint: NotRequired[str]
    revision: str | None
    precision: str
    model: NotRequired[str]
    model_version: NotRequired[str]
    shots: int
    # One template: the planner makes a run of each in a list.
    templates: str | None
    system: str | None
    text_words: NotRequired[int]
    reply_tokens: int
    constrain: str
    parameters: dict[str, Any]


class PromptAccess(TypedDict, total=False):
    """How a server is reached. The planner adds `replies`, the folder in which they are kept."""

    endpoint: str
    key_variable: str | None
    concurrency: int
    timeout: float
    retries: int
    same_model: bool
    replies: str
