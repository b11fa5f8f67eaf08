"""What a task must say."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

# An item has one of each for every candidate.
Labels = Sequence[int]
CandidateScores = Sequence[float]


@dataclass(frozen=True)
class Task(ABC):
    """What a dataset asks of a model, and how an answer is judged."""

    # As study files, samplers and metrics write it.
    name: str
    # What a model is asked to do, and what a candidate is called, in the report's words.
    instruction: str
    candidate_name: str
    # Tables show this unless they name other metrics, and sweeps choose by it.
    default_metric: str
    # Whether a candidate is judged alone, so that a model must know the score above which it belongs.
    has_threshold: bool

    @abstractmethod
    def is_right(self, labels: Labels, scores: CandidateScores) -> bool:
        """Whether the scores give the right answer."""

    @abstractmethod
    def credit_guessing_ties(self, labels: Labels, scores: CandidateScores) -> float:
        """The chance of the right answer, if a tie is settled by a guess."""

    @abstractmethod
    def confidence(self, scores: CandidateScores) -> float:
        """How strongly the scores favour their answer."""

    @abstractmethod
    def possible_answers(self, labels: Labels) -> list[tuple[float, ...]]:
        """For each answer that can be given, scores that give it."""

    @abstractmethod
    def chance(self, labels_of_items: Sequence[Labels]) -> float:
        """The largest share of these items that can be got right without reading them."""
