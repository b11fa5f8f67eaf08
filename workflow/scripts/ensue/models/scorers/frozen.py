"""A linear head on a frozen encoder's stored features. Nothing here imports PyTorch."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ensue.models.features import Matrix, read_features
from ensue.models.pairs import distinct_pairs, labels_of, pairs_of, scores_by_item
from ensue.models.scorer import Scorer
from ensue.models.scorers import Kind
from ensue.models.training.logistic import cross_validated_losses, fit_heads
from ensue.records.items import Item
from ensue.records.predictions import Scores

KIND: Kind = {
    "setup": "frozen {checkpoint} with a linear head fitted on train and dev",
    "needs": ["features"],
    "trains": True,
    "encoder": "ensue.models.encoders.frozen",
    "encoding": [
        "checkpoint",
        "revision",
        "layers",
        "share_context",
        "precision",
        "context_tokens",
        "candidate_tokens",
    ],
    "settings": {
        "checkpoint": {},
        "revision": {},
        "precision": {
            "enum": ["auto", "fp32", "bf16", "fp16", "int8"],
            "description": "auto takes 16 bits where the hardware has them, or else 8 on an x86 CPU.",
        },
        "context_tokens": {},
        "candidate_tokens": {},
        "layers": {},
        "share_context": {},
        "strengths": {},
        "train_items": {},
    },
}


class FrozenScorer(Scorer):
    """Logistic regression, at the strength with the lowest loss on held-out documents.

    Rival candidates are learnt from the difference of their features, which cancels what they share:
    the story's topic and its language.
    """

    weights: Matrix
    bias: float

    def fit(self, train: Sequence[Item], dev: Sequence[Item]) -> dict[str, Any]:
        # A dev set of 200 stories chooses noisily, so it joins the rest, and every document is held out once.
        items = [*train, *dev]
        inputs, labels = self._examples(items)
        documents = [item.document for item in items for _ in range(max(1, len(item.labels) - 1))]
        fit = partial(fit_heads, emphasis=self.emphasis(inputs.shape[1]), centred=len(items[0].labels) == 1)
        strengths = sorted(self.settings["strengths"], reverse=True)
        losses = cross_validated_losses(partial(fit, strengths=strengths), inputs, labels, documents)
        best = min(strengths, key=lambda strength: losses.get(strength, 0))
        self.weights, self.bias = fit(inputs, labels, [best])[best]
        return {"strength": best, "held_out_loss": losses.get(best)}

    def emphasis(self, width: int) -> Matrix:
        """How much each feature counts before the data is seen."""
        return np.ones(width)

    def _examples(self, items: Sequence[Item]) -> tuple[Matrix, Matrix]:
        features = read_features(self.assets.features, pairs_of(items))
        if len(features) == len(items):
            return features, np.array(labels_of(items))
        differences, start = [], 0
        for item in items:
            own = features[start : start + len(item.labels)]
            right = np.array(item.labels, dtype=bool)
            differences += [good - bad for good in own[right] for bad in own[~right]]
            start += len(own)
        # With no intercept, turning every other difference round gives two classes and the same loss.
        labels = np.arange(len(differences), dtype=np.float32) % 2
        return np.array(differences) * (2 * labels - 1)[:, None], labels

    def score(self, items: Sequence[Item]) -> Scores:
        features = read_features(self.assets.features, distinct_pairs(items))
        # Row by row, so that equal features tie exactly; a matrix product may round its rows differently.
        return scores_by_item(items, (row @ self.weights + self.bias for row in features))

    def save(self, folder: Path) -> None:
        np.savez(folder / "head.npz", weights=self.weights, bias=self.bias)

    def load(self, folder: Path) -> None:
        with np.load(folder / "head.npz") as head:
            self.weights, self.bias = head["weights"], float(head["bias"])


SCORER = FrozenScorer
