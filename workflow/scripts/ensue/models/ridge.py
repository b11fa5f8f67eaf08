"""Ridge regression from features to ratings, at the strength that predicts held-out groups best."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ensue.errors import EnsueError
from ensue.models.features import Matrix

FOLDS = 5
# For features that are scaled to a mean length of 1, from hardly any penalty to one that leaves little.
STRENGTHS = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0)
# With a single group nothing can be held out.
USUAL_STRENGTH = 1.0


class Ridge(NamedTuple):
    """A text's score is `features @ weights + bias`. `held_out_error` is a mean squared error."""

    weights: Matrix
    bias: float
    strength: float
    held_out_error: float | None


def fit_ridge(
    features: ArrayLike, ratings: ArrayLike, groups: Sequence[str], emphasis: Matrix | None = None
) -> Ridge:
    """`emphasis` says how much each feature counts before the data is seen. By default, all count alike."""
    inputs, targets = np.asarray(features, dtype=np.float64), np.asarray(ratings, dtype=np.float64)
    refuse_equal_ratings(targets)
    if emphasis is None:
        emphasis = np.ones(inputs.shape[1])
    folds = np.unique(groups, return_inverse=True)[1] % FOLDS
    strength, error = USUAL_STRENGTH, None
    if folds.max() > 0:
        errors = np.zeros(len(STRENGTHS))
        for fold in np.unique(folds):
            held, rest = folds == fold, folds != fold
            weights, biases = _fit(inputs[rest], targets[rest], emphasis, STRENGTHS)
            errors += np.square(inputs[held] @ weights.T + biases - targets[held, None]).sum(axis=0)
        strength, error = STRENGTHS[errors.argmin()], float(errors.min() / len(targets))
    weights, biases = _fit(inputs, targets, emphasis, [strength])
    return Ridge(weights[0], float(biases[0]), strength, error)


def refuse_equal_ratings(ratings: ArrayLike) -> None:
    if len(np.unique(ratings)) < 2:
        raise EnsueError("To learn from ratings, the training texts need at least two different ones.")


def _fit(
    inputs: Matrix, targets: Matrix, emphasis: Matrix, strengths: Sequence[float]
) -> tuple[Matrix, Matrix]:
    """Return a row of weights for the unscaled inputs, and a bias, for each strength."""
    from sklearn.linear_model import Ridge as Regression  # Scoring does not wait for this import.

    spread = inputs.std(axis=0)
    # A feature that never varies, beyond rounding, gets no weight.
    varies = spread > 1e-9 * (1 + np.abs(inputs).max(axis=0))
    factors = np.divide(np.sqrt(emphasis / emphasis.sum()), spread, out=np.zeros_like(spread), where=varies)
    # With a copy of the ratings for each strength, one call fits them all.
    copies = np.tile(targets[:, None], len(strengths))
    fitted = Regression(alpha=np.array(strengths), solver="svd").fit(inputs * factors, copies)
    return fitted.coef_.reshape(len(strengths), -1) * factors, np.atleast_1d(fitted.intercept_)
