"""The tables and figures that describe the stories."""

from ensue.studies.catalogue import Catalogue


class Description:
    def __init__(self, catalogue: Catalogue) -> None:
        self.tables: list[str] = []
        self.figures: list[str] = []
