"""The cells of each kind of table. A cell's place is its row, column and metric."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from ensue.metrics.agreement import cohen_kappa, pearson
from ensue.ratings.tasks import TASKS
from ensue.records.cells import Cell
from ensue.reporting.ratings.cells import Subject
from ensue.reporting.ratings.code_mixing import code_mixing
from ensue.reporting.ratings.rounds import Ratings, Round

# By the label of their columns, where a table shows several evaluations.
Rounds = Mapping[str, Round]


def accuracy(rounds: Rounds) -> Iterator[Cell]:
    (round,) = rounds.values()
    subject = Subject(round, round.entries, "stories")
    right: Ratings = {
        rater: {number: int(value == subject.entries[number].truth) for number, value in answers.items()}
        for rater, answers in sorted(subject.ratings("answer").items())
    }
    yield subject.mean(("human", "accuracy", "accuracy"), right, 100)
    for rater, answers in right.items():
        place = (f"rater {rater}", "accuracy", "accuracy")
        yield replace(subject, alone=True).mean(place, {rater: answers}, 100)


def criteria(rounds: Rounds) -> Iterator[Cell]:
    (round,) = rounds.values()
    for system in round.parts:
        subject = Subject(round, round.entries_of(system), system)
        for question in "ABCD":
            yield subject.mean((system, question, "percent"), subject.ratings(question), 100)


def agreement(rounds: Rounds) -> Iterator[Cell]:
    (round,) = rounds.values()
    subject = Subject(round, round.entries)
    for question in TASKS["endings"].questions:
        yield subject.agreement(
            (question.name, "kappa", "kappa"), subject.ratings(question.name), cohen_kappa
        )


def translations(rounds: Rounds) -> Iterator[Cell]:
    for direction, round in rounds.items():
        subject = Subject(round, round.entries, "sentences")
        for question in ("adequacy", "fluency"):
            column, ratings = f"{direction} {question}".strip(), subject.ratings(question)
            yield subject.agreement(("Pearson", column, "pearson"), ratings, pearson)
            yield subject.mean(("Score", column, "mean"), ratings)


def analysis(rounds: Rounds) -> Iterator[Cell]:
    (round,) = rounds.values()
    for row, right in (("FP", 0), ("TP", 1)):
        entries = {number: entry for number, entry in round.entries.items() if entry.truth == right}
        subject = Subject(round, entries, "predictions")
        for question in ("temporal", "causal"):
            yield subject.mean((row, question, "percent"), subject.ratings(question), 100)
        yield subject.mean((row, "sentences", "mean"), subject.ratings("sentences"))


KINDS: dict[str, Callable[[Rounds], Iterator[Cell]]] = {
    kind.__name__: kind for kind in (accuracy, criteria, code_mixing, agreement, translations, analysis)
}
