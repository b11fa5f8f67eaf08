"""A dataset as planning knows it: its files, and how it stands to the paper's data and to other datasets."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ensue.datasets.samplers import SAMPLERS
from ensue.records.items import SPLITS
from ensue.records.jobs import Files, Job, Settings
from ensue.studies.data.categories import StorySource
from ensue.studies.data.kept_splits import Frozen, frozen_sweep
from ensue.studies.settings.schema import check_known
from ensue.tasks import RANKED, Task

# Train and dev are always needed together, and one job for both loads an encoder once.
PARTS = {"fit": ("train", "dev"), "test": ("test",)}


@dataclass(frozen=True)
class Dataset:
    """`folder` is its name under `results/datasets/`; a derived dataset keeps its `origin`'s name too.

    `deviation` says how it differs from the paper's data, and `lacking` what each absent split needs.
    Datasets of one `group` share their files of features. Two that have one of their `disjoint_groups` in
    common need no leak check. `id_files` list the ids of the stories that a released translation was made
    from.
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
    task: Task = RANKED
    # Whether an open copy is used in place of its gated files.
    has_stand_in: bool = False
    # The file of its items as the user was shown them, if that differs from its test set.
    listed: str = ""
    # Its "test" set is dev or training data, on which a sweep chooses.
    is_held_out: bool = False
    derived_from: "Dataset | None" = None
    # The jobs that make it from `derived_from`.
    derivation: tuple[Job, ...] = field(default=(), compare=False)
    # The tables that its stories were read from, which may have further columns.
    source: StorySource | None = field(default=None, compare=False)
    # Minimal pairs have none.
    has_context: bool = True

    @property
    def encoded_with(self) -> str:
        return self.group or self.folder

    def splits_of(self, part: str) -> list[str]:
        return [split for split in PARTS[part] if split in self.splits]

    def why_absent(self, split: str) -> str:
        if split in self.splits:
            return self.lacking.get(split, "")
        advice = ", or name another training set under `tables`" if split == "train" else ""
        return f"`{self.origin}` has no {split} set. Give it one{advice}."

    def file(self, split: str) -> str:
        return dataset_file(self.folder, split)

    def files_of(self, part: str) -> list[str]:
        return list(map(self.file, self.splits_of(part)))

    def whole(self) -> "Dataset":
        return self.derived_from.whole() if self.derived_from else self

    def untranslated(self) -> "Dataset":
        return self.translated_from.untranslated() if self.translated_from else self

    def files(self) -> list[str]:
        return [self.file(split) for split in self.splits if split not in self.lacking]

    def categories_job(self, split: str, headers: Sequence[str]) -> Job:
        """The job that reads these columns. A translation has those of its original."""
        whole, source = self.whole(), self.untranslated().source
        assert source, "Only stories have categories."
        return source.job(whole.folder, split, whole.file(split), headers)

    def kept_jobs(self) -> dict[str, Job]:
        """By split, the jobs for the columns under `keep`, if there are any."""
        source = self.untranslated().source
        if not source or not source.kept:
            return {}
        splits = (split for split in self.whole().splits if split not in self.lacking)
        return {split: self.categories_job(split, source.kept) for split in splits}

    def shortened(self, sentences: int | None) -> "Dataset":
        if sentences is None:
            return self
        return self._each_split(f"context{sentences}", "shorten_context", sentences=str(sentences))

    def sampled(self, items: int | None) -> "Dataset":
        return (
            self if items is None else self._each_split(f"sample{items}", "sample_training", size=str(items))
        )

    def limited(self, items: int | None) -> "Dataset":
        return self if items is None else self._selected(f"limit{items}", "test", "test", {"limit": items})

    def without_dev(self) -> "Dataset":
        """What is left to learn from beside `held_out`."""
        if "dev" in self.splits:
            return self._selected("fit", "train", "train", {})
        return self._selected("fit", "train", "train", {"held_out": False}, self._frozen_sweep())

    def held_out(self) -> "Dataset":
        """Dev as a test set, or else some of the training documents."""
        if "dev" in self.splits:
            held = self._selected("held", "dev", "test", {})
        else:
            held = self._selected("held", "train", "test", {"held_out": True}, self._frozen_sweep())
        return replace(held, is_held_out=True)

    def derivation_jobs(self) -> Iterator[Job]:
        yield from self.derivation
        yield from self.derived_from.derivation_jobs() if self.derived_from else ()

    def _each_split(self, step: str, script: str, **wildcards: str) -> "Dataset":
        jobs = [
            Job(
                script,
                {"dataset": self.folder, **wildcards, "split": split},
                {"items": self.file(split)},
                [dataset_file(f"{self.folder}.{step}", split)],
                batch=script,
            )
            for split in self.splits
        ]
        return self._derived(step, self.splits, jobs)

    def _frozen_sweep(self) -> Frozen:
        train, dev = dataset_file(f"{self.folder}.fit", "train"), dataset_file(f"{self.folder}.held", "test")
        return frozen_sweep(self.folder, train, dev)

    def _selected(
        self, step: str, source: str, split: str, settings: Settings, frozen: Frozen | None = None
    ) -> "Dataset":
        wildcards = {"dataset": self.folder, "selection": step, "split": split}
        output = dataset_file(f"{self.folder}.{step}", split)
        inputs: dict[str, Files] = {"source": self.file(source)}
        jobs = []
        if frozen and frozen.files:
            inputs["ids"], jobs = frozen.files, frozen.jobs
            settings = {**settings, "ids": frozen.files[0]}
        job = Job("select_items", wildcards, inputs, [output], settings, batch="select_items")
        return self._derived(step, (split,), [*jobs, job])

    def _derived(self, step: str, splits: tuple[str, ...], jobs: Iterable[Job]) -> "Dataset":
        """A folder such as `id.context2.sample500` names each step from its origin."""
        folder, group = f"{self.folder}.{step}", f"{self.encoded_with}.{step}"
        return replace(
            self, folder=folder, group=group, splits=splits, derived_from=self, derivation=(*jobs,)
        )


class LeakCheck(NamedTuple):
    train: Dataset
    test: Dataset

    @property
    def file(self) -> str:
        return leak_record(self.train.folder, self.test.folder)

    @property
    def inputs(self) -> dict[str, Files]:
        train, test = self.train.untranslated(), self.test.untranslated()
        return {"train": train.files_of("fit"), "ids": list(train.id_files), "test": test.file("test")}


def leak_checks(trains: Iterable[Dataset], test: Dataset) -> list[LeakCheck]:
    """One for each training set that is not known to share nothing with `test`."""
    return [
        LeakCheck(train.whole(), test.whole())
        for train in trains
        if not train.disjoint_groups & test.disjoint_groups and not test.is_held_out
    ]


def leak_record(train: str, test: str) -> str:
    """The file that lists the test items which have leaked from the training set."""
    return f"results/datasets/{test}/apart/{train}.json"


def dataset_file(folder: str, split: str) -> str:
    return f"results/datasets/{folder}/{split}.jsonl"


def sampler_files(key: str, name: str, task: Task) -> dict[str, list[str]]:
    """Check the `negatives` of a dataset, and return the further inputs of its job."""
    if task.name not in SAMPLERS.get(name, []):
        known = [each for each, tasks in SAMPLERS.items() if task.name in tasks]
        check_known(f"{key}.negatives", f"sampler for {task.name}", [name], known)
    return {"code": files} if (files := SAMPLERS.own_files(name)) else {}
