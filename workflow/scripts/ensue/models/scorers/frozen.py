"""A linear head on a frozen encoder's stored features. Nothing here imports PyTorch."""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NotRequired, TypedDict

import numpy as np

from ensue.datasets.groups import groups_of
from ensue.errors import EnsueError
from ensue.models.along_text import are_texts, stepped
from ensue.models.encoders.settings import FrozenEncoderSettings
from ensue.models.features import Matrix, read_features
from ensue.models.pairs import distinct_pairs, labels_of, pairs_of, ratings_of, scores_by_item
from ensue.models.ridge import fit_ridge
from ensue.models.scorer import Chosen, Scorer
from ensue.models.scorers import Kind
from ensue.models.thresholds import learn_threshold, positive_share
from ensue.records.items import Item
from ensue.records.predictions import Scores

FOLDS = 4

Heads = dict[float, tuple[Matrix, float]]


def fit_heads(
    inputs: Matrix, labels: Matrix, strengths: Sequence[float], emphasis: Matrix, centred: bool
) -> Heads:
    """Return weights and bias for unscaled inputs. Only a `centred` head has a bias.

    An input without `emphasis` gets no weight.
    """
    from sklearn.linear_model import LogisticRegression  # Scoring does not wait for this import.

    if len(set(labels)) < 2:
        raise EnsueError("The training set is too small: a head needs right and wrong examples.")
    used = emphasis > 0
    if not used.all():
        inputs, emphasis = inputs[:, used], emphasis[used]
    centre = inputs.mean(0) if centred else np.zeros_like(inputs[0])
    # At a mean length of 1, a strength means the same for any number of features.
    scale = np.sqrt(np.square(inputs - centre).mean(0) * emphasis.sum() / emphasis, dtype=np.float32) + 1e-9
    scaled = (inputs - centre) / scale
    regression = LogisticRegression(fit_intercept=centred, tol=1e-5, max_iter=1000, warm_start=True)
    heads = {}
    for strength in sorted(strengths, reverse=True):
        fitted = regression.set_params(C=1 / strength).fit(scaled, labels).coef_[0] / scale
        weights = np.zeros(len(used), fitted.dtype)
        weights[used] = fitted
        heads[strength] = weights, float(np.sum(regression.intercept_) - centre @ fitted)
    return heads


def held_out_scores(
    fit: Callable[[Matrix, Matrix], Heads], items: Sequence[Item], inputs: Matrix, labels: Matrix
) -> tuple[dict[float, Matrix], Matrix]:
    """Return, by strength, each example's score while its group was held out, and the labels of those.

    A fold that leaves just one class to learn from is passed over.
    """
    groups = np.repeat(groups_of(items), list(map(_count_examples, items)))
    folds = np.unique(groups, return_inverse=True)[1] % FOLDS
    scores: dict[float, list[float]] = defaultdict(list)
    held_labels: list[float] = []
    for fold in np.unique(folds):
        held, rest = folds == fold, folds != fold
        if len(set(labels[rest])) == 2:
            held_labels.extend(labels[held])
            for strength, (weights, bias) in fit(inputs[rest], labels[rest]).items():
                scores[strength].extend(inputs[held] @ weights + bias)
    return {strength: np.array(own) for strength, own in scores.items()}, np.array(held_labels)


def _count_examples(item: Item) -> int:
    """A lone candidate is one example. Rivals give one for each right candidate with each wrong one."""
    return 1 if item.task.has_threshold else item.labels.count(1) * item.labels.count(0)


KIND: Kind = {
    "setup": "frozen {checkpoint} with a linear head fitted on {splits}",
    "needs": ["features"],
    "trains": True,
    "learns_from_dev": True,
    "recentres": True,
    "encoder": "ensue.models.encoders.frozen",
    "encoding": [
        "checkpoint",
        "revision",
        "layers",
        "share_context",
        "pool_context",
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
        "candidate_tokens": {"type": ["integer", "null"], "default": None},
        "layers": {},
        "share_context": {},
        "pool_context": {},
        "means_only": {},
        "strengths": {},
        "train_items": {},
        "recentre": {},
    },
}


class HeadSettings(TypedDict):
    strengths: list[float]
    train_items: int | None
    recentre: NotRequired[bool]


class FrozenSettings(HeadSettings, FrozenEncoderSettings):
    checkpoint: str
    revision: str | None
    means_only: NotRequired[bool]


class LinearHeadScorer(Scorer):
    """Logistic regression, at the strength with the lowest loss on held-out groups of items.

    Rival candidates are learnt from the difference of their features, which cancels what they share:
    the story's topic and its language. A lone candidate's threshold is learnt from its held-out score.
    Ratings are learnt by ridge regression.
    """

    reads_following = True
    learns_ratings = True
    settings: HeadSettings
    weights: Matrix
    bias: float

    def fit(self, train: Sequence[Item], dev: Sequence[Item]) -> Chosen:
        # A dev set of 200 stories chooses noisily, so it joins the rest, and every group is held out once.
        items = [*train, *dev]
        if are_texts(items):
            return self._fit_ratings(items)
        inputs, labels = self._examples(items)
        is_lone = items[0].task.has_threshold
        fit = partial(fit_heads, emphasis=self.emphasis(inputs.shape[1]), centred=is_lone)
        strengths = sorted(self.settings["strengths"], reverse=True)
        scores, held_labels = held_out_scores(partial(fit, strengths=strengths), items, inputs, labels)
        losses = {
            strength: float(np.logaddexp(0, own * (1 - 2 * held_labels)).mean())
            for strength, own in scores.items()
        }
        best = min(strengths, key=lambda strength: losses.get(strength, 0))
        self.weights, self.bias = fit(inputs, labels, [best])[best]
        chosen = {"strength": best, "held_out_loss": losses.get(best)}
        if is_lone and len(set(held_labels)) == 2:
            share = positive_share(items, self.assets.sampled_from)
            chosen["threshold"] = threshold = learn_threshold(scores[best], held_labels, share, usual=0.0)
            self.bias -= threshold
        return chosen

    def _fit_ratings(self, texts: Sequence[Item]) -> Chosen:
        """The head is linear, so its score for a text's mean features is the mean of its steps' scores."""
        steps = [stepped(text).steps for text in texts]
        features = read_features(self.assets.features, pairs_of(step for own in steps for step in own))
        ends = np.cumsum([len(own) for own in steps])
        means = np.stack([own.mean(axis=0) for own in np.split(features, ends[:-1])])
        ridge = fit_ridge(means, ratings_of(texts), groups_of(texts), self.emphasis(means.shape[1]))
        self.weights, self.bias = ridge.weights, ridge.bias
        return {"strength": ridge.strength, "held_out_error": ridge.held_out_error}

    @abstractmethod
    def emphasis(self, width: int) -> Matrix:
        """How much each feature counts before the data is seen."""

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


class FrozenScorer(LinearHeadScorer):
    settings: FrozenSettings

    def emphasis(self, width: int) -> Matrix:
        if not self.settings.get("means_only"):
            return np.ones(width)
        # The candidate's mean, maximum and last state, and perhaps the context's mean.
        pools = [1.0, 0.0, 0.0]
        if self.settings.get("pool_context"):
            pools.append(1.0)
        return np.repeat(pools, width // len(pools))


SCORER = FrozenScorer
