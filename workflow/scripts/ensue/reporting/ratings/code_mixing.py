"""How often endings mix languages, by criteria E and F, and examples of it."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from ensue.records.cells import Cell
from ensue.reporting.ratings.cells import Subject
from ensue.reporting.ratings.rounds import Ratings, Round

EXAMPLES = 2
# The answers to E and F. An ending with both kinds of mixing is not natural.
NATURAL, UNNATURAL, UNMIXED = {(1, 0)}, {(0, 1), (1, 1)}, (0, 0)


def code_mixing(rounds: Mapping[str, Round]) -> Iterator[Cell]:
    (round,) = rounds.values()
    for system in round.parts:
        subject = Subject(round, round.entries_of(system), system)
        verdicts = _verdicts(subject)
        mixed: Ratings = {
            rater: {number: int(verdict != UNMIXED) for number, verdict in own.items()}
            for rater, own in verdicts.items()
        }
        share = subject.mean((system, "code-mixed", "percent"), mixed, 100)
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
        yield replace(subject.mean(place, natural, 100), status=share.status, setup=share.setup)


def examples(round: Round) -> dict[str, dict[str, str]]:
    """By column and system: the endings that most raters put in that class, and none in another."""
    columns: dict[str, dict[str, str]] = {"natural examples": {}, "unnatural examples": {}}
    for system in round.parts:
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
