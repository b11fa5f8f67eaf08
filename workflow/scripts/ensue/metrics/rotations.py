"""How a prompted model's answers depend on the order in which it is shown the candidates."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from ensue.records.predictions import Answer, Prediction

ROTATION_METRICS = ("consistency", "position_bias", "refused", "unreadable")


def rotation_measures(predictions: Sequence[Prediction]) -> dict[str, float]:
    """Consistency is the percentage of items with one choice in all their rotations.

    Position bias is by how many points the favourite letter is chosen more often than an even share. The
    other two count replies.
    """
    consistent, excess, answered = [], Counter[int](), 0
    for prediction in predictions:
        choices, size = list(map(_choice, prediction.rotations)), len(prediction.rotations)
        consistent.append(len(set(choices)) == 1 and choices[0] is not None)
        for turn, choice in enumerate(choices):
            if choice is not None:
                answered += 1
                excess.update({at: (at == (choice - turn) % size) - 1 / size for at in range(size)})
    answers = [answer for prediction in predictions for answer in prediction.rotations]
    return {
        "consistency": 100 * fmean(consistent),
        "position_bias": 100 * max([0, *excess.values()]) / max(1, answered),
        "refused": answers.count("refused"),
        "unreadable": answers.count("unreadable"),
    }


def _choice(answer: Answer) -> int | None:
    if isinstance(answer, str):
        return None
    scores = answer if len(answer) > 1 else (0, *answer)
    return scores.index(max(scores)) if scores.count(max(scores)) == 1 else None
