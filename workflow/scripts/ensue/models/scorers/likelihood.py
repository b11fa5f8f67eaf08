"""Judgement by a causal language model's likelihood. Nothing here imports PyTorch."""

from collections.abc import Sequence
from pathlib import Path
from typing import NotRequired

from ensue.models.features import read_features
from ensue.models.language import shots
from ensue.models.pairs import distinct_pairs, in_reading_order, labels_of, scores_by_item
from ensue.models.scorer import Chosen, Scorer
from ensue.models.scorers import Kind
from ensue.models.settings import CheckpointSettings
from ensue.models.thresholds import learn_threshold, positive_share
from ensue.records.files import read_json, write_json
from ensue.records.items import Item, write_items
from ensue.records.predictions import Scores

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
        "measure=against_alone": {"encoding": ["measure"]},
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


class LikelihoodScorer(Scorer):
    settings: LikelihoodSettings
    threshold = 0.0
    shots: Sequence[Item] = ()

    def fit(self, train: Sequence[Item], dev: Sequence[Item]) -> Chosen:
        """A lone candidate has no rival, so it needs a threshold."""
        self.shots = shots.right_texts(train, self.settings.get("shots", 0), self.seed)
        if train and train[0].task.has_threshold:
            # The model has just read each shot, and would find it very likely.
            items = [item for item in (*train, *dev) if item not in self.shots]
            scores = [score for (score,) in self.score(items)]
            share = positive_share([*train, *dev], self.assets.sampled_from)
            self.threshold = learn_threshold(scores, labels_of(items), share)
        return {"threshold": self.threshold}

    def score(self, items: Sequence[Item]) -> Scores:
        pairs = distinct_pairs(items)
        in_context, alone, tokens = read_features(self.assets.features, pairs).T
        measures = {
            "plain": in_context,
            "per_token": in_context / tokens,
            "acc_norm": in_context / [max(1, len(in_reading_order(pair)[1])) for pair in pairs],
            "against_alone": in_context - alone,
        }
        return scores_by_item(items, measures[self.settings["measure"]] - self.threshold)

    def save(self, folder: Path) -> None:
        write_json(folder / "threshold.json", self.threshold)
        if self.shots:
            write_items(folder / shots.FILE, self.shots)

    def load(self, folder: Path) -> None:
        self.threshold = read_json(folder / "threshold.json")


SCORER = LikelihoodScorer
