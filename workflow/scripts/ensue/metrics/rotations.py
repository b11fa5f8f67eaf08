"""How a prompted model's answers depend on the order in which it is shown the candidates."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

from ensue.records.predictions import Answer, Prediction
from ensue.tasks import Task

ROTATION_METRICS = ("consistency", "position_bias", "refused", "unreadable")


def rotation_measures(predictions: Sequence[Prediction]) -> dict[str, float]:
    """Consistency is the percentage of items with one choice in all their rotations.

    Position bias is by how many points the favourite letter is chosen more often than an even share. The
    other two count replies.
    """
    consistent, answered = [], 0
    excess: dict[int, float] = defaultdict(float)
    for prediction in predictions:
        choices = [_choice(answer, prediction.task) for answer in prediction.rotations]
        size = len(choices)
        consistent.append(len(set(choices)) == 1 and choices[0] is not None)
        for turn, choice in enumerate(choices):
            if choice is not None:
                answered += 1
                letter = (choice - turn) % size
                for at in range(size):
                    excess[at] += (1 if at == letter else 0) - 1 / size
    answers = [answer for prediction in predictions for answer in prediction.rotations]
    return {
        "consistency": 100 * fmean(consistent),
        "position_bias": 100 * max([0, *excess.values()]) / max(1, answered),
        "refused": answers.count("refused"),
        "unreadable": answers.count("unreadable"),
    }


def _choice(answer: Answer, task: Task) -> int | None:
    if isinstance(answer, str):
        return None
    # For a lone candidate, the choice is between no and yes.
    scores = (0, *answer) if task.has_threshold else answer
    return scores.index(max(scores)) if scores.count(max(scores)) == 1 else None
