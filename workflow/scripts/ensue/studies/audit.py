"""The audits of datasets, and the comparisons of runs."""

from collections.abc import Mapping
from typing import Any

from ensue.studies.catalogue import Catalogue


class Audit:
    def __init__(self, catalogue: Catalogue, score_tables: Mapping[str, Any]) -> None:
        self.tables: list[str] = []
        self.figures: list[str] = []
        self.on_request: list[str] = []
