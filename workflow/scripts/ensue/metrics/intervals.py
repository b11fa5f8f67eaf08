"""95% intervals that cover the choice of items, templates and seeds. See docs/reference/statistics.md."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from scipy.special import betaincinv, stdtrit

from ensue.metrics.scores import Score, Units
from ensue.records.cells import Estimate

Z = 1.959963984540054
# Two or three runs often lie close together by luck. So their variance is multiplied by this when the degrees
# of freedom are worked out. The values are those that keep the coverage in simulations.
CAUTION = {2: 8.0, 3: 1.5}
# Near an end of the scale, most runs lie close together and a rare one lies far off. So `UNSEEN_SPREAD` is
# added to their spread at the very end, and fades to nothing at `NEAR_THE_END`. Both are shares of the scale.
UNSEEN_SPREAD, NEAR_THE_END = 0.02, 0.1
# With so few degrees of freedom, no difference is significant and an interval spans the scale.
FEWEST_DEGREES = 0.1
# A smaller share of the scale is a rounding error.
ROUNDING = 1e-12


class Uncertainty(NamedTuple):
    """A variance, and the degrees of freedom of its estimate."""

    variance: float
    degrees: float = math.inf

    @property
    def margin(self) -> float:
        """Half of a 95% interval."""
        return _quantile(self.degrees) * math.sqrt(self.variance)


class Spread(NamedTuple):
    """How one score varies between the `levels` of a factor, such as its seeds.

    `observed` and `noise` are the factor's variances. `unseen` is the spread that is added near an end of the
    scale.
    """

    name: str
    levels: int
    observed: float
    noise: float
    unseen: float


def estimate(score: Score) -> Estimate:
    low, high = interval_of(score)
    return {
        "value": score.value,
        "std": float(score.runs.std()) if score.runs.size > 1 else None,
        "runs": score.runs.size,
        "n": len(score.items.weights),
        "ci_low": low,
        "ci_high": high,
    }


def interval_of(score: Score) -> tuple[float, float]:
    """Clopper and Pearson's interval on the effective number of items, widened for templates and seeds."""
    scale, share, size = score.scale, _share(score), _effective_size(score)
    right, wrong = share * size, (1 - share) * size
    least = betaincinv(right, wrong + 1, 0.025) if right else 0
    most = betaincinv(right + 1, wrong, 0.975) if wrong else 1
    below, above = (
        with_runs(Uncertainty((scale.span * margin / Z) ** 2), [score]).margin
        for margin in (share - least, most - share)
    )
    if score.moves_in_steps:
        # Clopper and Pearson's bounds lean away from the nearer end of the scale, and never reach it.
        even = with_runs(Uncertainty(score.groups.variance, degrees_of(score.groups)), [score]).margin
        # Noise upsets a good order more often than it mends one. The effects show by how much.
        bias = float(score.groups.effects.sum()) / math.sqrt(len(score.names))
        below, above = max(below, even - min(0.0, bias)), max(above, even + max(0.0, bias))
    low, high = max(scale.lowest, score.value - below), min(scale.highest, score.value + above)
    return float(min(low, score.value)), float(max(high, score.value))


def with_runs(of_items: Uncertainty, scores: Sequence[Score]) -> Uncertainty:
    """Add the variation between the templates, and between the seeds, of each score."""
    return with_spreads(of_items, spreads_of(scores))


def spreads_of(scores: Sequence[Score]) -> list[Spread]:
    return [
        Spread(factor.name, len(factor.levels), factor.variance, factor.noise, _unseen_spread(score))
        for score in scores
        for factor in score.factors
    ]


def with_spreads(of_items: Uncertainty, spreads: Iterable[Spread]) -> Uncertainty:
    variance = rest = of_items.variance
    # For the degrees of freedom: each factor's variance, and its number of levels.
    parts = []
    for _, levels, observed, noise, unseen in spreads:
        variance += max(0.0, observed - noise) + unseen**2 / levels
        cautious = observed * CAUTION.get(levels, 1)
        rest -= min(noise, cautious)
        parts.append((cautious, levels))
    of_runs, rest = sum(part for part, _ in parts), max(0.0, rest)
    if not of_runs:
        return Uncertainty(variance, of_items.degrees)
    # Welch's degrees of freedom among the factors, and then Satterthwaite's between those and the items.
    welch = 1 / sum((part / of_runs) ** 2 / (levels + 1) for part, levels in parts) - 2
    run_degrees = min(welch, sum(levels - 1 for _, levels in parts))
    run_share = of_runs / (of_runs + rest)
    degrees = 1 / (run_share**2 / run_degrees + (1 - run_share) ** 2 / of_items.degrees)
    # Many runs do not make up for few groups.
    return Uncertainty(variance, min(degrees, of_items.degrees))


def degrees_of(groups: Units) -> float:
    return max(FEWEST_DEGREES, groups.effective_number - 1)


def _effective_size(score: Score) -> float:
    """How many independent items would tell as much about the score as its test set does."""
    share, groups = _share(score), score.groups.effective_number
    # A few groups may score alike by luck, so the variance is at least that of independent items.
    variance = max(score.groups.variance, score.items.variance) / score.scale.span**2
    if variance < ROUNDING**2 or share in (0, 1):
        return groups
    # Errors that would fill only a group or two cannot show whether whole groups fail now and then.
    # Where classes are unequal, one error costs more of the score, so the same score holds fewer.
    evenness = score.items.effective_number / len(score.items.weights)
    filled = min(share, 1 - share) * groups * evenness
    doubt = 0.5 ** (filled**2 / 2)
    size = 1 / ((1 - doubt) * variance / (share * (1 - share)) + doubt / groups)
    # Korn and Graubard's correction for few groups stops where each group counts as one item.
    return max(size * (Z / _quantile(degrees_of(score.groups))) ** 2, min(size, groups))


def _unseen_spread(score: Score) -> float:
    share = _share(score)
    nearness = max(0.0, 1 - min(share, 1 - share) / NEAR_THE_END)
    return score.scale.span * UNSEEN_SPREAD * nearness


def _share(score: Score) -> float:
    return min(1.0, max(0.0, (score.value - score.scale.lowest) / score.scale.span))


def _quantile(degrees: float) -> float:
    return Z if math.isinf(degrees) else float(stdtrit(degrees, 0.975))
