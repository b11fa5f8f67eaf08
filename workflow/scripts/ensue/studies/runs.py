"""A run is a model, its training data and a seed. Its name and its files follow from those."""

from collections.abc import Sequence
from dataclasses import dataclass

from ensue.studies.datasets import Dataset
from ensue.studies.models import Model
from ensue.studies.vectors import Vectors

# Train and dev are always needed together, and one job for both loads the encoder once.
PARTS = {"fit": ("train", "dev"), "test": ("test",)}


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
        inputs = {split: [dataset.file(split) for dataset in self.train] for split in PARTS["fit"]}
        if "checkpoint" in self.model.kind["needs"]:
            inputs["checkpoint"] = [f"resources/models/{self.model.checkpoint_record}.json"]
        return {**inputs, **self._assets(self.train, "fit")}

    def prediction_inputs(self, test: Dataset) -> dict[str, list[str]]:
        return {"test": [test.file("test")], **self._assets([test], "test")}

    def _assets(self, datasets: Sequence[Dataset], part: str) -> dict[str, list[str]]:
        if self.vectors:
            return {
                "vectors": [f"results/vectors/{self.vectors.name}/{d.origin}/{part}.npz" for d in datasets]
            }
        if "features" in self.model.kind["needs"]:
            folder = f"results/features/{self.model.encoder_folder}"
            return {"features": [f"{folder}/{dataset.folder}/{part}.npz" for dataset in datasets]}
        return {}
