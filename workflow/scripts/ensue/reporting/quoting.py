"""What a table, a figure or the report may quote of a dataset."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from ensue.datasets.gated.recognition import WITHHELD, Gate
from ensue.records.items import Item, read_items


class Quoting:
    """`supplied` are the gated files that the user has."""

    def __init__(self, supplied: Iterable[str] = ()) -> None:
        self._supplied = list(supplied)
        self._gated: dict[str, set[str]] = {}

    @cached_property
    def gate(self) -> Gate:
        return Gate(self._supplied)

    def gated_ids(self, file: str) -> set[str]:
        if file not in self._gated:
            self._gated[file] = self.gate.gated_ids(read_items(Path(file)))
        return self._gated[file]

    def items(self, file: str, *origins: str) -> list[Item]:
        """A gated item has its id in the place of its text.

        `origins` are files that the items were taken from, where their longer contexts are easier to know.
        """
        gated = {id for each in (file, *origins) for id in self.gated_ids(each)}
        return [_withheld(item) if item.id in gated else item for item in read_items(Path(file))]


def _withheld(item: Item) -> Item:
    return replace(item, context=(f"{item.id} {WITHHELD}",), candidates=(WITHHELD,) * len(item.candidates))
