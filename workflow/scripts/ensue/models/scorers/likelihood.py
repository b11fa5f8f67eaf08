"""Zero-shot judgement by a causal language model's likelihood. Nothing here imports PyTorch."""

from collections.abc import Sequence
from pathlib import Path
from statistics import median

from ensue.models.features import read_features
from ensue.models.pairs import distinct_pairs, scores_by_item
from ensue.models.scorer import Chosen, Scorer
from ensue.models.scorers import Kind
from ensue.records.files import read_json, write_json
from ensue.records.items import Item
from ensue.records.predictions import Scores

KIND: Kind = {
    "setup": "zero-shot likelihood under {checkpoint}",
    "needs": ["features"],
    "calibrates": True,
    "encoder": "ensue.models.encoders.likelihood",
    "encoding": ["checkpoint", "revision", "precision", "context_tokens", "candidate_tokens"],
    "settings": {
        "checkpoint": {},
        "revision": {},
        "precision": {"default": "fp32"},
        "context_tokens": {},
        "candidate_tokens": {"default": 128},
        "measure": {},
        "train_items": {"default": 200},
    },
}


class LikelihoodScorer(Scorer):
    threshold = 0.0

    def fit(self, train: Sequence[Item], dev: Sequence[Item]) -> Chosen:
        """A lone candidate needs a threshold. Half of all pairs belong, so the median needs no labels."""
        if train:
            self.threshold = median(score for scores in self.score(train) for score in scores)
        return {"threshold": self.threshold}

    def score(self, items: Sequence[Item]) -> Scores:
        in_context, alone, tokens = read_features(self.assets.features, distinct_pairs(items)).T
        measures = {
            "plain": in_context,
            "per_token": in_context / tokens,
            "against_alone": in_context - alone,
        }
        return scores_by_item(items, measures[self.settings["measure"]] - self.threshold)

    def save(self, folder: Path) -> None:
        write_json(folder / "threshold.json", self.threshold)

    def load(self, folder: Path) -> None:
        self.threshold = read_json(folder / "threshold.json")


SCORER = LikelihoodScorer
