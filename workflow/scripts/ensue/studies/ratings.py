"""The human evaluations, their sheets and their tables."""

from collections.abc import Mapping
from typing import Any

from ensue.studies.catalogue import Catalogue
from ensue.studies.generation import Generation
from ensue.studies.translations import Translations


class Ratings:
    def __init__(
        self,
        catalogue: Catalogue,
        generation: Generation,
        translations: Translations,
        score_tables: Mapping[str, Any],
    ) -> None:
        self.tables: list[str] = []
        self.figures: list[str] = []
        self.on_request: list[str] = []
