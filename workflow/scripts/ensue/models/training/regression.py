"""Fine-tuning on rated texts. Each step along a text learns to give that text's rating."""

from collections.abc import Callable, Sequence
from statistics import fmean, pstdev
from typing import cast

import torch
from scipy.stats import spearmanr

from ensue.models.along_text import stepped
from ensue.models.encoders.classifier import Classifier
from ensue.models.pairs import ratings_of
from ensue.models.ridge import refuse_equal_ratings
from ensue.models.scorer import Scorer
from ensue.models.training.loop import Validation
from ensue.records.items import Item

ON_SPEARMAN = Validation("dev_spearman_times_100")


class Regression:
    """Ratings are standardised, so that one learning rate suits any scale. Every text counts the same."""

    def __init__(self, texts: Sequence[Item]) -> None:
        ratings = ratings_of(texts)
        refuse_equal_ratings(ratings)
        self._mean, self._spread = fmean(ratings), pstdev(ratings)
        steps = torch.tensor([len(stepped(text).steps) for text in texts])
        self._targets = ((torch.tensor(ratings) - self._mean) / self._spread).repeat_interleave(steps)
        self._weights = (steps.float().mean() / steps).repeat_interleave(steps)

    def loss(self, logits: torch.Tensor, places: Sequence[int]) -> torch.Tensor:
        """The summed squared error of the steps at these places among all the texts' steps."""
        targets = self._targets[list(places)].to(logits.device)
        weights = self._weights[list(places)].to(logits.device)
        return (weights * (logits - targets).square()).sum()

    @torch.no_grad()
    def put_on_scale(self, network: Classifier) -> None:
        """Make a trained network give ratings on the training texts' own scale."""
        output = cast(torch.nn.Linear, network.head[-1])
        output.weight.mul_(self._spread)
        output.bias.mul_(self._spread)
        # A head with two outputs gives the second minus the first.
        output.bias[-1] += self._mean


def dev_spearman(scorer: Scorer, dev: Sequence[Item]) -> Callable[[], float] | None:
    """A dev set whose ratings are all alike cannot choose an epoch."""
    ratings = ratings_of(dev)
    if len(set(ratings)) < 2:
        return None

    def check() -> float:
        scores = [prediction.scores[0] for prediction in scorer.predictions_for(dev)]
        return 100 * float(spearmanr(scores, ratings).statistic) if len(set(scores)) > 1 else 0.0

    return check
