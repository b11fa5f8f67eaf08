"""Which files hold the stories of each task, language and split."""

from collections.abc import Mapping, Sequence
from typing import Any

from ensue.studies.catalogue import Catalogue
from ensue.studies.datasets import SPLITS, Dataset
from ensue.studies.parts import Part, missing, part, skipped


def plan_sizes(spec: Mapping[str, Any], catalogue: Catalogue) -> dict[str, Part]:
    """Return a part named `TASK LANGUAGE SPLIT` for each cell."""
    parts = {}
    for label, name in spec["datasets"].items():
        dataset = catalogue.datasets[name]
        classification = {split: _splits(dataset, [split]) for split in SPLITS}
        generation = dict(classification)
        # Demo stories and a user's own serve both tasks.
        if (source := spec["generation_sources"].get(name)) and not dataset.departure:
            lacking = catalogue.sources.lacking(source)
            generation["train"] = (
                missing(lacking) if lacking else part({"source": catalogue.sources.path(source)})
            )
            generation["dev"] = _splits(dataset, ["train", "dev"])
        for task, by_split in {"classification": classification, "generation": generation}.items():
            for split, planned in by_split.items():
                parts[f"{task} {label} {split}"] = skipped(catalogue, name) or planned
    return parts


def _splits(dataset: Dataset, splits: Sequence[str]) -> Part:
    for split in filter(dataset.lacking.__contains__, splits):
        return missing(dataset.lacking[split])
    return part({split: dataset.file(split) for split in splits}, departures=[dataset.departure])
