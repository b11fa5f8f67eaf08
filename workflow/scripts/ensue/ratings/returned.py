"""Matching the rows of filled sheets to the keys that they were made from."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from ensue.corpora.sheets import Row, SheetError, header_key, tidy
from ensue.ratings.answers import Answer, write_answers
from ensue.ratings.keys import ROW_ID, Key, read_key
from ensue.ratings.sheet_rows import sheet_rows
from ensue.ratings.store import Store
from ensue.ratings.tasks import COMMENT, ID, TASKS
from ensue.ratings.words import Vocabulary
from ensue.records.layouts import AnswerReading

logger = logging.getLogger(__name__)


def collect_answers(output: Path, settings: AnswerReading) -> None:
    store = Store(Path(settings["folder"]))
    vocabulary = Vocabulary(settings["yes_words"], settings["no_words"])
    write_answers(output, Matcher(map(read_key, store.key_files()), vocabulary).read(store.sheets()))


class Matcher:
    """Reads sheets to their end, so that all their faults are reported at once."""

    def __init__(self, keys: Iterable[Key], vocabulary: Vocabulary) -> None:
        self._keys, self._vocabulary = {key.round: key for key in keys}, vocabulary
        self._texts = {
            (round, header): [_letters(entry.shown.get(header, "")) for entry in key.entries]
            for round, key in self._keys.items()
            for header in key.headers
        }
        self._faults: list[str] = []

    def read(self, paths: Iterable[Path]) -> list[Answer]:
        """One rater's answers may be spread over several files, or repeated in them."""
        found: dict[tuple[str, int, int, str], Answer] = {}
        conflicts = set()
        for answer in (answer for path in paths for answer in self._sheet(path)):
            first = found.setdefault((answer.round, answer.rater, answer.number, answer.question), answer)
            if first.value != answer.value:
                conflicts.add(f"{answer.round}-{answer.rater}-")
                self._faults.append(f"{answer.place}: '{answer.question}' differs from {first.place}.")
        self._faults += [
            f"The ids that start with {start} are one rater's. Move the outdated copy out of the folder. "
            f"If another person filled it, replace {start} in it by {start[:7]}N-, with an unused number N."
            for start in sorted(conflicts)
        ]
        if self._faults:
            raise SheetError(self._faults)
        return [found[place] for place in sorted(found)]

    def _sheet(self, path: Path) -> Iterator[Answer]:
        headers = list(dict.fromkeys(header for _, header in self._texts))
        keyless: Counter[str] = Counter()
        edited: list[str] = []
        for row in sheet_rows(path, headers, self._faults):
            if not any(row.cells.get(question.name) for question in TASKS[row.layout].questions):
                if comment := row.cells.get(COMMENT):
                    logger.warning("%s: no answer, but the comment %r.", row.place, comment)
                continue
            id = ROW_ID.fullmatch(row.cells[ID].lower().lstrip("'"))
            if not id:
                self._without_id(row, [row.cells[header] for header in headers if header in row.cells])
            elif id[1] not in self._keys:
                keyless[id[1]] += 1
            elif self._is_in_place(row, id[1], int(id[3]), edited):
                yield from self._answers(row, id[1], int(id[2]), int(id[3]))
        self._faults += [
            f"{path}: {count} rows are of the round {round}, whose key {round}.json is not under keys/. "
            "Restore the key, or export the same texts again."
            for round, count in keyless.items()
        ]
        if edited:
            logger.warning(
                "%s: the text is not as exported (%d such cells in all). Answers count by their ids.",
                edited[0],
                len(edited),
            )

    def _without_id(self, row: Row, texts: list[str]) -> None:
        if texts and not any(texts) and not any(map(str.isdigit, row.cells[ID])):
            logger.warning("%s is left out: like a row of totals, it has neither id nor text.", row.place)
        else:
            self._faults.append(
                f"{row.place}: {row.cells[ID][:40]!r} is not a row's id. Copy it from the exported sheet."
            )

    def _is_in_place(self, row: Row, round: str, number: int, edited: list[str]) -> bool:
        """A mended typo does no harm. Another row's text does: the answers may be to either."""
        key = self._keys[round]
        if key.task != row.layout or not 1 <= number <= len(key.entries):
            self._faults.append(f"{row.place}: no sheet with these questions has the id {row.cells[ID]}.")
            return False
        for header in filter(row.cells.get, key.headers):
            text, texts = _letters(row.cells[header]), self._texts[round, header]
            if text != texts[number - 1]:
                if text and text in texts:
                    self._faults.append(
                        f"{row.place}: the '{header}' belongs to another id. Were only some columns sorted? "
                        "Put each text and its answers back beside their id."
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
                self._faults.append(f"{row.place}: {text[:40]!r} under '{question.header}' is not {wanted}.")
                continue
            if value is not None:
                about = (key.evaluation, round, rater, number, entry.part, entry.item)
                yield Answer(*about, question.name, value, comment, row.place)


def _letters(text: str) -> str:
    """Spreadsheets change line breaks and quotation marks, and mark what looks like a formula."""
    return "".join(filter(str.isalnum, header_key(tidy(text))))
