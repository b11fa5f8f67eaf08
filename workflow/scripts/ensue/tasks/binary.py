"""Coherence pairs: a lone candidate belongs or does not. A score above 0 says that it does."""

from collections import Counter
from collections.abc import Sequence

from ensue.tasks.task import CandidateScores, Labels, Task


class Binary(Task):
    def is_right(self, labels: Labels, scores: CandidateScores) -> bool:
        return (scores[0] > 0) == bool(labels[0])

    def credit_guessing_ties(self, labels: Labels, scores: CandidateScores) -> float:
        """A lone candidate has nothing to tie with."""
        return float(self.is_right(labels, scores))

    def confidence(self, scores: CandidateScores) -> float:
        return abs(scores[0])

    def possible_answers(self, labels: Labels) -> list[tuple[float, ...]]:
        return [(-1.0,), (1.0,)]

    def chance(self, labels_of_items: Sequence[Labels]) -> float:
        """That of always giving the commoner label."""
        counts = Counter(labels[0] for labels in labels_of_items)
        return max(counts.values()) / len(labels_of_items)


BINARY = Binary(
    name="pairs",
    instruction="Judge whether a sentence stands next to a passage.",
    candidate_name="candidate",
    default_metric="f1",
    has_threshold=True,
)
