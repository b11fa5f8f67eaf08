"""Rated texts: a model scores a whole text, and its scores should order the texts as people's ratings do."""

from collections.abc import Sequence
from typing import NoReturn

from ensue.errors import EnsueError
from ensue.tasks.task import CandidateScores, Labels, Task


class Graded(Task):
    """No score is right or wrong by itself, so whatever needs a right answer is refused."""

    def is_right(self, labels: Labels, scores: CandidateScores) -> bool:
        _refuse()

    def credit_guessing_ties(self, labels: Labels, scores: CandidateScores) -> float:
        _refuse()

    def confidence(self, scores: CandidateScores) -> float:
        _refuse()

    def possible_answers(self, labels: Labels) -> list[tuple[float, ...]]:
        _refuse()

    def chance(self, labels_of_items: Sequence[Labels]) -> float:
        _refuse()


def _refuse() -> NoReturn:
    raise EnsueError(
        "A rated text has no right or wrong answer. Compare its score with its rating, as spearman does."
    )


GRADED = Graded(
    name="texts",
    instruction="Score a text, so that the scores agree with people's ratings.",
    candidate_name="text",
    default_metric="spearman",
    has_threshold=False,
)
