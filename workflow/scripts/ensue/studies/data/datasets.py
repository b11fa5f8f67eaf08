"""A dataset as planning knows it: its files, and how it stands to the paper's data and to other datasets."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ensue.datasets.samplers import SAMPLERS
from ensue.records.items import SPLITS
from ensue.records.jobs import Files, Job
from ensue.studies.settings.schema import check_known
from ensue.studies.settings.types import Task

# Train and dev are always needed together, and one job for both loads an encoder once.
PARTS = {"fit": ("train", "dev"), "test": ("test",)}


@dataclass(frozen=True)
class Dataset:
    """`folder` is its name under `results/datasets/`; a derived dataset keeps its `origin`'s name too.

    `deviation` says how it differs from the paper's data, and `lacking` what each absent split needs.
    Datasets of one `group` share their files of features. Two that have one of their `disjoint_groups` in
    common need no leak check, nor do the splits of one that is `split_by_document`. `id_files` list the ids
    of the stories that a released translation was made from.
    """

    folder: str
    origin: str
    language: str
    splits: tuple[str, ...] = SPLITS
    deviation: str = ""
    lacking: Mapping[str, str] = field(default_factory=dict)
    group: str = ""
    disjoint_groups: frozenset[int] = frozenset()
    id_files: tuple[str, ...] = ()
    translated_from: "Dataset | None" = None
    split_by_document: bool = False

    @property
    def encoded_with(self) -> str:
        return self.group or self.folder

    def splits_of(self, part: str) -> list[str]:
        return [split for split in PARTS[part] if split in self.splits]

    def why_absent(self, split: str) -> str:
        if split in self.splits:
            return self.lacking.get(split, "")
        advice = ", or name another training set under `tables`" * (split == "train")
        return f"`{self.origin}` has no {split} set. Give it one{advice}."

    def file(self, split: str) -> str:
        return dataset_file(self.folder, split)

    def files_of(self, part: str) -> list[str]:
        return list(map(self.file, self.splits_of(part)))

    def whole(self) -> "Dataset":
        return replace(self, folder=self.origin)

    def untranslated(self) -> "Dataset":
        return self.translated_from.untranslated() if self.translated_from else self

    def files(self) -> list[str]:
        return [self.file(split) for split in self.splits if split not in self.lacking]

    def shortened(self, sentences: int | None) -> "Dataset":
        return self if sentences is None else self._derived(f".context{sentences}")

    def sampled(self, items: int | None) -> "Dataset":
        return self if items is None else self._derived(f".sample{items}")

    def derivation_jobs(self) -> Iterator[Job]:
        """A folder such as `id.context2.sample500` names each step from its origin."""
        folder = self.folder
        while folder != self.origin:
            source, _, step = folder.rpartition(".")
            script, name = (
                ("shorten_context", "sentences") if "context" in step else ("sample_training", "size")
            )
            wildcards = {"dataset": source, name: step.removeprefix("context").removeprefix("sample")}
            for split in self.splits:
                inputs = {"items": dataset_file(source, split)}
                yield Job(script, {**wildcards, "split": split}, inputs, [dataset_file(folder, split)])
            folder = source

    def _derived(self, suffix: str) -> "Dataset":
        return replace(self, folder=self.folder + suffix, group=self.encoded_with + suffix)


class LeakCheck(NamedTuple):
    train: Dataset
    test: Dataset

    @property
    def file(self) -> str:
        return leak_record(self.train.folder, self.test.folder)

    def job(self) -> Job:
        train, test = self.train.untranslated(), self.test.untranslated()
        inputs: dict[str, Files] = {
            "train": train.files_of("fit"),
            "ids": list(train.id_files),
            "test": test.file("test"),
        }
        return Job(
            "check_apart", {"dataset": self.test.folder, "train": self.train.folder}, inputs, [self.file]
        )


def leak_checks(trains: Iterable[Dataset], test: Dataset) -> list[LeakCheck]:
    """One for each training set that is not known to share nothing with `test`."""
    return [
        LeakCheck(train.whole(), test.whole())
        for train in trains
        if not train.disjoint_groups & test.disjoint_groups
        and not (train.origin == test.origin and test.split_by_document)
    ]


def leak_record(train: str, test: str) -> str:
    """The file that shows two datasets to share no story."""
    return f"results/datasets/{test}/apart/{train}.json"


def dataset_file(folder: str, split: str) -> str:
    return f"results/datasets/{folder}/{split}.jsonl"


def sampler_files(key: str, name: str, task: Task) -> dict[str, list[str]]:
    """Check the `negatives` of a dataset, and return the further inputs of its job."""
    if task not in SAMPLERS.get(name, []):
        known = [each for each, tasks in SAMPLERS.items() if task in tasks]
        check_known(f"{key}.negatives", f"sampler for {task}", [name], known)
    return {"code": files} if (files := SAMPLERS.own_files(name)) else {}
