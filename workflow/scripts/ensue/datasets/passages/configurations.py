"""The names of the coherence configurations. Planning imports this, so it stays light."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from ensue.errors import EnsueError
from ensue.records.items import Side

DISTANCES = (-10, -5, 5, 10)
# Coherence pairs have no dev set.
PAIR_SPLITS = ("train", "test")
NAME_PATTERN = r"(?:FW|BW)(?:[+-][1-9][0-9]*|_OUT)"


@dataclass(frozen=True, slots=True)
class Configuration:
    """The side of the prompt on which the target stands, and where negatives come from.

    A distance below zero counts back from the prompt's first sentence, and one above zero counts
    on from its last, on either side. None stands for another document.
    """

    side: Side
    distance: int | None

    @classmethod
    def named(cls, name: str) -> "Configuration":
        if not re.fullmatch(NAME_PATTERN, name):
            raise EnsueError(f"'{name}' is not a configuration. Names look like FW+10, BW-5 and FW_OUT.")
        side: Side = "after" if name.startswith("FW") else "before"
        return cls(side, None if name.endswith("_OUT") else int(name[2:]))

    @property
    def name(self) -> str:
        direction = "FW" if self.side == "after" else "BW"
        return direction + ("_OUT" if self.distance is None else f"{self.distance:+}")

    @property
    def released_folder(self) -> str:
        """Where the authors keep this configuration, within one corpus's folder."""
        direction = "forward" if self.side == "after" else "backwards"
        source = "out" if self.distance is None else str(self.distance).replace("-", "pre_")
        return f"{direction}/{source}"


def configurations(distances: Iterable[int] = DISTANCES) -> list[Configuration]:
    """Every configuration, in the order of the paper's tables."""
    sides: tuple[Side, ...] = ("after", "before")
    sources = [*sorted(distances), None]
    return [Configuration(side, distance) for side in sides for distance in sources]
