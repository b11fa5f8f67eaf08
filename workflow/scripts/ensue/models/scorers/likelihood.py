"""Judgement by a causal or seq2seq model's likelihood. Nothing here imports PyTorch."""

from collections.abc import Sequence
from pathlib import Path
from typing import NotRequired

from ensue.models.features import Matrix, read_features
from ensue.models.language import shots
from ensue.models.pairs import Pair, in_reading_order
from ensue.models.scorer import Chosen
from ensue.models.scorers import Kind
from ensue.models.settings import CheckpointSettings
from ensue.models.zero_shot import ZeroShotScorer, refuse_without_context
from ensue.records.items import Item, write_items

KIND: Kind = {
    "setup": "zero-shot likelihood ({measure}) under {checkpoint}",
    "needs": ["features"],
    "calibrates": True,
    "recentres": True,
    "encoder": "ensue.models.encoders.likelihood",
    "encoding": [
        "checkpoint",
        "revision",
        "precision",
        "context_tokens",
        "candidate_tokens",
        "start_token",
        "shots",
    ],
    "when": {
        "shots": {
            "setup": "few-shot likelihood ({measure}) under {checkpoint}",
            "trains": True,
            "random": True,
        },
        "measure=against_alone": {"encoding": ["measure"], "needs_context": True},
    },
    "settings": {
        "checkpoint": {},
        "revision": {},
        "precision": {"default": "fp32"},
        "context_tokens": {"type": ["integer", "null"], "default": None},
        "candidate_tokens": {"type": ["integer", "null"], "default": None},
        "start_token": {},
        "measure": {},
        "shots": {},
        "seeds": {"default": [0]},
        "train_items": {"default": 200},
        "recentre": {},
    },
}


class LikelihoodSettings(CheckpointSettings):
    context_tokens: int | None
    candidate_tokens: int | None
    start_token: bool
    measure: str
    shots: int
    train_items: int | None
    recentre: NotRequired[bool]


class LikelihoodScorer(ZeroShotScorer):
    settings: LikelihoodSettings

    def fit(self, train: Sequence[Item], dev: Sequence[Item]) -> Chosen:
        self.shots = shots.right_texts(train, self.settings.get("shots", 0), self.seed)
        return super().fit(train, dev)

    def values(self, pairs: Sequence[Pair]) -> Matrix:
        return measured(self.settings["measure"], self.assets.features, pairs)

    def save(self, folder: Path) -> None:
        super().save(folder)
        if self.shots:
            write_items(folder / shots.FILE, self.shots)


def measured(measure: str, features: Sequence[Path], pairs: Sequence[Pair]) -> Matrix:
    if measure == "against_alone":
        refuse_without_context(pairs, "`measure: against_alone`")
    in_context, alone, tokens = read_features(features, pairs).T
    measures: dict[str, Matrix] = {
        "plain": in_context,
        "per_token": in_context / tokens,
        "acc_norm": in_context / [max(1, len(in_reading_order(pair)[1])) for pair in pairs],
        "against_alone": in_context - alone,
    }
    return measures[measure]


SCORER = LikelihoodScorer
