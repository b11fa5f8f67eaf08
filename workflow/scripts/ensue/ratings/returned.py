"""Matching the rows of filled sheets to the keys that they were made from."""

import logging
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from ensue.corpora.languages.code_pages import code_page
from ensue.corpora.sheets import Row, SheetError, header_key, tidy
from ensue.errors import EnsueError
from ensue.ratings.answers import Answer, Fault, write_answers
from ensue.ratings.keys import ROW_ID, Key, read_key
from ensue.ratings.sheet_rows import ids_in, sheet_rows
from ensue.ratings.store import Store
from ensue.ratings.tasks import COMMENT, ID, TASKS
from ensue.ratings.words import Vocabulary
from ensue.records.specs import AnswerReading

logger = logging.getLogger(__name__)


def collect_answers(output: Path, settings: AnswerReading, strict: bool = True) -> None:
    """Unless `strict`, a fault is recorded in place of the answers of the evaluations that it concerns."""
    store, keys, faults = Store(Path(settings["folder"])), [], []
    for file in store.key_files():
        try:
            keys.append(read_key(file))
        except EnsueError as error:
            faults.append(Fault(str(error), ["/".join(file.parent.parts[-2:])]))
    vocabulary = Vocabulary(settings["yes_words"], settings["no_words"])
    matcher = Matcher(keys, vocabulary, settings.get("languages"))
    answers = matcher.match(store.sheets(), known_rounds={file.stem for file in store.key_files()})
    if faults := faults + matcher.faults:
        error_of_all = SheetError([each.fault for each in faults])
        if strict:
            raise error_of_all
        held_back = sorted({name for each in faults for name in each.evaluations or ["every evaluation"]})
        logger.warning(
            "%s\nUntil that is mended, these have no scores: %s.", error_of_all, ", ".join(held_back)
        )
    sound = [each for each in answers if not any(fault.holds_back(each.evaluation) for fault in faults)]
    write_answers(output, [*sound, *faults])


class Matcher:
    """Reads sheets to their end, so that all their faults are reported at once.

    `languages` has that of each evaluation, which names the code page of a sheet that is not in Unicode.
    """

    def __init__(
        self, keys: Iterable[Key], vocabulary: Vocabulary, languages: Mapping[str, str] | None = None
    ) -> None:
        self._languages = languages or {}
        self._keys, self._vocabulary = {key.round: key for key in keys}, vocabulary
        self._texts = {
            (round, header): [_letters(entry.shown.get(header, "")) for entry in key.entries]
            for round, key in self._keys.items()
            for header in key.headers
        }
        self.faults: list[Fault] = []

    def read(self, paths: Iterable[Path]) -> list[Answer]:
        answers = self.match(paths)
        if self.faults:
            raise SheetError([each.fault for each in self.faults])
        return answers

    def match(self, paths: Iterable[Path], known_rounds: Container[str] = ()) -> list[Answer]:
        """One rater's answers may be spread over several files, or repeated in them.

        Of `known_rounds`, those without a key here have a damaged one, which is reported elsewhere.
        """
        found: dict[tuple[str, int, int, str], Answer] = {}
        conflicts = set()
        for answer in (answer for path in paths for answer in self._sheet(path, known_rounds)):
            first = found.setdefault((answer.round, answer.rater, answer.number, answer.question), answer)
            if first.value != answer.value:
                conflicts.add((answer.round, f"{answer.round}-{answer.rater}-"))
                self._fault(f"{answer.place}: '{answer.question}' differs from {first.place}.", answer.round)
        for round, start in sorted(conflicts):
            self._fault(
                f"The ids that start with {start} are one rater's. Move the outdated copy out of the folder. "
                f"If another person filled it, replace {start} in it by {round}-N-, with an unused number N.",
                round,
            )
        return [found[place] for place in sorted(found)]

    def _fault(self, text: str, *rounds: str) -> None:
        evaluations = {self._keys[round].evaluation for round in rounds if round in self._keys}
        self.faults.append(Fault(text, sorted(evaluations)))

    def _rounds_of(self, path: Path) -> list[str]:
        """Tell a file's rounds by the ids in it or, if it cannot be read, by its name."""
        with suppress(EnsueError):
            if rounds := [id.partition("-")[0] for id in ids_in(path)]:
                return rounds
        return [round for round in self._keys if round in path.name.lower()]

    def _language_of(self, rounds: Iterable[str]) -> str:
        """Return the language of a sheet's rounds, or "" if their languages have different code pages."""
        evaluations = {self._keys[round].evaluation for round in rounds if round in self._keys}
        languages = sorted(self._languages.get(name, "") for name in evaluations)
        return languages[0] if len(set(map(code_page, languages))) == 1 else ""

    def _sheet(self, path: Path, known_rounds: Container[str]) -> Iterator[Answer]:
        headers = list(dict.fromkeys(header for _, header in self._texts))
        keyless: Counter[tuple[str, str]] = Counter()
        edited: list[str] = []
        unread: list[str] = []
        rounds = self._rounds_of(path)
        rows = sheet_rows(path, headers, unread, self._language_of(rounds))
        for text in unread:
            self._fault(text, *rounds)
        for row in rows:
            if not any(row.cells.get(question.name) for question in TASKS[row.layout].questions):
                if comment := row.cells.get(COMMENT):
                    logger.warning("%s: no answer, but the comment %r.", row.place, comment)
                continue
            id = ROW_ID.fullmatch(row.cells[ID].lower().lstrip("'"))
            if not id:
                if text := _without_id(row, [row.cells[header] for header in headers if header in row.cells]):
                    self._fault(text, *rounds)
            elif id[1] not in self._keys:
                if id[1] not in known_rounds:
                    keyless[id[1], row.layout] += 1
            elif self._is_in_place(row, id[1], int(id[3]), edited):
                yield from self._answers(row, id[1], int(id[2]), int(id[3]))
        for (round, task), count in keyless.items():
            text = (
                f"{path}: {count} rows are of the round {round}, whose key {round}.json is not under keys/. "
                "Restore the key, or export the same texts again."
            )
            # It may be the newest round of any evaluation with these questions.
            alike = {key.evaluation for key in self._keys.values() if key.task == task}
            self.faults.append(Fault(text, [*sorted(alike), f"the round {round}"]))
        if edited:
            logger.warning(
                "%s: the text is not as exported (%d such cells in all). Answers count by their ids.",
                edited[0],
                len(edited),
            )

    def _is_in_place(self, row: Row, round: str, number: int, edited: list[str]) -> bool:
        """Whether a row still has its own text.

        A mended typo does no harm. With another row's text, it is unclear which row the answers belong to.
        """
        key = self._keys[round]
        if key.task != row.layout or not 1 <= number <= len(key.entries):
            self._fault(f"{row.place}: no sheet with these questions has the id {row.cells[ID]}.", round)
            return False
        for header in filter(row.cells.get, key.headers):
            text, texts = _letters(row.cells[header]), self._texts[round, header]
            if text != texts[number - 1]:
                if text and text in texts:
                    self._fault(
                        f"{row.place}: the '{header}' belongs to another id. Were only some columns sorted? "
                        "Put each text and its answers back beside their id.",
                        round,
                    )
                    return False
                edited.append(row.place)
        return True

    def _answers(self, row: Row, round: str, rater: int, number: int) -> Iterator[Answer]:
        key = self._keys[round]
        entry, comment = key.entries[number - 1], row.cells.get(COMMENT, "")
        for question in TASKS[key.task].questions:
            text = row.cells.get(question.name, "")
            try:
                value = self._vocabulary.read(text, question, entry.most)
            except ValueError as wanted:
                self._fault(f"{row.place}: {text[:40]!r} under '{question.header}' is not {wanted}.", round)
                continue
            if value is not None:
                about = (key.evaluation, round, rater, number, entry.part, entry.item)
                yield Answer(*about, question.name, value, comment, row.place)


def _without_id(row: Row, texts: list[str]) -> str:
    if texts and not any(texts) and not any(map(str.isdigit, row.cells[ID])):
        logger.warning("%s is left out: like a row of totals, it has neither id nor text.", row.place)
        return ""
    return f"{row.place}: {row.cells[ID][:40]!r} is not a row's id. Copy it from the exported sheet."


def _letters(text: str) -> str:
    """Spreadsheets change line breaks and quotation marks, and mark what looks like a formula."""
    return "".join(filter(str.isalnum, header_key(tidy(text))))
