"""Which files hold the stories of each task, language and split."""

from collections.abc import Mapping, Sequence
from typing import Any

from ensue.records.items import SPLITS
from ensue.studies.catalogue import Catalogue
from ensue.studies.datasets import Dataset
from ensue.studies.generation_settings import GenerationSettings
from ensue.studies.generators import find_rocstories
from ensue.studies.parts import Part, missing, part, skipped


def plan_sizes(spec: Mapping[str, Any], catalogue: Catalogue) -> dict[str, Part]:
    """Return a part named `TASK LANGUAGE SPLIT` for each cell."""
    parts, rocstories = {}, find_rocstories(GenerationSettings(catalogue), catalogue)
    for label, name in spec["datasets"].items():
        dataset = catalogue.datasets[name]
        classification = {split: _splits(dataset, [split]) for split in SPLITS}
        generation = dict(classification)
        if rocstories and rocstories.dataset == dataset:
            whole = part({"source": rocstories.file}, departures=[rocstories.departure])
            whole["columns"] = rocstories.spec["columns"]
            generation["train"] = missing(rocstories.lacking) if rocstories.lacking else whole
            generation["dev"] = _splits(dataset, ["train", "dev"])
        for task, by_split in {"classification": classification, "generation": generation}.items():
            for split, planned in by_split.items():
                parts[f"{task} {label} {split}"] = skipped(catalogue, name) or planned
    return parts


def _splits(dataset: Dataset, splits: Sequence[str]) -> Part:
    for split in filter(dataset.lacking.__contains__, splits):
        return missing(dataset.lacking[split])
    return part({split: dataset.file(split) for split in splits}, departures=[dataset.departure])
