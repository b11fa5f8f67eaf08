"""The round that a table shows, and its cells. Their labels are those frozen in the key."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from ensue.datasets.groups import groups_of
from ensue.errors import EnsueError
from ensue.metrics.agreement import Measure, mean_over_pairs
from ensue.metrics.intervals import interval_of
from ensue.metrics.scores import PERCENT, Scale, mean_score
from ensue.ratings.answers import Answer, Fault
from ensue.ratings.keys import Entry, Key, read_key
from ensue.ratings.sampling import pool
from ensue.ratings.store import Store
from ensue.ratings.tasks import TASKS
from ensue.records.cells import Cell, Status
from ensue.records.items import Item
from ensue.records.specs import Evaluation

# By rater, then by the number of the entry.
Ratings = dict[int, dict[int, int]]


@dataclass(frozen=True)
class Round:
    """`changes` says, by source, how today's outputs differ from the rated ones.

    A round without answers has no `key`.
    """

    evaluation: Evaluation
    key: Key | None
    answers: Sequence[Answer]
    changes: Mapping[str, str]
    notes: Sequence[str]
    faults: Sequence[str] = ()

    @property
    def entries(self) -> dict[int, Entry]:
        return dict(enumerate(self.key.entries, 1)) if self.key else {}

    @property
    def sources(self) -> list[str]:
        return list({**self.evaluation["parts"], **(self.key.parts if self.key else {})})

    @cached_property
    def groups(self) -> dict[int, str]:
        """Each entry's group. It follows from the rated texts, as their dataset may have changed since."""
        if self.key and self.key.task == "translation":
            return {number: entry.item.rsplit("/", 1)[0] for number, entry in self.entries.items()}
        stories = {entry.item: _story(entry) for entry in self.entries.values()}
        of_story = dict(zip(stories, groups_of(list(stories.values())), strict=True))
        return {number: of_story[entry.item] for number, entry in self.entries.items()}

    def entries_of(self, part: str) -> dict[int, Entry]:
        return {number: entry for number, entry in self.entries.items() if entry.part == part}

    def ratings(self, question: str, entries: Mapping[int, Entry]) -> Ratings:
        ratings: Ratings = defaultdict(dict)
        for answer in self.answers:
            if answer.question == question and answer.number in entries:
                ratings[answer.rater][answer.number] = answer.value
        return dict(ratings)


def _story(entry: Entry) -> Item:
    endings = tuple(text for header, text in entry.shown.items() if header.startswith("ending"))
    right = entry.truth if len(endings) > 1 else 1
    labels = tuple(int(number == right) for number in range(1, len(endings) + 1))
    return Item(entry.item, tuple(entry.shown["story"].split("\n")), endings, labels, entry.item, language="")


def shown_round(evaluation: Evaluation, answers: Sequence[Answer], faults: Sequence[Fault] = ()) -> Round:
    """Take the round named in the settings, or else the newest one on these stories that has answers."""
    if own := [each.fault for each in faults if each.holds_back(evaluation["name"])]:
        return Round(evaluation, None, [], {}, [], own)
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


@dataclass(frozen=True)
class Subject:
    """The entries behind a cell. If they all come from one source, `part` is its name.

    `alone` marks a cell that is meant to show one rater.
    """

    round: Round
    entries: Mapping[int, Entry]
    part: str = ""
    alone: bool = False

    def ratings(self, question: str) -> Ratings:
        return self.round.ratings(question, self.entries)

    def mean(self, place: tuple[str, str, str], ratings: Ratings, scale: Scale | None = None) -> Cell:
        """Average over an entry's raters, then over entries, so that each entry weighs the same.

        Without a `scale`, the answers are yes or no, and the mean is a percentage.
        """
        by_entry = defaultdict(list)
        for answers in ratings.values():
            for number, answer in answers.items():
                by_entry[number].append(answer)
        if not by_entry:
            return self.missing(place)
        values = [np.mean(answers) for answers in by_entry.values()]
        if scale is None:
            values, scale = [100 * share for share in values], PERCENT
        score = mean_score(values, [self.round.groups[number] for number in by_entry], scale)
        low, high = interval_of(score)
        cell = self.labelled(place, ratings)
        return replace(cell, value=score.value, n=len(by_entry), ci_low=low, ci_high=high)

    def scale_of(self, name: str) -> Scale:
        """The answers that a question about a number allows."""
        questions = TASKS[self.round.evaluation["task"]].questions
        least = next(question.least or 0 for question in questions if question.name == name)
        return Scale(least, max([least + 1, *(entry.most or 0 for entry in self.entries.values())]))

    def agreement(self, place: tuple[str, str, str], ratings: Ratings, measure: Measure) -> Cell:
        times = Counter(number for answers in ratings.values() for number in answers)
        shared = sum(count > 1 for count in times.values())
        if not ratings:
            return self.missing(place)
        if not shared:
            return self.missing(place, "Agreement needs two raters' answers to the same rows.")
        if (value := mean_over_pairs(measure, ratings.values())) is None:
            return self.missing(place, "Not defined, because the answers do not vary.")
        return replace(self.labelled(place, ratings), value=value, n=shared)

    def missing(self, place: tuple[str, str, str], note: str = "") -> Cell:
        row, column, metric = place
        return Cell(row=row, column=column, metric=metric, status="missing", note=note or self._to_do())

    def labelled(self, place: tuple[str, str, str], ratings: Ratings) -> Cell:
        key, paper = self.round.key, self.round.evaluation["paper"]
        assert key
        sizes = Counter(entry.part for entry in self.entries.values())
        labels = [key.parts[name]["labels"] for name in key.parts if name in sizes]
        given, asked = sum(map(len, ratings.values())), len(ratings) * len(self.entries)
        faithful = (
            all(each["status"] == "faithful" for each in labels)
            and set(sizes.values()) == {paper["size"]}
            and (bool(self.part) or len(sizes) == paper["parts"])
            and (self.alone or paper["raters"] in (None, len(ratings)))
            and given == asked
        )
        setup = [f"{len(self.entries)} rows, {len(ratings)} {'rater' if len(ratings) == 1 else 'raters'}"]
        if given < asked:
            setup.append(f"only {given} of {asked} answers")
        setup += dict.fromkeys(text for each in labels for text in each["setup"].split("; "))
        changes = {name: text for name, text in self.round.changes.items() if name in sizes}
        notes = [text if self.part else f"{name}: {text}" for name, text in changes.items()]
        status: Status = "faithful" if faithful else "substitute"
        cell = Cell(row=place[0], column=place[1], metric=place[2], status=status)
        return replace(cell, setup="; ".join(setup), note="; ".join(notes))

    def _to_do(self) -> str:
        if faults := self.round.faults:
            others = f" logs/collect_answers.log has all {len(faults)} faults." if len(faults) > 1 else ""
            return f"Held back until the sheets are mended. {faults[0]}{others}"
        evaluation = self.round.evaluation
        bring = f"have them filled in, and put them in {Store(Path(evaluation['folder'])).returned}."
        if self.entries:
            return f"Nobody has answered this yet. Hand out the sheets, {bring}"
        if self.round.key and self.part in self.round.key.parts:
            return "The sample holds no such case."
        planned = evaluation["parts"].get(self.part)
        start = "Not on the rated sheets." if self.round.key else "No ratings yet."
        obstacle = evaluation["obstacle"] or (planned and planned["labels"].get("note"))
        export = f"{obstacle} Then export" if obstacle else "Export"
        return f"{start} {export} sheets with the target {evaluation['target']}, {bring}"
