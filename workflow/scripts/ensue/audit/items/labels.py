"""Labels that the study's better models agree are wrong.

Models' scores are on any scale, and every model errs. So a score counts by how often the model is right when
it is that sure, which is fitted on the test set together with the share of labels that no model explains.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import softmax

from ensue.audit.cues import chance_of
from ensue.audit.items.margins import options_of
from ensue.audit.items.telling_words import p_of_at_least
from ensue.metrics.scores import Array
from ensue.records.item_audits import WRONG_LABEL, Flag, TestedRun
from ensue.records.items import Item
from ensue.records.predictions import read_predictions
from ensue.tasks import RANKED

# A better model beats chance beyond doubt, and has this much of the best model's lead over it.
BY_LUCK, NEAR_THE_BEST = 0.001, 0.75
CONFIDENT = 0.95
# The shares of wrong labels that are tried.
NOISES = tuple(np.linspace(0, 0.15, 7).tolist())
# The most that one standard deviation of the scores may count, in log-odds.
SHARPEST = 30.0

# By an item's position, the score of each of its answers.
Answers = Mapping[int, Array]


class Suspicions(NamedTuple):
    """`chances` has, by position, the probability that another answer is right."""

    models: list[str]
    chances: dict[int, float]
    flags: dict[int, Flag]


def read_answers(run: TestedRun, items: Sequence[Item], left_out: Collection[int]) -> dict[int, Array]:
    """The mean over its seeds. An item that leaked from the run's training data has no prediction."""
    positions = {item.id: at for at, item in enumerate(items) if at not in left_out}
    found = defaultdict(list)
    for file in run["predictions"]:
        for each in read_predictions(Path(file)):
            if (at := positions.get(each.item)) is not None:
                found[at].append(options_of(each.labels, each.scores)[1])
    return {at: np.mean(scores, axis=0) for at, scores in found.items()}


def suspect_labels(items: Sequence[Item], answers: Mapping[str, Answers]) -> Suspicions:
    """`answers` are by model, and none may have learnt from the items that it answers."""
    rights = [options_of(item.labels, item.labels)[0] for item in items]
    better = _better_models(items, rights, answers)
    if not better:
        return Suspicions([], {}, {})
    scaled = {name: _standardised(answers[name]) for name in better}
    votes: dict[int, dict[str, Array]] = defaultdict(dict)
    for name, own in scaled.items():
        for at, scores in own.items():
            votes[at][name] = scores
    together = _standardised({at: np.mean(list(each.values()), axis=0) for at, each in votes.items()})
    sharpness = _sharpness(together, rights, is_alone=len(better) == 1)
    chances, flags = {}, {}
    for at, scores in together.items():
        probabilities = softmax(sharpness * scores)
        chances[at], choice = float(1 - probabilities[rights[at]]), int(scores.argmax())
        is_agreed = all(_wins(vote, choice) for vote in votes[at].values())
        if choice != rights[at] and is_agreed and probabilities[choice] >= CONFIDENT:
            verdict = _verdict(list(votes[at]), items[at], choice)
            flags[at] = Flag(kind=WRONG_LABEL, text=f"{WRONG_LABEL}: {verdict}")
    return Suspicions(better, chances, flags)


def _wins(scores: Array, answer: int) -> bool:
    return np.count_nonzero(scores >= scores[answer]) == 1


def _better_models(items: Sequence[Item], rights: Sequence[int], answers: Mapping[str, Answers]) -> list[str]:
    leads = {}
    for name, own in answers.items():
        if own:
            hits, chance = sum(_wins(own[at], rights[at]) for at in own), chance_of([items[at] for at in own])
            if p_of_at_least(hits, len(own), chance) < BY_LUCK:
                leads[name] = hits / len(own) - chance
    return [name for name, lead in leads.items() if lead >= NEAR_THE_BEST * max(leads.values())]


def _standardised(answers: Answers) -> dict[int, Array]:
    centred = {at: scores - scores.mean() for at, scores in answers.items()}
    spread = float(np.concatenate(list(centred.values())).std()) or 1.0
    return {at: scores / spread for at, scores in centred.items()}


def _sharpness(answers: Answers, rights: Sequence[int], is_alone: bool) -> float:
    """The factor that turns the scores into log-odds, by maximum likelihood."""
    sizes = np.array([len(scores) for scores in answers.values()])
    table = np.full((len(answers), sizes.max()), -np.inf)
    for row, scores in enumerate(answers.values()):
        table[row, : len(scores)] = scores
    labelled = np.arange(len(table)), [rights[at] for at in answers]

    def loss(log_sharpness: float, noise: float) -> float:
        right = softmax(np.exp(log_sharpness) * table, axis=1)[labelled]
        likelihoods = (1 - noise) * right + noise * (1 - right) / (sizes - 1)
        return float(-np.log(likelihoods + 1e-300).sum())

    bounds = (np.log(0.01), np.log(SHARPEST))
    fits = [minimize_scalar(loss, args=(noise,), bounds=bounds, method="bounded") for noise in NOISES]
    best = min(fit.fun for fit in fits)
    equally_good = [fit for fit in fits if fit.fun < best + 0.01]
    # Bare choices, with no scores, cannot show whether the models or the labels err. Then a lone model is
    # taken to err, and several that agree are believed.
    return float(np.exp(equally_good[0].x if is_alone else equally_good[-1].x))


def _verdict(models: Sequence[str], item: Item, choice: int) -> str:
    subject = f"{models[0]} is" if len(models) == 1 else f"{', '.join(models)} are all"
    if item.task == RANKED:
        return f"{subject} sure that the right ending is “{item.candidates[choice]}”"
    return f"{subject} sure that the candidate {'belongs' if choice else 'does not belong'}"
