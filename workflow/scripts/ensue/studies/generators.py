"""What each generator trains on, and the files of its jobs."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ensue.errors import EnsueError
from ensue.records.digests import digest
from ensue.studies.catalogue import Catalogue
from ensue.studies.configuration import user_files
from ensue.studies.datasets import Dataset, apart_record
from ensue.studies.generation_settings import GenerationSettings
from ensue.studies.parts import Part, missing, skipped


@dataclass(frozen=True)
class Stage:
    """One round of training. `lacking` says what the user must bring for it."""

    folder: str
    train: str
    dev: tuple[str, ...]
    departures: tuple[str, ...] = ()
    lacking: tuple[str, ...] = ()


@dataclass(frozen=True)
class Rocstories:
    """A file of stories that need no wrong endings, which stands in for a dataset's training split."""

    file: str
    lacking: str
    departure: str
    spec: dict[str, Any]
    dataset: Dataset

    def stage(self) -> Stage:
        size = self.spec["size"]
        folder = f"rocstories-{digest([self.file, self.spec, self.dataset.folder])}"
        return Stage(
            folder,
            f"results/generators/data/{folder}.jsonl",
            (self.dataset.file("train"), self.dataset.file("dev")),
            (self.dataset.departure, self.departure, f"at most {size:,} English stories" if size else ""),
            (self.lacking, *lacking(self.dataset, "train", "dev")),
        )


@dataclass(frozen=True)
class GeneratorRun:
    """A generator after its `stages`. It continues from the run of all but the last."""

    generator: str
    stages: tuple[Stage, ...]

    @property
    def name(self) -> str:
        return f"{self.generator}/{'+'.join(stage.folder for stage in self.stages)}"

    @property
    def model(self) -> str:
        return f"results/generators/{self.name}/model"

    @property
    def previous(self) -> "GeneratorRun | None":
        return GeneratorRun(self.generator, self.stages[:-1]) if self.stages[:-1] else None


def lacking(dataset: Dataset, *splits: str) -> tuple[str, ...]:
    return tuple(filter(None, map(dataset.why_absent, splits)))


def absence(catalogue: Catalogue, names: Sequence[str], needs: Sequence[str] = ()) -> Part | None:
    """Return a missing part if one of `names` is skipped, or if the user must first bring something."""
    note = " ".join(dict.fromkeys(filter(None, needs)))
    return skipped(catalogue, "generation", *names) or (missing(note) if note else None)


def leak_checks(catalogue: Catalogue, train: Sequence[str], test: Dataset) -> list[str]:
    """Have each training set shown apart from `test`, and return the records of that."""
    checks = {
        apart_record(dataset.folder, test.folder): (dataset, test)
        for dataset in map(catalogue.datasets.__getitem__, train)
        if not (dataset.vetted and test.vetted)
    }
    catalogue.leak_checks |= checks
    return list(checks)


def own_stage(dataset: Dataset) -> Stage:
    absent = lacking(dataset, "train", "dev")
    return Stage(dataset.folder, dataset.file("train"), (dataset.file("dev"),), (dataset.departure,), absent)


def find_rocstories(settings: GenerationSettings, catalogue: Catalogue) -> Rocstories | None:
    """Demo stories and a user's own serve as their own training set, unless a file is named."""
    given, source = settings["rocstories"], settings.study["rocstories"]["source"]
    dataset = catalogue.datasets[settings.study["rocstories"]["dataset"]]
    size = None if given["size"] == "max" else given["size"]
    spec = {"language": dataset.language, "columns": given.get("columns"), "size": size}
    if "path" in given:
        key = "generation.rocstories.path"
        if Path(given["path"]).expanduser().is_dir():
            raise EnsueError(f"{key}: {given['path']} is a folder. Name one file.")
        [file] = user_files(given["path"], key)
        return Rocstories(file, "", "own file for ROCStories", spec, dataset)
    if dataset.departure:
        return None
    absent = catalogue.sources.lacking(source)
    advice = absent and f"{absent} Or name another file as `generation.rocstories.path`."
    return Rocstories(catalogue.sources.path(source), advice, "", spec, dataset)
