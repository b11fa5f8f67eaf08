"""A linear head on a frozen encoder's stored features. Nothing here imports PyTorch."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ensue.errors import EnsueError
from ensue.models.features import Matrix, read_features
from ensue.models.pairs import distinct_pairs, labels_of, pairs_of, scores_by_item
from ensue.models.scorer import Scorer
from ensue.records.items import Item
from ensue.records.predictions import Scores


class FrozenScorer(Scorer):
    """Logistic regression, at the strength with the lowest loss on dev.

    Rival candidates are learnt from the difference of their features, which cancels what they share:
    the story's topic and its language.
    """

    weights: Matrix
    bias: float

    def fit(self, train: Sequence[Item], dev: Sequence[Item]) -> dict[str, Any]:
        from sklearn.linear_model import LogisticRegression

        inputs, labels = self._examples(train)
        dev_inputs, dev_labels = self._examples(dev)
        if len(set(labels)) < 2:
            raise EnsueError("The training set is too small: a head needs right and wrong examples.")
        ranks = len(train[0].candidates) > 1
        centre = np.zeros_like(inputs[0]) if ranks else inputs.mean(0)
        scale = np.sqrt(np.square(inputs - centre).mean(0) * inputs.shape[1]) + 1e-9
        scaled = (inputs - centre) / scale
        heads, losses = {}, {}
        head = LogisticRegression(fit_intercept=not ranks, tol=1e-6, max_iter=1000, warm_start=True)
        for strength in sorted(self.settings["strengths"], reverse=True):
            head.set_params(C=1 / strength).fit(scaled, labels)
            weights = head.coef_[0] / scale
            bias = float(np.sum(head.intercept_) - centre @ weights)
            margins = (dev_inputs @ weights + bias) * (2 * dev_labels - 1)
            heads[strength], losses[strength] = (weights, bias), float(np.logaddexp(0, -margins).mean())
        best = min(losses, key=losses.__getitem__)
        self.weights, self.bias = heads[best]
        return {"strength": best, "dev_loss": losses[best]}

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
