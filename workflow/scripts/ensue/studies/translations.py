"""Story datasets made by machine translation."""

from ensue.studies.catalogue import Catalogue
from ensue.studies.datasets import Dataset


class Translations:
    def __init__(self, catalogue: Catalogue) -> None:
        # By name: the dataset that is translated, and its translation. Items correspond by their ids.
        self.pairs: dict[str, tuple[Dataset, Dataset]] = {}
