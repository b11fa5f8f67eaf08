"""The candidate whose sentence embedding is nearest to its context's. Nothing here imports PyTorch."""

from collections.abc import Sequence
from typing import NotRequired

from ensue.models.features import Matrix, read_features
from ensue.models.pairs import Pair
from ensue.models.scorers import Kind
from ensue.models.settings import CheckpointSettings
from ensue.models.zero_shot import ZeroShotScorer, refuse_without_context

KIND: Kind = {
    "setup": "zero-shot cosine of sentence embeddings from {checkpoint}",
    "needs": ["features"],
    "calibrates": True,
    "recentres": True,
    "needs_context": True,
    "encoder": "ensue.models.encoders.embedding",
    "encoding": ["checkpoint", "revision", "precision", "context_tokens", "candidate_tokens"],
    "settings": {
        "checkpoint": {},
        "revision": {},
        "precision": {"default": "fp32"},
        "context_tokens": {"type": ["integer", "null"], "default": None},
        "candidate_tokens": {"type": ["integer", "null"], "default": None},
        "train_items": {"default": 200},
        "recentre": {},
    },
}


class EmbeddingSettings(CheckpointSettings):
    context_tokens: int | None
    candidate_tokens: int | None
    train_items: int | None
    recentre: NotRequired[bool]


class EmbeddingScorer(ZeroShotScorer):
    settings: EmbeddingSettings

    def values(self, pairs: Sequence[Pair]) -> Matrix:
        refuse_without_context(pairs, "A sentence embedder")
        return read_features(self.assets.features, pairs)[:, 0]


SCORER = EmbeddingScorer
