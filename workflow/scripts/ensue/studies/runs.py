"""A run is a model, its training data and a seed. Its name and its files follow from those."""

from collections.abc import Sequence
from dataclasses import dataclass

from ensue.studies.datasets import PARTS, Dataset, apart_record
from ensue.studies.models import Model
from ensue.studies.vectors import Vectors


@dataclass(frozen=True)
class Run:
    model: Model
    train: tuple[Dataset, ...]
    seed: int
    vectors: Vectors | None = None

    @property
    def name(self) -> str:
        model = f"{self.model.folder}-{self.vectors.name}" if self.vectors else self.model.folder
        data = "+".join(dataset.folder for dataset in self.train) or "untrained"
        return f"{model}/{data}/seed-{self.seed}"

    def predictions(self, test: Dataset) -> str:
        return f"results/runs/{self.name}/predictions/{test.folder}.jsonl"

    def training_inputs(self) -> dict[str, list[str]]:
        inputs = {
            split: [dataset.file(split) for dataset in self.train if split in dataset.splits]
            for split in PARTS["fit"]
        }
        if "checkpoint" in self.model.kind["needs"]:
            inputs["checkpoint"] = [self.model.checkpoints[0].file]
        return {**inputs, **self.assets(self.train, "fit")}

    def prediction_inputs(self, test: Dataset) -> dict[str, list[str]]:
        inputs = {"test": [test.file("test")], **self.assets([test], "test")}
        return inputs | ({"checks": list(checks)} if (checks := self.leak_checks(test)) else {})

    def leak_checks(self, test: Dataset) -> dict[str, tuple[Dataset, Dataset]]:
        """By the file that records it, each training set that has yet to be shown apart from `test`."""
        return {
            apart_record(train.origin, test.origin): (train.whole(), test.whole())
            for train in self.train
            if not (train.vetted and test.vetted)
            and not (train.origin == test.origin and test.split_by_document)
        }

    def assets(self, datasets: Sequence[Dataset], part: str) -> dict[str, list[str]]:
        if self.vectors:
            folder = f"results/vectors/{self.vectors.name}"
            return {"vectors": [f"{folder}/{dataset.origin}/{part}.npz" for dataset in datasets]}
        if "features" in self.model.kind["needs"]:
            folder = f"results/features/{self.model.encoder_folder}"
            return {"features": [f"{folder}/{dataset.encoded_with}/{part}.npz" for dataset in datasets]}
        return {}
