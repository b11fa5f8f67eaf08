"""The jobs that read a dataset's kept columns. No other job's settings name them, so keeping one is cheap."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ensue.corpora.story_columns import kept_columns
from ensue.records.digests import digest
from ensue.records.jobs import Job, Settings


@dataclass(frozen=True)
class StorySource:
    """The files that each split is read from, and how. `collection` is the path that Ensue splits itself."""

    files: Mapping[str, Sequence[str]]
    language: str
    columns: Settings | None
    collection: str = ""

    @property
    def kept(self) -> tuple[str, ...]:
        return kept_columns(self.columns)

    def job(self, folder: str, split: str, items: str, headers: Sequence[str]) -> Job:
        """Read these columns for the `items` of a dataset's split."""
        name = split if tuple(headers) == self.kept else f"{split}-{digest(list(headers))}"
        spec = {
            "language": self.language,
            "columns": {**(self.columns or {}), "keep": list(headers)},
            "collection": self.collection,
        }
        return Job(
            "list_categories",
            {"dataset": folder, "name": name},
            {"files": self.files[split], "items": items},
            [f"results/datasets/{folder}/categories/{name}.json"],
            {"spec": spec},
        )


def without_kept(columns: Settings | None) -> Settings | None:
    if not columns or "keep" not in columns:
        return columns
    return {key: value for key, value in columns.items() if key != "keep"} or None
