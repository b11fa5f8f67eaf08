"""The generators that write endings, and their tables."""

from ensue.studies.catalogue import Catalogue
from ensue.studies.parts import Part


class Generation:
    def __init__(self, catalogue: Catalogue) -> None:
        self.tables: list[str] = []
        self.figures: list[str] = []
        self.on_request: list[str] = []
        # By test dataset, then by system: a part whose file `endings` has lines of `item` and `ending`.
        self.endings: dict[str, dict[str, Part]] = {}
