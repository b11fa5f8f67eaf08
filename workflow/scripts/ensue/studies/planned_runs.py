"""A run is a model and what it is trained on. Its name and its files follow from those."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, Literal, Protocol, TypeVar

from ensue.corpora.languages import same_language
from ensue.models.scorers import KINDS
from ensue.records.digests import digest
from ensue.records.jobs import Files
from ensue.studies.data.datasets import PARTS, Dataset, LeakCheck, leak_checks
from ensue.studies.data.vectors import Vectors
from ensue.studies.models import Model
from ensue.studies.settings.configuration import user_files

# A threshold for another language is learnt from `train_items` pairs, or else from this many.
CALIBRATION_PAIRS = 1000
FEWEST_CALIBRATION_PAIRS = 200


class TrainingData(Protocol):
    @property
    def folder(self) -> str: ...


Data = TypeVar("Data", bound=TrainingData)


@dataclass(frozen=True)
class Run(Generic[Data]):
    """A scorer, tagger or generator, under `results/STORE/`. Only a scorer's run has its own `seed`."""

    model: Model
    train: tuple[Data, ...]
    seed: int | None = None
    vectors: Vectors | None = None
    store: Literal["runs", "taggers", "generators"] = "runs"

    @cached_property
    def name(self) -> str:
        model = f"{self.model.folder}-{self.vectors.name}" if self.vectors else self.model.folder
        data = "+".join(dataset.folder for dataset in self.train) or "untrained"
        return f"{model}/{data}" if self.seed is None else f"{model}/{data}/seed-{self.seed}"

    def file(self, name: str) -> str:
        return f"results/{self.store}/{self.name}/{name}"

    def predictions(self, test: Dataset) -> str:
        return self.file(f"predictions/{test.folder}.jsonl")

    def training_inputs(self: "Run[Dataset]") -> dict[str, Files]:
        inputs: dict[str, Files] = {
            split: [dataset.file(split) for dataset in self.train if split in dataset.splits]
            for split in PARTS["fit"]
        }
        if "checkpoint" in self.model.kind["needs"]:
            inputs["checkpoint"] = [self.model.checkpoints[0].file]
        if code := KINDS.own_files(self.model.settings["kind"]):
            inputs["code"] = code
        # A threshold depends on how common each label is, which a sample does not show.
        if self.model.kind.get("recentres") and any(
            each.task.has_threshold and each.derived_from for each in self.train
        ):
            inputs["sampled_from"] = self._whole_training_files()
        return {**inputs, **self.assets(self.train, "fit")}

    def prediction_inputs(self: "Run[Dataset]", test: Dataset) -> dict[str, list[str]]:
        inputs = {"test": [test.file("test")], **self.assets([test], "test")}
        if sample := self.calibration_sample(test):
            for name, files in self.assets([sample], "fit").items():
                inputs[name] = [*files, *inputs[name]]
            inputs["calibration"] = [sample.file("train"), sample.whole().file("train")]
            inputs["learnt"] = self._whole_training_files()
        if self.model.kind.get("reopens"):
            inputs["checkpoint"] = [self.model.checkpoints[0].file]
        if self.model.access.get("is_listing"):
            inputs["answers"] = [self.model.access["answers"]]
        elif "answers" in self.model.kind["needs"]:
            answers = user_files(self.model.access["answers"], f"models.{self.model.name}.files")
            inputs |= {"answers": answers[:1], "listed": [test.listed or test.whole().file("test")]}
        if checks := self.leak_checks(test):
            inputs["checks"] = list(checks)
        return inputs

    def recentres(self: "Run[Dataset]", test: Dataset) -> bool:
        """Whether its threshold is calibrated on the training pairs that go with `test`."""
        if not test.task.has_threshold:
            return False
        is_foreign = not any(same_language(each.language, test.language) for each in self.train)
        is_able = self.model.kind.get("recentres") and self.model.settings.get("recentre", True)
        has_training_pairs = not test.whole().why_absent("train")
        return bool(is_able and is_foreign and has_training_pairs)

    def calibration_sample(self: "Run[Dataset]", test: Dataset) -> Dataset | None:
        """As a rule, the sample that the model trains on in that language, so that it is encoded once."""
        if not self.recentres(test):
            return None
        size = self.model.settings.get("train_items") or CALIBRATION_PAIRS
        return test.whole().sampled(max(size, FEWEST_CALIBRATION_PAIRS))

    def _whole_training_files(self: "Run[Dataset]") -> list[str]:
        return [each.whole().file("train") for each in self.train]

    def leak_checks(self: "Run[Dataset]", test: Dataset) -> dict[str, LeakCheck]:
        read = [*self.train, test.whole()] if self.recentres(test) else self.train
        return {check.file: check for check in leak_checks(read, test)}

    def assets(self: "Run[Dataset]", datasets: Sequence[Dataset], part: str) -> dict[str, list[str]]:
        if self.vectors:
            folder = f"results/vectors/{self.vectors.name}"
            files = (f"{each.origin}/{'fit' if each.is_held_out else part}.npz" for each in datasets)
            return {"vectors": [f"{folder}/{file}" for file in files]}
        if part == "fit" and self.shot_files():
            # Shots are read as text. So a training set needs features only to learn the threshold of pairs.
            datasets = [each for each in datasets if each.task.has_threshold]
        if "features" in self.model.kind["needs"]:
            folder = f"results/features/{self.encoder_folder()}"
            return {"features": [f"{folder}/{dataset.encoded_with}/{part}.npz" for dataset in datasets]}
        return {}

    def shot_files(self: "Run[Dataset]") -> list[str]:
        """The training sets whose examples go into its features."""
        return [each.file("train") for each in self.train if self.model.encoding.get("shots")]

    def encoder_folder(self: "Run[Dataset]") -> str:
        if shots := self.shot_files():
            return f"{self.model.encoder_folder}-{digest([shots, self.seed])}"
        return self.model.encoder_folder
