"""The raters' answers, checked and matched to their keys: one line for each cell that was filled in."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from ensue.records.files import read_json_lines, write_json_lines


@dataclass(frozen=True, slots=True)
class Answer:
    """`number` counts the key's entries from 1, and `place` names the file and row. Yes is 1, and no is 0."""

    evaluation: str
    round: str
    rater: int
    number: int
    part: str
    item: str
    question: str
    value: int
    comment: str
    place: str


@dataclass(frozen=True, slots=True)
class Fault:
    """What is wrong in the ratings folder. It holds back its `evaluations`, or all if none is known."""

    fault: str
    evaluations: Sequence[str] = ()

    def holds_back(self, evaluation: str) -> bool:
        return evaluation in self.evaluations or not self.evaluations


def write_answers(path: Path, answers: Iterable[Answer | Fault]) -> None:
    write_json_lines(path, map(asdict, answers))


def read_answers(path: Path) -> list[Answer]:
    return [Answer(**record) for record in read_json_lines(path) if "fault" not in record]


def read_faults(path: Path) -> list[Fault]:
    return [Fault(**record) for record in read_json_lines(path) if "fault" in record]
