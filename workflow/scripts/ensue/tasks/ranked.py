"""Stories: one of several candidates is right, and it must get the highest score."""

from collections.abc import Sequence
from statistics import fmean

from ensue.tasks.task import CandidateScores, Labels, Task


class Ranked(Task):
    def is_right(self, labels: Labels, scores: CandidateScores) -> bool:
        """A tie is wrong."""
        candidates = list(zip(labels, scores, strict=True))
        right = max(score for label, score in candidates if label)
        return all(score < right for label, score in candidates if not label)

    def credit_guessing_ties(self, labels: Labels, scores: CandidateScores) -> float:
        best = max(scores)
        tied = [label for label, score in zip(labels, scores, strict=True) if score == best]
        return sum(tied) / len(tied)

    def confidence(self, scores: CandidateScores) -> float:
        return max(scores) - min(scores)

    def possible_answers(self, labels: Labels) -> list[tuple[float, ...]]:
        places = range(len(labels))
        return [tuple(1.0 if at == chosen else 0.0 for at in places) for chosen in places]

    def chance(self, labels_of_items: Sequence[Labels]) -> float:
        return fmean(sum(labels) / len(labels) for labels in labels_of_items)


RANKED = Ranked(
    name="stories",
    instruction="Choose the ending that belongs to a story.",
    candidate_name="ending",
    default_metric="accuracy",
    has_threshold=False,
)
