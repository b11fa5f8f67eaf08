"""Judgement by a masked language model's pseudo-log-likelihood. Nothing here imports PyTorch."""

from collections.abc import Sequence
from typing import NotRequired

from ensue.models.features import Matrix
from ensue.models.pairs import Pair
from ensue.models.scorers import Kind
from ensue.models.scorers.likelihood import measured
from ensue.models.settings import CheckpointSettings
from ensue.models.zero_shot import ZeroShotScorer

KIND: Kind = {
    "setup": "zero-shot pseudo-log-likelihood ({measure}) under {checkpoint}",
    "needs": ["features"],
    "calibrates": True,
    "recentres": True,
    "encoder": "ensue.models.encoders.pseudo_likelihood",
    "encoding": ["checkpoint", "revision", "precision", "context_tokens", "candidate_tokens"],
    "when": {"measure=against_alone": {"encoding": ["measure"], "needs_context": True}},
    "settings": {
        "checkpoint": {},
        "revision": {},
        "precision": {"default": "fp32"},
        "context_tokens": {"type": ["integer", "null"], "default": None},
        "candidate_tokens": {"type": ["integer", "null"], "default": None},
        "measure": {},
        "train_items": {"default": 200},
        "recentre": {},
    },
}


class PseudoLikelihoodSettings(CheckpointSettings):
    context_tokens: int | None
    candidate_tokens: int | None
    measure: str
    train_items: int | None
    recentre: NotRequired[bool]


class PseudoLikelihoodScorer(ZeroShotScorer):
    settings: PseudoLikelihoodSettings

    def values(self, pairs: Sequence[Pair]) -> Matrix:
        return measured(self.settings["measure"], self.assets.features, pairs)


SCORER = PseudoLikelihoodScorer
