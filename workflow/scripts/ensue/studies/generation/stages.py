"""What each generator trains on."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ensue.errors import EnsueError
from ensue.records.digests import digest
from ensue.records.jobs import Files, Job, Settings
from ensue.records.specs import CellSource
from ensue.studies.catalogue import Catalogue
from ensue.studies.cell_sources import missing_for
from ensue.studies.data.datasets import Dataset
from ensue.studies.generation.settings import GenerationSettings
from ensue.studies.settings.configuration import user_files


@dataclass(frozen=True)
class Stage:
    """One round of training. `lacking` says what the user must bring for it."""

    folder: str
    train: str
    dev: tuple[str, ...]
    deviations: tuple[str, ...] = ()
    lacking: tuple[str, ...] = ()


@dataclass(frozen=True)
class Rocstories:
    """A file of stories that need no wrong endings, which stands in for a dataset's training split."""

    file: str
    lacking: str
    deviation: str
    spec: Settings
    dataset: Dataset

    def stage(self) -> Stage:
        size = self.spec["size"]
        folder = f"rocstories-{digest([self.file, self.spec, self.dataset.folder])}"
        return Stage(
            folder,
            f"results/generators/data/{folder}.jsonl",
            (self.dataset.file("train"), self.dataset.file("dev")),
            (self.dataset.deviation, self.deviation, f"at most {size:,} English stories" if size else ""),
            (self.lacking, *lacking(self.dataset, "train", "dev")),
        )

    def job(self) -> Job:
        stage = self.stage()
        inputs: dict[str, Files] = {"stories": self.file, "held_out": self.dataset.files()}
        return Job("read_rocstories", {"name": stage.folder}, inputs, [stage.train], {"spec": self.spec})


def lacking(dataset: Dataset, *splits: str) -> tuple[str, ...]:
    return tuple(filter(None, map(dataset.why_absent, splits)))


def absence(catalogue: Catalogue, names: Sequence[str], needs: Sequence[str] = ()) -> CellSource | None:
    """Return a missing source if one of `names` is skipped, or if the user must first bring something."""
    return catalogue.left_out("generation", *names) or missing_for(needs)


def own_stage(dataset: Dataset) -> Stage:
    absent = lacking(dataset, "train", "dev")
    return Stage(dataset.folder, dataset.file("train"), (dataset.file("dev"),), (dataset.deviation,), absent)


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
    if dataset.folder != settings.study["rocstories"]["dataset"]:
        return None
    absent = catalogue.sources.lacking(source)
    advice = f"{absent} Or name another file as `generation.rocstories.path`." if absent else ""
    return Rocstories(catalogue.sources.path(source), advice, "", spec, dataset)
