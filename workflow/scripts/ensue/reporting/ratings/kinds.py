"""The cells of each kind of table. A cell's place is its row, column and metric."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from ensue.metrics.agreement import cohen_kappa, pearson
from ensue.ratings.tasks import TASKS
from ensue.records.cells import Cell
from ensue.reporting.ratings.rounds import Ratings, Round, Subject

# By the label of their columns, where a table shows several evaluations.
Rounds = Mapping[str, Round]
EXAMPLES = 2
# The answers to E and F. An ending with both kinds of mixing is not natural.
NATURAL, UNNATURAL, UNMIXED = {(1, 0)}, {(0, 1), (1, 1)}, (0, 0)


def accuracy(rounds: Rounds) -> Iterator[Cell]:
    (round,) = rounds.values()
    subject = Subject(round, round.entries, "stories")
    right: Ratings = {
        rater: {number: int(value == subject.entries[number].truth) for number, value in answers.items()}
        for rater, answers in sorted(subject.ratings("answer").items())
    }
    yield subject.mean(("human", "accuracy", "accuracy"), right)
    for rater, answers in right.items():
        place = (f"rater {rater}", "accuracy", "accuracy")
        yield replace(subject, alone=True).mean(place, {rater: answers})


def criteria(rounds: Rounds) -> Iterator[Cell]:
    (round,) = rounds.values()
    for system in round.sources:
        subject = Subject(round, round.entries_of(system), system)
        for question in "ABCD":
            yield subject.mean((system, question, "percent"), subject.ratings(question))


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
            yield subject.mean(("Score", column, "mean"), ratings, subject.scale_of(question))


def analysis(rounds: Rounds) -> Iterator[Cell]:
    (round,) = rounds.values()
    for row, right in (("FP", 0), ("TP", 1)):
        entries = {number: entry for number, entry in round.entries.items() if entry.truth == right}
        subject = Subject(round, entries, "predictions")
        for question in ("temporal", "causal"):
            yield subject.mean((row, question, "percent"), subject.ratings(question))
        scale = subject.scale_of("sentences")
        yield subject.mean((row, "sentences", "mean"), subject.ratings("sentences"), scale)


def code_mixing(rounds: Rounds) -> Iterator[Cell]:
    (round,) = rounds.values()
    for system in round.sources:
        subject = Subject(round, round.entries_of(system), system)
        verdicts = _verdicts(subject)
        mixed: Ratings = {
            rater: {number: int(verdict != UNMIXED) for number, verdict in own.items()}
            for rater, own in verdicts.items()
        }
        share = subject.mean((system, "code-mixed", "percent"), mixed)
        yield share
        place = (system, "natural", "percent")
        if share.value == 0:
            yield subject.missing(place, "Not defined, because no ending was rated as code-mixed.")
            continue
        natural: Ratings = {
            rater: {number: int(verdict in NATURAL) for number, verdict in own.items() if verdict != UNMIXED}
            for rater, own in verdicts.items()
        }
        # It rests on the same answers, of which it leaves out the unmixed ones by design.
        yield replace(subject.mean(place, natural), status=share.status, setup=share.setup)


def examples(round: Round) -> dict[str, dict[str, str]]:
    """By column and system: the endings that most raters put in that class, and none in another."""
    columns: dict[str, dict[str, str]] = {"natural examples": {}, "unnatural examples": {}}
    for system in round.sources:
        subject = Subject(round, round.entries_of(system), system)
        raters = _verdicts(subject).values()
        given = {number: [own[number] for own in raters if number in own] for number in subject.entries}
        for found, kind in zip(columns.values(), (NATURAL, UNNATURAL), strict=True):
            agreed = [number for number, verdicts in given.items() if verdicts and set(verdicts) <= kind]
            agreed.sort(key=lambda number: -len(given[number]))
            found[system] = " / ".join(subject.entries[n].shown["ending"] for n in agreed[:EXAMPLES])
    return columns


def _verdicts(subject: Subject) -> dict[int, dict[int, tuple[int, int]]]:
    """By rater and entry, where both questions were answered."""
    natural, unnatural = subject.ratings("E"), subject.ratings("F")
    return {
        rater: {
            number: (value, unnatural[rater][number])
            for number, value in own.items()
            if number in unnatural[rater]
        }
        for rater, own in natural.items()
        if rater in unnatural
    }


KINDS: dict[str, Callable[[Rounds], Iterator[Cell]]] = {
    kind.__name__: kind for kind in (accuracy, criteria, code_mixing, agreement, translations, analysis)
}
