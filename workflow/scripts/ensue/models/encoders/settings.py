"""The settings that each encoder's features depend on. Nothing here imports PyTorch."""

from typing import NotRequired, TypedDict

from ensue.models.settings import TokenLimits


class EncoderSettings(TokenLimits):
    precision: str


class FrozenEncoderSettings(EncoderSettings):
    layers: int
    share_context: bool
    pool_context: NotRequired[bool]


class CueEncoderSettings(EncoderSettings):
    pretrained: bool
    language_model: NotRequired[str | None]


class EmbeddingEncoderSettings(TypedDict):
    precision: str
    context_tokens: int | None
    candidate_tokens: int | None


class LikelihoodEncoderSettings(TypedDict):
    precision: str
    context_tokens: int | None
    candidate_tokens: int | None
    start_token: NotRequired[bool]
    measure: NotRequired[str]
