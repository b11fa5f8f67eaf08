"""The groups of settings that several kinds of model share, as types.

A kind's own module puts them together. workflow/schemas/ has their meanings and defaults, and a setting
without a default there is `NotRequired` here.
"""

from typing import TypedDict


class CheckpointSettings(TypedDict):
    checkpoint: str
    revision: str | None
    precision: str


class TokenLimits(TypedDict):
    context_tokens: int
    candidate_tokens: int | None


class TrainingSettings(TypedDict):
    learning_rate: float
    dropout: float
    batch_size: int
    epochs: int
    patience: int
