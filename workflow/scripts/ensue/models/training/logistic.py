"""Logistic regression at several strengths, and their losses on held-out examples."""

from collections.abc import Callable, Sequence

import numpy as np

from ensue.errors import EnsueError
from ensue.models.features import Matrix

FOLDS = 4

Heads = dict[float, tuple[Matrix, float]]


def fit_heads(
    inputs: Matrix, labels: Matrix, strengths: Sequence[float], emphasis: Matrix, centred: bool
) -> Heads:
    """Return weights and bias for unscaled inputs. Only a `centred` head has a bias."""
    from sklearn.linear_model import LogisticRegression  # Scoring does not wait for this import.

    if len(set(labels)) < 2:
        raise EnsueError("The training set is too small: a head needs right and wrong examples.")
    centre = inputs.mean(0) if centred else np.zeros_like(inputs[0])
    # At a mean length of 1, a strength means the same for any number of features.
    scale = np.sqrt(np.square(inputs - centre).mean(0) * emphasis.sum() / emphasis, dtype=np.float32) + 1e-9
    scaled = (inputs - centre) / scale
    regression = LogisticRegression(fit_intercept=centred, tol=1e-5, max_iter=1000, warm_start=True)
    heads = {}
    for strength in sorted(strengths, reverse=True):
        weights = regression.set_params(C=1 / strength).fit(scaled, labels).coef_[0] / scale
        heads[strength] = weights, float(np.sum(regression.intercept_) - centre @ weights)
    return heads


def cross_validated_losses(
    fit: Callable[[Matrix, Matrix], Heads], inputs: Matrix, labels: Matrix, documents: Sequence[str]
) -> dict[float, float]:
    """Each document is held out once. A fold that leaves just one class to learn from is passed over."""
    folds = np.unique(documents, return_inverse=True)[1] % FOLDS
    totals: dict[float, float] = {}
    for fold in np.unique(folds):
        held = folds == fold
        if len(set(labels[~held])) == 2:
            heads = fit(inputs[~held], labels[~held])
            for strength, (weights, bias) in heads.items():
                losses = np.logaddexp(0, (inputs[held] @ weights + bias) * (1 - 2 * labels[held]))
                totals[strength] = totals.get(strength, 0) + float(losses.sum()) / len(labels)
    return totals
