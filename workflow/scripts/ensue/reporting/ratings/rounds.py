"""The round of an evaluation that a table shows, and what readers should know about it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ensue.errors import EnsueError
from ensue.ratings.answers import Answer
from ensue.ratings.keys import Entry, Key, read_key
from ensue.ratings.sampling import pool
from ensue.ratings.store import Store
from ensue.records.layouts import Evaluation

# By rater, then by the number of the entry.
Ratings = dict[int, dict[int, int]]


@dataclass(frozen=True)
class Round:
    """`changes` says, by source, how today's outputs differ from the rated ones. No answers, no `key`."""

    evaluation: Evaluation
    key: Key | None
    answers: Sequence[Answer]
    changes: Mapping[str, str]
    notes: Sequence[str]

    @property
    def entries(self) -> dict[int, Entry]:
        return dict(enumerate(self.key.entries, 1)) if self.key else {}

    @property
    def sources(self) -> list[str]:
        return list({**self.evaluation["parts"], **(self.key.parts if self.key else {})})

    def entries_of(self, part: str) -> dict[int, Entry]:
        return {number: entry for number, entry in self.entries.items() if entry.part == part}

    def ratings(self, question: str, entries: Mapping[int, Entry]) -> Ratings:
        ratings: Ratings = defaultdict(dict)
        for answer in self.answers:
            if answer.question == question and answer.number in entries:
                ratings[answer.rater][answer.number] = answer.value
        return dict(ratings)


def shown_round(evaluation: Evaluation, answers: Sequence[Answer]) -> Round:
    """Take the round named in the settings, or else the newest one on these stories that has answers."""
    by_round: dict[str, list[Answer]] = defaultdict(list)
    for answer in answers:
        if answer.evaluation == evaluation["name"]:
            by_round[answer.round].append(answer)
    store = Store(Path(evaluation["folder"]))
    keys = {round: read_key(store.key(evaluation["name"], round)) for round in by_round}
    if evaluation["round"]:
        eligible = [round for round in keys if round == evaluation["round"]]
    else:
        eligible = [round for round, key in keys.items() if key.data == evaluation["data"]]
    chosen = max(eligible, key=lambda round: keys[round].created, default=None)
    notes = [
        f"Round {round} ({key.data}, {key.created[:10]}, {len(by_round[round])} answers) is not shown. "
        "To show it, name it in `ratings.rounds`."
        for round, key in keys.items()
        if round != chosen
    ]
    if chosen is None:
        return Round(evaluation, None, [], {}, notes)
    key = keys[chosen]
    notes.insert(0, f"The ratings are of round {chosen}, exported on {key.created[:10]}.")
    return Round(evaluation, key, by_round[chosen], dict(_changes(key, evaluation)), notes)


def _changes(key: Key, evaluation: Evaluation) -> Iterator[tuple[str, str]]:
    for name, rated in key.parts.items():
        planned = evaluation["parts"].get(name)
        if planned and name in evaluation["built"]:
            current = set()
            with suppress(EnsueError):  # Outputs that could not be exported are no reason to lose a table.
                current = {entry.identity for entry in pool(key.task, name, planned)}
            entries = [entry for entry in key.entries if entry.part == name]
            if changed := sum(entry.identity not in current for entry in entries):
                rows = f"{changed} of {len(entries)} rows"
                yield name, f"the outputs have changed since they were rated: {rows}"
        elif planned and planned["files"] and planned["files"] != rated["files"]:
            yield name, "the settings have changed since the outputs were rated; the new ones are not built"
        else:
            yield name, "not compared with the current outputs, which are not built"
